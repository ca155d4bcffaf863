import type protobuf from "protobufjs";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";
import { messageWriter } from "./wire.ts";

/** Encodes a message that is already built. Decoding is `protobuf`'s, so that it can be checked. */
export function create({ schema }: CodecContext): Codec {
  const { type, toMessage, fromMessage } = compileProtobuf(schema);
  const write = messageWriter(type);
  return {
    prepare: toMessage,
    encode: (message) => write(message as protobuf.Message),
    decode: (data) => fromMessage(type.decode(data as Uint8Array)),
  };
}
