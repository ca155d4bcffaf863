import { keySource, literalSource, memberSource } from "../../schema/source-text.ts";
import {
  type ArrayNode,
  type MapNode,
  type ObjectNode,
  resolve,
  type SchemaNode,
} from "../../schema/tree.ts";
import { isContainer } from "../../schema/variant-test.ts";
import { type Compiler, type Routine, variantHint } from "./compiler.ts";
import { localName } from "./emit-write.ts";
import { type FieldLayout, isString, layOutObject, takesNoBytes, variantsOf } from "./layout.ts";
import { block, list } from "./source.ts";

/** An expression that reads one value. */
export function readCall(compiler: Compiler, type: SchemaNode, hint: string): string {
  const node = resolve(compiler.schema, type);
  if (node.kind === "null") return "null";
  if (node.kind === "literal") return literalSource(node.value);
  return `read${compiler.nameOf(type, hint)}(input)`;
}

export function emitReader(compiler: Compiler, { name, node }: Routine): string {
  const lines = readerLines(compiler, node, name);
  const parameter = lines.some((line) => /\(input[,)]/.test(line)) ? "input" : "_input";
  return block(`function read${name}(${parameter}«: Reader»)«: unknown»`, lines);
}

function readerLines(compiler: Compiler, node: SchemaNode, name: string): string[] {
  if (node.kind === "enum") {
    return [`return ${node.open ? "readOpenMember" : "readMember"}(input, members${name});`];
  }
  if (!isContainer(node)) return unionLines(compiler, node, name);
  const lines = containerLines(compiler, node, name);
  return [
    ...(compiler.countsDepth ? ["enter(input);", ...lines, "input.depth--;"] : lines),
    "return value;",
  ];
}

/** Lines that leave the container in `value`. */
function containerLines(compiler: Compiler, node: SchemaNode, name: string): string[] {
  if (node.kind === "array") return arrayLines(compiler, node, name);
  if (node.kind === "map") return mapLines(compiler, node, name);
  if (node.kind !== "tuple") return objectLines(compiler, node as ObjectNode);
  const items = node.items.map((item, index) => readCall(compiler, item, `${name}${index}`));
  return [`const value«: unknown[]» = ${list("[", items, "]")};`];
}

function arrayLines(compiler: Compiler, { items }: ArrayNode, name: string): string[] {
  // Arrays that nest without end could each claim all the remaining bytes, so they grow as read.
  const array = compiler.countsDepth ? "[]" : "new Array(count)";
  return [
    "const count = readCount(input);",
    `const value«: unknown[]» = ${array};`,
    block("for (let index = 0; index < count; index++)", [
      `value[index] = ${readCall(compiler, items, `${name} item`)};`,
      ...(takesNoBytes(compiler.schema, items) ? ["readUint8(input);"] : []),
    ]),
  ];
}

function mapLines(compiler: Compiler, { values }: MapNode, name: string): string[] {
  return [
    "const value«: Record<string, unknown>» = {};",
    block("for (let count = readCount(input); count > 0; count--)", [
      `setKey(value, readString(input), ${readCall(compiler, values, `${name} value`)});`,
    ]),
  ];
}

function objectLines(compiler: Compiler, node: ObjectNode): string[] {
  const { fields, flagBytes } = layOutObject(compiler.schema, node);
  const flags = Array.from(
    { length: flagBytes },
    (_, byte) => `const flags${byte} = readUint8(input);`,
  );
  if (compiler.isFlatRoot(node)) return [...flags, ...flatLines(compiler, fields)];
  // The literal ends at the first key that may be absent, which keeps the keys in order.
  const firstOptional = fields.findIndex(mayBeAbsent);
  const leading = firstOptional < 0 ? fields : fields.slice(0, firstOptional);
  const entries = leading.map(
    (field) => `${keySource(field.name)}: ${fieldValue(compiler, field)}`,
  );
  return [
    ...flags,
    `const value«: any» = ${entries.length > 0 ? list("{ ", entries, " }") : "{}"};`,
    ...fields.slice(leading.length).map((field) => assignment(compiler, field)),
  ];
}

const mayBeAbsent = ({ presenceBit, zero }: FieldLayout) =>
  presenceBit !== undefined && zero === undefined;

const flagTest = (bit = 0) => `(flags${bit >> 3} & ${1 << (bit & 7)}) !== 0`;

function fieldValue(compiler: Compiler, field: FieldLayout): string {
  if (field.valueBit !== undefined) return flagTest(field.valueBit);
  const read = readCall(compiler, field.type, field.name);
  if (field.presenceBit === undefined || field.zero === undefined) return read;
  return `${flagTest(field.presenceBit)} ? ${read} : ${field.zero}`;
}

function assignment(compiler: Compiler, field: FieldLayout): string {
  const read = fieldValue(compiler, field);
  const store =
    field.name in Object.prototype
      ? `setKey(value, ${literalSource(field.name)}, ${read});`
      : `${memberSource("value", field.name)} = ${read};`;
  return mayBeAbsent(field) ? `if (${flagTest(field.presenceBit)}) ${store}` : store;
}

/** Reads the other fields and the strings' lengths, which leaves the reader at the text block. */
function flatLines(compiler: Compiler, fields: FieldLayout[]): string[] {
  const lastString = fields.findLast((field) => isString(compiler.schema, field));
  const reads: string[] = [];
  const entries = fields.map((field, index) => {
    const key = keySource(field.name);
    if (field === lastString) return `${key}: takeLastText(input)`;
    const local = localName(field, index);
    const isText = isString(compiler.schema, field);
    reads.push(`const ${local} = ${isText ? "readVarint(input)" : fieldValue(compiler, field)};`);
    return `${key}: ${isText ? `takeText(input, ${local})` : local}`;
  });
  return [...reads, "openTextAtCursor(input);", `const value = ${list("{ ", entries, " }")};`];
}

function unionLines(compiler: Compiler, node: SchemaNode, name: string): string[] {
  const cases = variantsOf(compiler.schema, node).map(
    (variant, index) =>
      `case ${index}: return ${readCall(compiler, variant, variantHint(variant, name))};`,
  );
  return [
    block("switch (readVarint(input))", [
      ...cases,
      'default: throw corrupt("an unknown variant");',
    ]),
  ];
}
