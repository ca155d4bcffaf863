package schema

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// NewMessage gives an empty protobuf message of the type that a frame holds.
func NewMessage() proto.Message { return new(emptypb.Empty) }
