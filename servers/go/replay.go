package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/coder/websocket"
)

const everyConnection = math.MaxUint32

type entry struct{ DueMs, Connection, First, Count uint32 }

func readSchedule(path string) ([]entry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(data)/binary.Size(entry{}))
	_, err = binary.Decode(data, binary.LittleEndian, entries)
	return entries, err
}

// replay sends the loaded messages to the open connections, each at its time.
func (s *session) replay(r request) error {
	entries, err := readSchedule(r.SchedulePath)
	if err != nil {
		return err
	}
	conns := s.replaying.connections()
	began := time.Now()
	lastHeartbeat := began
	for _, e := range entries {
		now := time.Now()
		if now.Sub(lastHeartbeat) > time.Second {
			lastHeartbeat = now
			tellParent(object{"type": "heartbeat"})
		}
		time.Sleep(time.Duration(e.DueMs)*time.Millisecond - now.Sub(began))
		if r.Dry {
			continue
		}
		if err := s.send(e, conns); err != nil {
			return fmt.Errorf("connection %d: %w", e.Connection, err)
		}
	}
	return nil
}

func (s *session) send(e entry, conns []*websocket.Conn) error {
	data, err := s.encode(int(e.First), int(e.Count))
	if err != nil {
		return err
	}
	ctx, kind := context.Background(), s.codec.messageType()
	if e.Connection == everyConnection {
		// The library has no broadcast of its own. A connection that has closed is passed over.
		for _, conn := range conns {
			conn.Write(ctx, kind, data)
		}
		return nil
	}
	if int(e.Connection) >= len(conns) {
		return fmt.Errorf("only %d have opened", len(conns))
	}
	return conns[e.Connection].Write(ctx, kind, data)
}

func (s *session) encode(first, count int) (joined []byte, err error) {
	for i := range count {
		data, err := s.codec.marshal(s.values[(first+i)%len(s.values)])
		if err != nil {
			return nil, err
		}
		if i == 0 {
			joined = data
		} else {
			joined = append(append(joined, '\n'), data...)
		}
	}
	return joined, nil
}
