package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/coder/websocket"
)

const maxMessageBytes = 16 << 20

var compressionModes = map[string]struct {
	mode websocket.CompressionMode
	name string
}{
	"takeover":  {websocket.CompressionContextTakeover, "CompressionContextTakeover"},
	"stateless": {websocket.CompressionNoContextTakeover, "CompressionNoContextTakeover"},
}

// traffic counts what has arrived.
type traffic struct {
	frames, binaryBytes atomic.Int64
}

type listening struct {
	Port               int    `json:"port"`
	CompressionSetting string `json:"compressionSetting,omitempty"`
}

// listen starts a WebSocket server, which echoes where there is no codec.
func listen(c *codec, compression string, seen *traffic) (listening, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return listening{}, err
	}
	answer := listening{Port: listener.Addr().(*net.TCPAddr).Port}
	// A browser's page comes from another port. Small messages are compressed too.
	options := &websocket.AcceptOptions{OriginPatterns: []string{"*"}, CompressionThreshold: 1}
	if setting, ok := compressionModes[compression]; ok {
		options.CompressionMode = setting.mode
		answer.CompressionSetting = fmt.Sprintf(
			"websocket.AcceptOptions{CompressionMode: websocket.%s, CompressionThreshold: 1}", setting.name)
	}
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, options); err == nil {
			answerFrames(conn, c, seen)
		}
	}))
	return answer, nil
}

func answerFrames(conn *websocket.Conn, c *codec, seen *traffic) {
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
		seen.frames.Add(1)
		if kind == websocket.MessageBinary {
			seen.binaryBytes.Add(int64(len(data)))
		}
		if c != nil {
			if kind, data, err = reencode(c, data); err != nil {
				conn.Close(websocket.StatusInvalidFramePayloadData, "undecodable frame")
				return
			}
		}
		if conn.Write(ctx, kind, data) != nil {
			return
		}
	}
}

func reencode(c *codec, data []byte) (websocket.MessageType, []byte, error) {
	value, err := c.decode(data)
	if err == nil {
		data, err = c.marshal(value)
	}
	if c.text {
		return websocket.MessageText, data, err
	}
	return websocket.MessageBinary, data, err
}
