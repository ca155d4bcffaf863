import protobuf from "protobufjs";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf } from "./compile.ts";
import { mappingModule } from "./files.ts";
import { encoderFor } from "./mapping/encoder.ts";

export function create(context: CodecContext): Codec {
  const { prepare, encode, decode } = createSteps(context);
  return { encode: (value) => encode(prepare(value)), decode };
}

/** `prepare` makes the message object, and `encode` writes it. */
export function createSteps(context: CodecContext): Required<Codec> {
  const { type, toMessage, fromMessage } = compileProtobuf(context.schema);
  return {
    prepare: toMessage,
    encode: encoderFor(type, protobuf.Writer),
    decode: (data) => fromMessage(type.decode(data as Uint8Array)),
  };
}

export function pageSource({ schema }: CodecContext): string {
  return `export { default } from "protobufjs/minimal.js";\n${mappingModule(schema)}`;
}
