// A wirebench server in Go. docs/servers.md describes the requests that it answers.
package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"wirebench/server/schema"
)

const (
	protocolVersion = 1
	replyMark       = "\x1e"
)

// request has the fields of every type of request.
type request struct {
	Type                   string
	Format, Library        string
	Stages                 []string
	FramesPath, OutputPath string
	Phase                  string
	Start, Count           int
	Scenario, Compression  string
	TickMs                 int
	SchedulePath           string
	Dry, Collect           bool
}

type object = map[string]any

type session struct {
	codec  codec
	frames [][]byte
	values []any
	seen   traffic
	// The latest server with the scenario `replay`.
	replaying *server
}

func main() {
	s := session{replaying: new(server)}
	// Standard input closes when the parent ends, however it ends.
	for requests := json.NewDecoder(os.Stdin); ; {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		value, err := s.answer(r)
		reply := object{"type": "done", "value": value}
		if err != nil {
			reply = object{"type": "error", "message": err.Error()}
		}
		tellParent(reply)
	}
}

func tellParent(reply object) {
	line, _ := json.Marshal(reply)
	fmt.Printf("%s%s\n", replyMark, line)
}

func (s *session) answer(r request) (any, error) {
	switch r.Type {
	case "describe":
		return describe(), nil
	case "load":
		return s.load(r)
	case "time":
		return s.time(r)
	case "serve":
		return s.serve(r)
	case "replay":
		return object{}, s.replay(r)
	case "usage":
		return s.usage(r.Collect)
	}
	return nil, fmt.Errorf("unknown request %q", r.Type)
}

func describe() object {
	versions := map[string]string{"": strings.TrimPrefix(runtime.Version(), "go")}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			versions[module.Path] = strings.TrimPrefix(module.Version, "v")
		}
	}
	described := slices.Clone(libraries)
	for i := range described {
		described[i].Version = versions[described[i].module]
	}
	return object{
		"protocol":    protocolVersion,
		"version":     versions[""],
		"libraries":   described,
		"stages":      slices.Sorted(maps.Keys(stages)),
		"compression": compressionModes,
		"requests":    []string{"replay"},
	}
}

func (s *session) load(r request) (answer object, err error) {
	found := slices.IndexFunc(libraries, func(l library) bool {
		return l.Format == r.Format && l.Name == r.Library
	})
	if found < 0 {
		return nil, fmt.Errorf("no library %q for %q", r.Library, r.Format)
	}
	s.codec, s.frames = libraries[found].codec, nil
	for _, stage := range r.Stages {
		s.codec = stages[stage](s.codec)
	}
	if r.FramesPath != "" {
		if s.frames, err = readFrames(r.FramesPath); err != nil {
			return nil, err
		}
	}
	typed, err := s.chooseValues()
	if err == nil && r.OutputPath != "" {
		err = writeFrames(r.OutputPath, s.codec, s.values)
	}
	if typed {
		return object{"shape": "typed"}, err
	}
	return object{"shape": "generic"}, err
}

// chooseValues decodes the frames into generated messages or structs. A struct can refuse what
// JavaScript wrote, such as a 64-bit integer that it rounded out of range; `any` then stands in.
func (s *session) chooseValues() (typed bool, err error) {
	if s.codec.newValue != nil {
		return true, s.decodeFrames()
	}
	s.codec.newValue = func() any { return new(schema.Frame) }
	if s.decodeFrames() == nil {
		return schema.Typed, nil
	}
	s.codec.newValue = func() any { return new(any) }
	return false, s.decodeFrames()
}

func (s *session) decodeFrames() (err error) {
	s.values = make([]any, len(s.frames))
	for i := 0; i < len(s.frames) && err == nil; i++ {
		s.values[i], err = s.codec.decode(s.frames[i])
	}
	return err
}

func (s *session) serve(r request) (object, error) {
	started := &server{
		scenario: r.Scenario,
		codec:    s.codec,
		options:  acceptOptions(r.Compression),
		tickMs:   r.TickMs,
		seen:     &s.seen,
	}
	if r.Scenario == "replay" {
		s.replaying = started
	}
	return started.listen()
}

func (s *session) time(r request) (answer object, err error) {
	encoding := r.Phase == "encode"
	began := time.Now()
	for i := r.Start; i < r.Start+r.Count && err == nil; i++ {
		if encoding {
			_, err = s.codec.marshal(s.values[i%len(s.values)])
		} else {
			_, err = s.codec.decode(s.frames[i%len(s.frames)])
		}
	}
	return object{"elapsedNs": time.Since(began).Nanoseconds()}, err
}
