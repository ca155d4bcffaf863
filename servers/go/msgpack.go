package main

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// As msgpack.Marshal, but an integer takes only the bytes that its value needs.
func marshalMsgpack(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&out)
	encoder.UseCompactInts(true)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func unmarshalMsgpack(data []byte, value any) error {
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(&boundedReader{*bytes.NewReader(data), data})
	return decoder.Decode(value)
}

// boundedReader refuses an array's length that the rest of the frame cannot fill. The library
// allocates whatever a length declares, so five bad bytes would end the process.
type boundedReader struct {
	bytes.Reader
	data []byte
}

func (r *boundedReader) Read(into []byte) (int, error) {
	start := len(r.data) - r.Len()
	n, err := r.Reader.Read(into)
	isLength := n == 4 && r.data[start-1] == msgpcode.Array32
	if isLength && int(binary.BigEndian.Uint32(into)) > r.Len() {
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}
