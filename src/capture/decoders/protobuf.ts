import protobuf from "protobufjs";
import { compileProtobuf } from "../../codec/formats/protobuf/compile.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import type { Decoder } from "./decoder.ts";

export function protobufDecoder(schema: Schema): Decoder {
  const { type, fromMessage } = compileProtobuf(schema);
  return {
    format: "protobuf",
    decode(payload) {
      const reader = Object.assign(protobuf.Reader.create(payload), { discardUnknown: false });
      const message = type.decode(reader);
      // Bytes of another type often decode, as unknown fields; dropping those would shrink the message.
      return hasUnknownFields(message)
        ? []
        : [{ value: fromMessage(message), bytes: payload.length, source: payload }];
    },
  };
}

function hasUnknownFields(value: unknown): boolean {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return false;
  return Object.hasOwn(value, "$unknowns") || Object.values(value).some(hasUnknownFields);
}
