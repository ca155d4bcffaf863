import protojson from "protobufjs/ext/protojson.js";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";

export function create({ schema }: CodecContext): Codec {
  const { type, toMessage, fromMessage } = compileProtobuf(schema);
  return {
    encode: (value) => protojson.toJsonString(type, toMessage(value)),
    // `fromJsonString` would add a scan for repeated keys, which no other JSON format pays for.
    decode: (data) => fromMessage(protojson.fromJson(type, JSON.parse(data as string))),
  };
}
