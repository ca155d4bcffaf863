import protobuf from "protobufjs";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";
import { decodeFailure } from "./decode-failure.ts";

export function create(context: CodecContext): Codec {
  const { prepare, encode, decode } = createSteps(context);
  return { encode: (value) => encode(prepare(value)), decode };
}

/** `prepare` makes the message object, and `encode` writes it. */
export function createSteps(context: CodecContext): Required<Codec> {
  const { type, toMessage, fromMessage } = compileProtobuf(context.schema);
  // One Writer serves every message, so its buffer grows once; `finish` gives each its own copy.
  let writer = protobuf.Writer.create();
  return {
    prepare: toMessage,
    encode(message) {
      try {
        return type.encode(message as protobuf.Message, writer.reset()).finish();
      } catch (error) {
        // It may have stopped inside a nested message, and `reset` would return only to that one.
        writer = protobuf.Writer.create();
        throw error;
      }
    },
    decode(data) {
      try {
        return fromMessage(type.decode(data as Uint8Array));
      } catch (error) {
        throw decodeFailure(error, context);
      }
    },
  };
}
