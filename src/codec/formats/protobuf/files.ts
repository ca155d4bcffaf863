import { toJavaScript } from "../../codegen/javascript.ts";
import { literalSource } from "../../codegen/source-text.ts";
import { fingerprint } from "../../schema/fingerprint.ts";
import { writeTypes } from "../../schema/to-typescript.ts";
import type { Schema } from "../../schema/tree.ts";
import { reflect } from "./compile.ts";
import { encoderHelpers } from "./mapping/encoder.ts";
import { writeMapping } from "./mapping/index.ts";
import { writeStaticCodec } from "./mapping/static-codec.ts";
import { layoutOf } from "./schema/layout.ts";
import { fullNameOf, type Layout } from "./schema/model.ts";
import { printLayout } from "./schema/to-proto.ts";

const USAGE = `// Written by \`wirebench generate\`. Converts between plain values and the messages of schema.proto.
// A value that does not fit throws a TypeError with its path. It needs protobufjs 8.8 or newer,
// but neither schema.proto nor eval:
//
//   import protobuf from "protobufjs/minimal.js";
//   const { encode, decode } = createCodec(protobuf);`;

const DECLARATIONS = `export interface Codec {
  /** Throws a TypeError, with the field's path, if the message does not fit. */
  encode(message: Message): ReturnType<Uint8Array["slice"]>;
  /** Undefined if it holds a kind, or a member of an enum, that is newer than this file. */
  decode(data: Uint8Array | ArrayBuffer): Message | undefined;
}

export function createCodec(protobuf: { Reader: unknown; Writer: unknown; util: unknown }): Codec;

// For code that loads schema.proto itself, with these options.
export const typeName: string;
export const parseOptions: { keepCase: boolean };
export function toMessage(message: Message): { [field: string]: unknown };
export function fromMessage(decoded: object): Message | undefined;`;

const RECORD = "// For generate --update, the layout as it was written: ";

/** What a mapping was written with. Unlike schema.proto, no one edits it. */
export interface LayoutRecord {
  fingerprint: string;
  proto: string;
}

/** `schema.proto` and its mapping: the same code that is measured. */
export function protobufFiles(
  schema: Schema,
  layout = layoutOf(schema),
  version = fingerprint(schema),
): Record<"schema.proto" | "mapping.js" | "mapping.d.ts", string> {
  const proto = recordOf(layout);
  return {
    "schema.proto": printLayout(layout),
    "mapping.js": `${mappingModule(schema, layout)}\n${RECORD}${version} ${literalSource(proto)}\n`,
    "mapping.d.ts": `// The types of mapping.js.\n\n${writeTypes(schema)}\n\n${DECLARATIONS}\n`,
  };
}

/** Pages may be served the mapping as it is, so it holds no one's comments or options. */
export function recordOf(layout: Layout): string {
  return printLayout({ ...layout, isDesigned: true, options: {} }, false);
}

export function readRecord(mapping = ""): LayoutRecord | undefined {
  const [, fingerprint, text] = new RegExp(`^${RECORD}(\\w+) (".*")`, "m").exec(mapping) ?? [];
  return fingerprint && text ? { fingerprint, proto: JSON.parse(text) } : undefined;
}

/** The text of mapping.js. */
export function mappingModule(schema: Schema, layout: Layout = layoutOf(schema)): string {
  const codec = writeStaticCodec(reflect(layout));
  const typescript = [writeMapping(schema, layout), ...encoderHelpers];
  return `${USAGE}

export const typeName = "${fullNameOf(layout, layout.root)}";
export const parseOptions = { keepCase: ${layout.keepCase} };

${toJavaScript(typescript.join("\n\n")).replace(/\n{3,}/g, "\n\n")}

// The rest is the code that protobufjs itself generates for schema.proto.
${codec}
`;
}
