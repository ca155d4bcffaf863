import type { Schema } from "../../schema/tree.ts";
import { Compiler } from "./compiler.ts";
import { emitReader, readCall } from "./emit-read.ts";
import { emitWriter, writeCall } from "./emit-write.ts";
import { ANY } from "./runtime/any.ts";
import { FLOATS } from "./runtime/floats.ts";
import { INTEGERS } from "./runtime/integers.ts";
import { JSON_FRAMES } from "./runtime/json-frames.ts";
import { MISFITS } from "./runtime/misfits.ts";
import { READER } from "./runtime/reader.ts";
import { TEXT } from "./runtime/text.ts";
import { WRITER } from "./runtime/writer.ts";
import { asJavaScript, asTypeScript, block, usedDeclarations } from "./source.ts";

const RUNTIME = [WRITER, MISFITS, READER, INTEGERS, FLOATS, TEXT, ANY, JSON_FRAMES].join("\n");

const ENTRY_POINTS = `/** Throws a TypeError, with the field's path, if the message does not fit the schema. */
«export »function encode(message«: Message»)«: Bytes» {
  const bytes = tryEncode(message);
  if (bytes === undefined) throw new TypeError(describeMisfit());
  return bytes;
}

/**
 * Like encode, but gives JSON, to be sent as a text frame, for a message that does not fit.
 * Throws if JSON would change the message too: for bytes, NaN, a Date or a Map, say.
 */
«export »function encodeOrJson(message«: unknown»)«: Bytes | string» {
  return tryEncode(message) ?? toJson(message, 0) ?? throwNotJson();
}

/**
 * Takes the bytes of a binary frame or the string of a text frame, and throws if it is damaged.
 * Bytes always give a Message. Text gives whatever the peer sent, unchecked.
 */«
export function decode(data: Uint8Array | ArrayBuffer): Message;
export function decode(data: Uint8Array | ArrayBuffer | string): unknown;»
«export »function decode(data«: Uint8Array | ArrayBuffer | string»)«: unknown» {
  if (data instanceof Uint8Array) return decodeBytes(data);
  return typeof data === "string" ? fromJson(data) : decodeBytes(bytesOf(data));
}`;

/** The source of `encode`, `encodeOrJson`, `decode` and all that they call. */
export function writeProgram(schema: Schema, language: "typescript" | "javascript"): string {
  const compiler = new Compiler(schema, language === "typescript");
  const parts = [ENTRY_POINTS, encoder(compiler), decoder(compiler)];
  for (const routine of compiler.routines.values()) {
    parts.push(emitWriter(compiler, routine), emitReader(compiler, routine));
  }
  const runtime = usedDeclarations(
    `${RUNTIME}\n${declareVariantTests(compiler)}`,
    parts.join("\n"),
  );
  const source = [
    ...parts,
    "// What follows does not depend on the fields of the message.",
    ...runtime,
  ].join("\n\n");
  return language === "typescript" ? asTypeScript(source) : asJavaScript(source);
}

function declareVariantTests({ variants }: Compiler): string {
  // The runtime calls it too.
  variants.isPlainObject("value");
  return variants.declarations();
}

function encoder(compiler: Compiler): string {
  const finish = { none: "finish", flat: "finishWithText", trailer: "finishWithTrailer" };
  return block("function tryEncode(message«: unknown»)«: Bytes | undefined»", [
    block("for (;;)", [
      "const out = newWriter();",
      `if (!${writeCall(compiler, compiler.schema.root, "message", "Message")}) return undefined;`,
      `if (hadRoom(out)) return ${finish[compiler.textLayout]}(out);`,
    ]),
  ]);
}

function decoder(compiler: Compiler): string {
  return block("function decodeBytes(bytes«: Uint8Array»)«: unknown»", [
    "const input = newReader(bytes);",
    ...(compiler.textLayout === "trailer" ? ["openTextByTrailer(input);"] : []),
    `const message = ${readCall(compiler, compiler.schema.root, "Message")};`,
    "expectEnd(input);",
    "return message;",
  ]);
}
