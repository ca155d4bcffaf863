import { link, namesUsedIn } from "../../codegen/linker.ts";
import { block } from "../../codegen/printer.ts";
import { contains, resolve, type Schema, type SchemaNode } from "../../schema/tree.ts";
import { Body, Compiler, type Routine } from "./compiler.ts";
import { readValue } from "./read-value.ts";
import any from "./runtime/any.ts" with { type: "text" };
import floats from "./runtime/floats.ts" with { type: "text" };
import integers from "./runtime/integers.ts" with { type: "text" };
import jsonFrames from "./runtime/json-frames.ts" with { type: "text" };
import misfits from "./runtime/misfits.ts" with { type: "text" };
import readText from "./runtime/read-text.ts" with { type: "text" };
import reader from "./runtime/reader.ts" with { type: "text" };
import writeText from "./runtime/write-text.ts" with { type: "text" };
import writer from "./runtime/writer.ts" with { type: "text" };
import { writeValue } from "./write-value.ts";

const RUNTIME = [writer, misfits, reader, integers, floats, writeText, readText, any, jsonFrames];

const ENTRY_POINTS = `/** Throws a TypeError, with the field's path, if the message does not fit the schema. */
export function encode(message: Message): Bytes {
  const bytes = tryEncode(message);
  if (bytes === MISFIT) throw new TypeError(describeMisfit());
  return bytes;
}

/**
 * Like encode, but gives JSON, to be sent as a text frame, for a message that does not fit.
 * Throws if JSON would change the message too: for bytes, NaN, a Date or a Map, say.
 */
export function encodeOrJson(message: unknown): Bytes | string {
  const bytes = tryEncode(message);
  const frame = bytes === MISFIT ? toJson(message, 0) : bytes;
  if (frame !== MISFIT) return frame;
  throw new TypeError("The message fits neither the schema nor JSON. " + describeMisfit());
}

/**
 * Takes the bytes of a binary frame or the string of a text frame, and throws if it is damaged.
 * Bytes always give a Message. Text gives whatever the peer sent, unchecked.
 */
export function decode(data: Uint8Array | ArrayBuffer): Message;
export function decode(data: Uint8Array | ArrayBuffer | string): unknown;
export function decode(data: Uint8Array | ArrayBuffer | string): unknown {
  if (data instanceof Uint8Array) return decodeBytes(data);
  return typeof data === "string" ? fromJson(data) : decodeBytes(bytesOf(data));
}`;

/** The TypeScript of `encode`, `encodeOrJson`, `decode` and all that they call. */
export function writeProgram(schema: Schema): string {
  const compiler = new Compiler(schema);
  const parts = [ENTRY_POINTS, encoder(compiler), decoder(compiler)];
  for (const routine of compiler.routines.values()) {
    parts.push(routineWriter(compiler, routine), routineReader(compiler, routine));
  }
  parts.push(...compiler.declareTables());
  const runtime = link(parts.join("\n"), [...compiler.variants.helpers(), ...RUNTIME]);
  const divider = "// What follows does not depend on the fields of the message.";
  return [...parts, divider, ...runtime].join("\n\n");
}

/** Strict settings of tsc refuse an unused local, and an unused parameter with no underscore. */
function declareFunction(
  name: string,
  parameters: Record<string, string>,
  result: string,
  locals: Record<string, string>,
  lines: string[],
): string {
  const needed = namesUsedIn(lines.join("\n"));
  const declared = Object.entries(locals).filter(([local]) => needed.has(local));
  const prologue = declared.map(([local, value]) => `const ${local} = ${value};`);
  const used = new Set([...needed, ...namesUsedIn(prologue.join("\n"))]);
  const typed = Object.entries(parameters).map(
    ([key, type]) => `${used.has(key) ? "" : "_"}${key}: ${type}`,
  );
  return block(`function ${name}(${typed.join(", ")}): ${result}`, [...prologue, ...lines]);
}

/** Where a message ends, once its fields end at `at`. */
const MESSAGE_END = {
  none: "at",
  flat: "putText(bytes, at, out)",
  trailer: "putTrailer(bytes, putText(bytes, at, out), at - start)",
};

function encoder(compiler: Compiler): string {
  const { schema, textLayout } = compiler;
  const body = new Body(compiler, resolve(schema, schema.root), "0");
  const locals = { bytes: "slab.bytes", out: '{ pieceCount: 0, pieceLength: 0, text: "" }' };
  return declareFunction("tryEncode", { message: "any" }, "Bytes | Misfit", locals, [
    "const start = slab.used;",
    "const ownTurn = beginMessage();",
    "let at = start;",
    ...writeValue(body, schema.root, { value: "message", hint: "message", path: [] }),
    `const room = at - start${textLayout === "none" ? "" : " + maxTextBytes(out)"};`,
    "if (outgrewSlab(ownTurn, room)) return tryEncode(message);",
    `return takeMessage(${MESSAGE_END[textLayout]}, room);`,
  ]);
}

const isFloat = ({ kind }: SchemaNode) =>
  kind === "float32" || kind === "float64" || kind === "any";

function decoder(compiler: Compiler): string {
  const { schema, textLayout } = compiler;
  const body = new Body(compiler, resolve(schema, schema.root), "0");
  const { lines, value } = readValue(body, schema.root, "message", 0);
  const view = contains(schema, schema.root, isFloat) ? "viewOf(bytes)" : "NO_VIEW";
  return block("function decodeBytes(bytes: Uint8Array): unknown", [
    `const view = ${view};`,
    'const input: Reader = { bytes, view, at: 0, end: bytes.length, text: "", textAt: 0 };',
    ...(textLayout === "trailer" ? ["openTextByTrailer(input);"] : []),
    "let at = 0;",
    ...lines,
    "expectEnd(input, at);",
    `return ${value};`,
  ]);
}

function routineWriter(compiler: Compiler, { name, node }: Routine): string {
  const place = { value: "value", hint: name.slice(1), path: [] };
  const parameters = { out: "Writer", at: "number", value: "any", ...depthParameter(compiler) };
  return declareFunction(`write${name}`, parameters, "number", { bytes: "slab.bytes" }, [
    ...writeValue(new Body(compiler, node, "depth"), node, place),
    "return at;",
  ]);
}

function routineReader(compiler: Compiler, { name, node }: Routine): string {
  const read = readValue(new Body(compiler, node, "depth"), node, name.slice(1), 0);
  const parameters = { input: "Reader", at: "number", ...depthParameter(compiler) };
  const locals = { bytes: "input.bytes", view: "input.view" };
  return declareFunction(`read${name}`, parameters, "unknown", locals, [
    ...read.lines,
    "input.at = at;",
    `return ${read.value};`,
  ]);
}

const depthParameter = ({ countsDepth }: Compiler) => countsDepth && { depth: "number" };
