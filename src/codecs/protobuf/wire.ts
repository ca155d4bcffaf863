import type protobuf from "protobufjs";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";

export function create({ schema }: CodecContext): Codec {
  const { type, toMessage, fromMessage } = compileProtobuf(schema);
  const write = messageWriter(type);
  return {
    encode: (value) => write(toMessage(value)),
    decode: (data) => fromMessage(type.decode(data as Uint8Array)),
  };
}

export function messageWriter(type: protobuf.Type): (message: protobuf.Message) => Uint8Array {
  return (message) => type.encode(message).finish();
}
