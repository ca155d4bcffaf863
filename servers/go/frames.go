package main

import (
	"encoding/binary"
	"os"
)

// A file of frames holds each as a little-endian uint32 length and then that many bytes.

func readFrames(path string) ([][]byte, error) {
	rest, err := os.ReadFile(path)
	var frames [][]byte
	for len(rest) > 0 {
		end := 4 + int(binary.LittleEndian.Uint32(rest))
		frames, rest = append(frames, rest[4:end:end]), rest[end:]
	}
	return frames, err
}

func writeFrames(path string, c codec, values []any) error {
	var out []byte
	for _, value := range values {
		frame, err := c.marshal(value)
		if err != nil {
			return err
		}
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(frame))), frame...)
	}
	return os.WriteFile(path, out, 0o600)
}
