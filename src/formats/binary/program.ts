import { contains, resolve, type Schema, type SchemaNode } from "../../schema/tree.ts";
import { Body, Compiler, type Routine } from "./compiler.ts";
import { readValue } from "./read-value.ts";
import { ANY } from "./runtime/any.ts";
import { FLOATS } from "./runtime/floats.ts";
import { INTEGERS } from "./runtime/integers.ts";
import { JSON_FRAMES } from "./runtime/json-frames.ts";
import { MISFITS } from "./runtime/misfits.ts";
import { READ_TEXT } from "./runtime/read-text.ts";
import { READER } from "./runtime/reader.ts";
import { WRITE_TEXT } from "./runtime/write-text.ts";
import { WRITER } from "./runtime/writer.ts";
import { asJavaScript, asTypeScript, block, mentions, usedDeclarations } from "./source.ts";
import { writeValue } from "./write-value.ts";

const RUNTIME = [
  WRITER,
  MISFITS,
  READER,
  INTEGERS,
  FLOATS,
  WRITE_TEXT,
  READ_TEXT,
  ANY,
  JSON_FRAMES,
].join("\n");

const ENTRY_POINTS = `/** Throws a TypeError, with the field's path, if the message does not fit the schema. */
«export »function encode(message«: Message»)«: Bytes» {
  const bytes = tryEncode(message);
  if (bytes === MISFIT) throw new TypeError(describeMisfit());
  return bytes;
}

/**
 * Like encode, but gives JSON, to be sent as a text frame, for a message that does not fit.
 * Throws if JSON would change the message too: for bytes, NaN, a Date or a Map, say.
 */
«export »function encodeOrJson(message«: unknown»)«: Bytes | string» {
  const bytes = tryEncode(message);
  const frame = bytes === MISFIT ? toJson(message, 0) : bytes;
  if (frame !== MISFIT) return frame;
  throw new TypeError("The message fits neither the schema nor JSON. " + describeMisfit());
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
    parts.push(routineWriter(compiler, routine), routineReader(compiler, routine));
  }
  parts.push(...compiler.declareTables());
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

/** Those of the declarations that the lines use, and then the lines. */
function withLocals(locals: Record<string, string>, lines: string[]): string[] {
  const used = Object.entries(locals).filter(([name]) => mentions(lines.join("\n"), name));
  return [...used.map(([name, value]) => `const ${name} = ${value};`), ...lines];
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
  const lines = withLocals({ out: '{ pieceCount: 0, pieceLength: 0, text: "" }' }, [
    "const { bytes, used: start } = slab;",
    "const ownTurn = (turn = (turn + 1) & 0xffffff);",
    "let at = start;",
    ...writeValue(body, schema.root, { value: "message", hint: "message", path: [] }),
    `const room = at - start${textLayout === "none" ? "" : " + maxTextBytes(out)"};`,
    "if (turn !== ownTurn) throw new Error(REENTERED);",
    "if (start + room > bytes.length) return encodeInNewSlab(message, room);",
    `return takeMessage(${MESSAGE_END[textLayout]}, room);`,
  ]);
  return block("function tryEncode(message«: any»)«: Bytes | Misfit»", lines);
}

const isFloat = ({ kind }: SchemaNode) =>
  kind === "float32" || kind === "float64" || kind === "any";

function decoder(compiler: Compiler): string {
  const { schema, textLayout } = compiler;
  const body = new Body(compiler, resolve(schema, schema.root), "0");
  const { lines, value } = readValue(body, schema.root, "message", 0);
  const view = contains(schema, schema.root, isFloat) ? "viewOf(bytes)" : "NO_VIEW";
  return block("function decodeBytes(bytes«: Uint8Array»)«: unknown»", [
    `const view = ${view};`,
    'const input«: Reader» = { bytes, view, at: 0, end: bytes.length, text: "", textAt: 0 };',
    ...(textLayout === "trailer" ? ["openTextByTrailer(input);"] : []),
    "let at = 0;",
    ...lines,
    "expectEnd(input, at);",
    `return ${value};`,
  ]);
}

/** A parameter that the lines do not use gets an underscore, as strict settings of tsc ask. */
function declareFunction(name: string, parameters: string[], result: string, lines: string[]) {
  const source = lines.join("\n");
  const marked = parameters.map((text) =>
    mentions(source, text.split("«")[0] as string) ? text : `_${text}`,
  );
  return block(`function ${name}(${marked.join(", ")})«: ${result}»`, lines);
}

const depthParameter = ({ countsDepth }: Compiler) => (countsDepth ? ["depth«: number»"] : []);

function routineWriter(compiler: Compiler, { name, node }: Routine): string {
  const place = { value: "value", hint: name.slice(1), path: [] };
  const lines = [...writeValue(new Body(compiler, node, "depth"), node, place), "return at;"];
  const parameters = ["out«: Writer»", "at«: number»", "value«: any»", ...depthParameter(compiler)];
  return declareFunction(
    `write${name}`,
    parameters,
    "number",
    withLocals({ bytes: "slab.bytes" }, lines),
  );
}

function routineReader(compiler: Compiler, { name, node }: Routine): string {
  const read = readValue(new Body(compiler, node, "depth"), node, name.slice(1), 0);
  const lines = [...read.lines, "input.at = at;", `return ${read.value};`];
  const parameters = ["input«: Reader»", "at«: number»", ...depthParameter(compiler)];
  return declareFunction(
    `read${name}`,
    parameters,
    "unknown",
    withLocals({ bytes: "input.bytes", view: "input.view" }, lines),
  );
}
