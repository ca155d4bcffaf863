package main

// This file needs only the standard library, so that it can be copied into any server.

import (
	"bufio"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"
)

// How long Close waits for a client to take what is held.
const closeTimeout = 5 * time.Second

// holdWrites gives what websocket.Accept takes in place of w. From the connection's first write,
// it holds all writes for so many milliseconds, and then sends them in one.
func holdWrites(w http.ResponseWriter, milliseconds int) http.ResponseWriter {
	return holdingWriter{w, time.Duration(milliseconds) * time.Millisecond}
}

type holdingWriter struct {
	http.ResponseWriter
	tick time.Duration
}

// Hijack comes after the handshake's response, so that is not held.
func (w holdingWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	holding := &holdingConn{Conn: conn, tick: w.tick}
	buffers.Writer.Reset(holding)
	return holding, buffers, nil
}

type holdingConn struct {
	net.Conn
	tick time.Duration
	// Locked throughout a flush, so that a slow client still holds its writers back.
	mutex sync.Mutex
	held  []byte
	err   error
}

func (c *holdingConn) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.err != nil {
		return 0, c.err
	}
	if len(c.held) == 0 {
		time.AfterFunc(c.tick, func() { c.flush() })
	}
	c.held = append(c.held, data...)
	return len(data), nil
}

func (c *holdingConn) flush() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.held) > 0 {
		_, c.err = c.Conn.Write(c.held)
		c.held = nil
	}
	return c.err
}

func (c *holdingConn) Close() error {
	c.SetWriteDeadline(time.Now().Add(closeTimeout))
	return errors.Join(c.flush(), c.Conn.Close())
}
