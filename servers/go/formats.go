package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"
	goccy "github.com/goccy/go-json"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"wirebench/server/schema"
)

// A codec turns values into bytes and back. Connections share one, so it holds no state.
type codec struct {
	marshal   func(value any) ([]byte, error)
	unmarshal func(data []byte, value any) error
	newValue  func() any
	text      bool
}

func (c codec) decode(data []byte) (any, error) {
	value := c.newValue()
	return value, c.unmarshal(data, value)
}

func (c codec) reencode(data []byte) ([]byte, error) {
	value, err := c.decode(data)
	if err != nil {
		return nil, err
	}
	return c.marshal(value)
}

type library struct {
	Format  string `json:"format"`
	Name    string `json:"library"`
	Version string `json:"version,omitempty"`
	module  string
	codec   codec
}

// The first for json is the one that ratios are taken against.
var libraries = []library{
	{Format: "json", Name: "encoding/json",
		codec: codec{marshal: marshalJSON, unmarshal: json.Unmarshal, text: true}},
	{Format: "json", Name: "goccy/go-json", module: "github.com/goccy/go-json",
		codec: codec{marshal: goccy.Marshal, unmarshal: goccy.Unmarshal, text: true}},
	{Format: "protobuf", Name: "protobuf", module: "google.golang.org/protobuf",
		codec: messageCodec(proto.Marshal, proto.Unmarshal, false)},
	{Format: "protojson", Name: "protobuf", module: "google.golang.org/protobuf",
		codec: messageCodec(protojson.Marshal, protojson.Unmarshal, true)},
	{Format: "msgpack", Name: "vmihailenco/msgpack", module: "github.com/vmihailenco/msgpack/v5",
		codec: codec{marshal: marshalMsgpack, unmarshal: unmarshalMsgpack}},
	{Format: "cbor", Name: "fxamacker/cbor", module: "github.com/fxamacker/cbor/v2",
		codec: codec{marshal: cbor.Marshal, unmarshal: cborDecoder.Unmarshal}},
}

var stages = map[string]func(codec) codec{"gzip": withGzip}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// As json.Marshal, and with its buffers pooled as fast, but <, > and & do not become six bytes each.
func marshalJSON(value any) ([]byte, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	// #region minify
	encoder := json.NewEncoder(buffer) // In place of json.Marshal.
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value) // Trim the line feed that this adds.
	// #endregion
	return bytes.Clone(bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))), err
}

func messageCodec(
	marshal func(proto.Message) ([]byte, error),
	unmarshal func([]byte, proto.Message) error,
	text bool,
) codec {
	return codec{
		marshal:   func(value any) ([]byte, error) { return marshal(value.(proto.Message)) },
		unmarshal: func(data []byte, value any) error { return unmarshal(data, value.(proto.Message)) },
		newValue:  func() any { return schema.NewMessage() },
		text:      text,
	}
}

// The library's default limits are below what a message may hold.
var cborDecoder, _ = cbor.DecOptions{
	MaxNestedLevels:  128,
	MaxArrayElements: math.MaxInt32,
	MaxMapPairs:      math.MaxInt32,
	DefaultMapType:   reflect.TypeFor[map[string]any](),
}.DecMode()

// Making a gzip writer or reader costs far more than using one, so they are pooled.
func withGzip(inner codec) codec {
	writers := sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	readers := sync.Pool{New: func() any { return new(gzip.Reader) }}
	marshal := func(value any) ([]byte, error) {
		plain, err := inner.marshal(value)
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		writer := writers.Get().(*gzip.Writer)
		defer writers.Put(writer)
		writer.Reset(&out)
		_, err = writer.Write(plain)
		err = errors.Join(err, writer.Close())
		return out.Bytes(), err
	}
	unmarshal := func(data []byte, value any) error {
		reader := readers.Get().(*gzip.Reader)
		defer readers.Put(reader)
		if err := reader.Reset(bytes.NewReader(data)); err != nil {
			return err
		}
		plain, err := io.ReadAll(reader)
		if err != nil {
			return err
		}
		return inner.unmarshal(plain, value)
	}
	return codec{marshal: marshal, unmarshal: unmarshal, newValue: inner.newValue}
}
