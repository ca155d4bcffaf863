import protojson from "protobufjs/ext/protojson.js";
import { messageOf } from "../../../support/errors.ts";
import type { Codec, CodecContext } from "../format.ts";
import { compileProtobuf, reflect } from "./compile.ts";
import { writeMapping } from "./mapping/index.ts";
import { layoutOf } from "./schema/layout.ts";

export function create(context: CodecContext): Codec {
  const { type, toMessage, fromMessage } = compileProtobuf(context.schema);
  return {
    encode: (value) => protojson.toJsonString(type, toMessage(value)),
    decode(data) {
      try {
        // `fromJsonString` would add a scan for repeated keys, which no other JSON format pays for.
        return fromMessage(protojson.fromJson(type, JSON.parse(data as string)));
      } catch (error) {
        if (error instanceof SyntaxError) throw new Error("not valid JSON");
        // protobufjs's errors end with the value, which may be private.
        const message = messageOf(error);
        throw new Error(/^\.[\w.]+: [^:]+/.exec(message)?.[0].slice(1) ?? message);
      }
    },
  };
}

/** Canonical JSON needs the reflected types, and so cannot use the static code in the mapping. */
export function pageSource({ schema }: CodecContext): string {
  const layout = layoutOf(schema);
  return `export { Root } from "protobufjs/light.js";
export { default } from "protobufjs/ext/protojson.js";
export const types = ${JSON.stringify(reflect(layout).root)};
${writeMapping(schema, layout)}`;
}
