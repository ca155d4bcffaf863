import type protobuf from "protobufjs";

// One Writer serves every message, so its buffer grows once; `finish` gives each its own copy.
export function encoderFor(type: protobuf.Type, Writer: typeof protobuf.Writer) {
  let writer = Writer.create();
  return (message: unknown): Uint8Array => {
    try {
      return type.encode(message as protobuf.Message, writer.reset()).finish();
    } catch (error) {
      // It may have stopped inside a nested message, and `reset` would return only to that one.
      writer = Writer.create();
      throw error;
    }
  };
}

export function asBytes(data: Uint8Array | ArrayBuffer): Uint8Array {
  return data instanceof Uint8Array ? data : new Uint8Array(data);
}
