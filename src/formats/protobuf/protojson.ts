import protojson from "protobufjs/ext/protojson.js";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";
import { decodeFailure } from "./decode-failure.ts";

export function create(context: CodecContext): Codec {
  const { type, toMessage, fromMessage } = compileProtobuf(context.schema);
  return {
    encode: (value) => protojson.toJsonString(type, toMessage(value)),
    decode(data) {
      try {
        // `fromJsonString` would add a scan for repeated keys, which no other JSON format pays for.
        return fromMessage(protojson.fromJson(type, JSON.parse(data as string)));
      } catch (error) {
        throw decodeFailure(error, context);
      }
    },
  };
}
