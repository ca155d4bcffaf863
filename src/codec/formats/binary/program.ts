import { link, namesUsedIn } from "../../codegen/linker.ts";
import { block } from "../../codegen/printer.ts";
import type { Schema } from "../../schema/tree.ts";
import { Body } from "./body.ts";
import { Compiler, type Routine } from "./compiler.ts";
import { readValue } from "./read-value.ts";
import any from "./runtime/any.ts" with { type: "text" };
import floats from "./runtime/floats.ts" with { type: "text" };
import integers from "./runtime/integers.ts" with { type: "text" };
import jsonFrames from "./runtime/json-frames.ts" with { type: "text" };
import maps from "./runtime/maps.ts" with { type: "text" };
import misfits from "./runtime/misfits.ts" with { type: "text" };
import readText from "./runtime/read-text.ts" with { type: "text" };
import reader from "./runtime/reader.ts" with { type: "text" };
import writeText from "./runtime/write-text.ts" with { type: "text" };
import writer from "./runtime/writer.ts" with { type: "text" };
import { readUnion, writeUnion } from "./unions.ts";
import { writeValue } from "./write-value.ts";

const RUNTIME = [
  misfits,
  writer,
  reader,
  integers,
  floats,
  writeText,
  readText,
  maps,
  any,
  jsonFrames,
];

const entryPoints = (
  exported: string,
) => `/** Throws a TypeError, with the field's path, if the message does not fit the schema. */
${exported}function encode(message: Message): Bytes {
  const bytes = tryEncode(message);
  if (bytes === MISFIT) throw new TypeError(describeMisfit());
  return bytes;
}

/**
 * Like encode, but gives JSON, to be sent as a text frame, for a message that does not fit.
 * Throws if JSON would change the message too: for bytes, NaN, a Date or a Map, say.
 */
${exported}function encodeOrJson(message: unknown): Bytes | string {
  const bytes = tryEncode(message);
  const frame = bytes === MISFIT ? toJson(message, 0) : bytes;
  if (frame !== MISFIT) return frame;
  throw new TypeError("The message fits neither the schema nor JSON. " + describeMisfit());
}

/**
 * Takes the bytes of a binary frame or the string of a text frame, and throws if it is damaged.
 * Bytes always give a Message. Text gives whatever the peer sent, unchecked.
 */
${exported}function decode(data: Uint8Array | ArrayBuffer): Message;
${exported}function decode(data: Uint8Array | ArrayBuffer | string): unknown;
${exported}function decode(data: Uint8Array | ArrayBuffer | string): unknown {
  if (data instanceof Uint8Array) return decodeBytes(data);
  return typeof data === "string" ? fromJson(data) : decodeBytes(bytesOf(data));
}`;

/** The TypeScript of `encode`, `encodeOrJson`, `decode` and all that they call. */
export function writeProgram(schema: Schema, exported: "export " | "" = ""): string {
  const compiler = new Compiler(schema);
  const parts = [entryPoints(exported), encoder(compiler), decoder(compiler)];
  // A Map's iterator also visits the routines that are added on the way.
  for (const routine of compiler.routines.values())
    parts.push(...declareRoutine(compiler, routine));
  parts.push(...compiler.declareTables());
  const runtime = link(parts.join("\n"), [...compiler.variants.helpers(), ...RUNTIME]);
  const divider = "// What follows does not depend on the fields of the message.";
  return [...parts, divider, ...runtime].join("\n\n");
}

/** Where a message ends, once its fields end at `at`. */
const MESSAGE_END = {
  none: "at",
  flat: "putText(bytes, at, out.pieceCount, out.text)",
  trailer: "putTrailer(bytes, putText(bytes, at, out.pieceCount, out.text), at - start)",
};

// Bun is quicker with the same object for every message. V8 can keep a literal's fields in registers.
const NEW_WRITER = `const out: Writer = IS_BUN
  ? resetWriter()
  : { bytes, freeValues: 0, pieceCount: 0, pieceLength: 0, text: "" };`;
const NEW_READER = `const input: Reader = IS_BUN
  ? resetReader(bytes)
  : { bytes, view: undefined, at: 0, end: bytes.length, text: "", textAt: 0, freeValues: 0 };`;

function encoder(compiler: Compiler): string {
  const { schema, textLayout } = compiler;
  const place = { value: "message", hint: "message", path: [] };
  const lines = [
    "const ownTurn = beginMessage();",
    "const { bytes, used: start } = slab;",
    "let at = start;",
    ...writeValue(new Body(compiler, "0"), schema.root, place),
    `const room = at - start${textLayout === "none" ? "" : " + maxTextBytes(out)"};`,
    block("if (start + room > bytes.length || turn !== ownTurn)", [
      "renewSlab(ownTurn, room);",
      "return tryEncode(message);",
    ]),
    `return takeMessage(${MESSAGE_END[textLayout]}, room);`,
  ];
  if (namesUsedIn(lines.join("\n")).has("out")) lines.splice(2, 0, NEW_WRITER);
  return block("function tryEncode(message: any): Bytes | Misfit", lines);
}

function decoder(compiler: Compiler): string {
  const { lines, value } = readValue(new Body(compiler, "0"), compiler.schema.root, "message", 0);
  const opening = [
    NEW_READER,
    ...(compiler.textLayout === "trailer" ? ["openTextByTrailer(input);"] : []),
    ...(namesUsedIn(lines.join("\n")).has("view") ? ["const view = viewOf(input);"] : []),
  ];
  return block("function decodeBytes(bytes: Uint8Array): unknown", [
    ...opening,
    "let at = 0;",
    ...lines,
    "expectEnd(input, at);",
    `return ${value};`,
  ]);
}

function declareRoutine(compiler: Compiler, { name, node, tagKey }: Routine): string[] {
  const hint = name.slice(1);
  function write(): string[] {
    if (node.kind === "union") return writeUnion(compiler, node, hint);
    const place = { value: "value", hint, path: [] };
    return [...writeValue(new Body(compiler, "depth"), node, place, tagKey), "return at;"];
  }
  function read(): string[] {
    if (node.kind === "union") return readUnion(compiler, node, hint);
    const { lines, value } = readValue(new Body(compiler, "depth"), node, hint, 0, tagKey);
    return ["let at = input.at;", ...lines, "input.at = at;", `return ${value};`];
  }
  const depth = compiler.countsDepth && { depth: "number" };
  const tag = tagKey !== undefined && { tag: "unknown" };
  const writing = { out: "Writer", at: "number", value: "any", ...depth };
  const reading = { input: "Reader", ...depth, ...tag };
  const readerLocals = { bytes: "input.bytes", view: "viewOf(input)" };
  return [
    declare(`write${name}`, writing, "number", { bytes: "out.bytes" }, write()),
    declare(`read${name}`, reading, "unknown", readerLocals, read()),
  ];
}

/** Strict settings of tsc refuse an unused local, and an unused parameter with no underscore. */
function declare(
  name: string,
  parameters: object,
  result: string,
  locals: object,
  lines: string[],
): string {
  const used = namesUsedIn(lines.join("\n"));
  const needed = Object.entries(locals).filter(([local]) => used.has(local));
  const opening = needed.map(([local, value]) => `const ${local} = ${value};`);
  for (const name of namesUsedIn(opening.join("\n"))) used.add(name);
  const typed = Object.entries(parameters).map(
    ([key, type]) => `${used.has(key) ? "" : "_"}${key}: ${type}`,
  );
  return block(`function ${name}(${typed.join(", ")}): ${result}`, [...opening, ...lines]);
}
