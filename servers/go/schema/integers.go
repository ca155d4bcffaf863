package schema

import (
	"encoding/binary"
	"math"

	"github.com/fxamacker/cbor/v2"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Int64 and Uint64 are the types of 64-bit fields. JavaScript's MessagePack and CBOR libraries
// carry a number past 32 bits as a float, which a plain integer field would refuse, and they read
// a 64-bit integer as a BigInt. So these travel as floats wherever JavaScript has such a number.
type (
	Int64  int64
	Uint64 uint64
)

type integer interface{ int64 | uint64 }

const (
	maxSafeInteger = 1<<53 - 1
	cborFloat64    = 0xfb
)

func (n Int64) EncodeMsgpack(e *msgpack.Encoder) error   { return encodeMsgpack(e, int64(n)) }
func (n Uint64) EncodeMsgpack(e *msgpack.Encoder) error  { return encodeMsgpack(e, uint64(n)) }
func (n *Int64) DecodeMsgpack(d *msgpack.Decoder) error  { return decodeMsgpack(d, (*int64)(n)) }
func (n *Uint64) DecodeMsgpack(d *msgpack.Decoder) error { return decodeMsgpack(d, (*uint64)(n)) }
func (n Int64) MarshalCBOR() ([]byte, error)             { return marshalCBOR(int64(n)) }
func (n Uint64) MarshalCBOR() ([]byte, error)            { return marshalCBOR(uint64(n)) }
func (n *Int64) UnmarshalCBOR(data []byte) error         { return unmarshalCBOR(data, (*int64)(n)) }
func (n *Uint64) UnmarshalCBOR(data []byte) error        { return unmarshalCBOR(data, (*uint64)(n)) }

func travelsAsFloat(n float64) bool {
	return (n > math.MaxUint32 || n < math.MinInt32) && math.Abs(n) <= maxSafeInteger
}

func encodeMsgpack[N integer](e *msgpack.Encoder, n N) error {
	switch {
	case travelsAsFloat(float64(n)):
		return e.EncodeFloat64(float64(n))
	case n < 0:
		return e.EncodeInt(int64(n))
	default:
		return e.EncodeUint(uint64(n))
	}
}

func decodeMsgpack[N integer](d *msgpack.Decoder, n *N) error {
	if code, _ := d.PeekCode(); code == msgpcode.Double {
		value, err := d.DecodeFloat64()
		*n = N(value)
		return err
	}
	value, err := d.DecodeInt64()
	*n = N(value)
	return err
}

func marshalCBOR[N integer](n N) ([]byte, error) {
	if travelsAsFloat(float64(n)) {
		return cbor.Marshal(float64(n))
	}
	return cbor.Marshal(n)
}

func unmarshalCBOR[N integer](data []byte, n *N) error {
	if data[0] == cborFloat64 {
		*n = N(math.Float64frombits(binary.BigEndian.Uint64(data[1:])))
		return nil
	}
	return cbor.Unmarshal(data, n)
}
