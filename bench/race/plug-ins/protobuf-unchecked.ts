import protobuf from "protobufjs";
import type { Format } from "../../../src/codec/formats/format.ts";
import { compileProtobuf } from "../../../src/codec/formats/protobuf/compile.ts";
import { encoderFor } from "../../../src/codec/formats/protobuf/mapping/encoder.ts";

/** `protobuf` without the mapping's check, so that binary races protobufjs at its fastest. */
export default {
  name: "protobuf-unchecked",
  create({ schema }) {
    const { type, toRoot, fromMessage } = compileProtobuf(schema);
    const encode = encoderFor(type, protobuf.Writer);
    return {
      encode: (value) => encode(toRoot(value)),
      decode: (data) => fromMessage(type.decode(data as Uint8Array)),
    };
  },
} satisfies Format;
