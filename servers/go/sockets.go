package main

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
)

const maxMessageBytes = 16 << 20

var compressionModes = []string{"takeover", "stateless"}

// traffic counts what has arrived.
type traffic struct {
	frames, binaryBytes atomic.Int64
}

// A server answers one `serve` request.
type server struct {
	scenario string
	codec    codec
	options  *websocket.AcceptOptions
	tickMs   int
	seen     *traffic

	mutex  sync.Mutex
	opened []*websocket.Conn
}

func acceptOptions(compression string) *websocket.AcceptOptions {
	// A browser's page comes from another port.
	options := &websocket.AcceptOptions{OriginPatterns: []string{"*"}}
	switch compression {
	case "takeover":
		// #region takeover
		// In the options that websocket.Accept gets:
		options.CompressionMode = websocket.CompressionContextTakeover
		// #endregion
	case "stateless":
		// #region stateless
		// In the options that websocket.Accept gets:
		options.CompressionMode = websocket.CompressionNoContextTakeover
		options.CompressionThreshold = 128
		// #endregion
	default:
		// #region off
		// In the options that websocket.Accept gets:
		options.CompressionMode = websocket.CompressionDisabled
		// #endregion
	}
	return options
}

func (s *server) listen() (object, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go http.Serve(listener, s)
	return object{"port": listener.Addr().(*net.TCPAddr).Port}, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if tickMs := s.tickMs; tickMs > 0 {
		// #region tick
		// Copy servers/go/tick.go from the wirebench package.
		// Then, before websocket.Accept(w, r, options):
		w = holdWrites(w, tickMs)
		// #endregion
	}
	if conn, err := s.accept(w, r); err == nil {
		s.receive(conn)
	}
}

// The lock spans the handshake, so a client that has its response has its number too.
func (s *server) accept(w http.ResponseWriter, r *http.Request) (*websocket.Conn, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	conn, err := websocket.Accept(w, r, s.options)
	if err == nil && s.scenario == "replay" {
		s.opened = append(s.opened, conn)
	}
	return conn, err
}

func (s *server) connections() []*websocket.Conn {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.opened
}

func (s *server) receive(conn *websocket.Conn) {
	defer conn.CloseNow()
	conn.SetReadLimit(maxMessageBytes)
	ctx := context.Background()
	var buffer bytes.Buffer
	for {
		kind, reader, err := conn.Reader(ctx)
		if err != nil {
			return
		}
		buffer.Reset()
		if _, err := buffer.ReadFrom(reader); err != nil {
			return
		}
		data := buffer.Bytes()
		s.seen.frames.Add(1)
		if kind == websocket.MessageBinary {
			s.seen.binaryBytes.Add(int64(len(data)))
		}
		switch s.scenario {
		case "decode":
			kind = s.codec.messageType()
			data, err = s.codec.reencode(data)
		case "replay":
			_, err = s.codec.decode(data)
		}
		if err != nil {
			conn.Close(websocket.StatusInvalidFramePayloadData, "undecodable frame")
			return
		}
		if s.scenario != "replay" && conn.Write(ctx, kind, data) != nil {
			return
		}
	}
}

func (c codec) messageType() websocket.MessageType {
	if c.text {
		return websocket.MessageText
	}
	return websocket.MessageBinary
}
