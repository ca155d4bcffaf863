// Generate writes a workload's Go types, and an overlay that puts them in the server's build.
//
//	generate DIR MESSAGE_TYPE
//
// DIR holds schema.json and schema.binpb, and receives the output.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(dir, messageType string) error {
	structs, structsErr := generateStructs(filepath.Join(dir, "schema.json"))
	sources, messagesErr := generateMessages(filepath.Join(dir, "schema.binpb"), messageType)
	if err := errors.Join(structsErr, messagesErr); err != nil {
		return err
	}
	sources["schema/types.go"] = structs
	replace := map[string]string{}
	for path, source := range sources {
		replace[path] = filepath.Join(dir, filepath.Base(path))
		if err := os.WriteFile(replace[path], []byte(source), 0o600); err != nil {
			return err
		}
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace})
	return os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600)
}
