import { block, indent, list } from "../../codegen/printer.ts";
import { keySource, literalSource, memberSource } from "../../codegen/source-text.ts";
import { type ArrayNode, type ObjectNode, resolve, type SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./body.ts";
import {
  countFreeValues,
  type FieldLayout,
  isString,
  layOutObject,
  mayBeAbsent,
  takesNoBytes,
} from "./layout.ts";
import {
  type Read,
  readByCall,
  readEnum,
  readScalar,
  readVarint,
  withoutReloads,
} from "./read-scalar.ts";
import type { TagKey } from "./tags.ts";

/** An engine makes a literal in its final shape at once, so each set of these keys gets its own. */
const MAX_BRANCHED_FIELDS = 2;

const TAG: Read = { lines: [], value: "tag" };

/** `nesting` counts the containers between the function's value and this one. */
export function readValue(
  body: Body,
  type: SchemaNode,
  hint: string,
  nesting: number,
  tagKey?: TagKey,
): Read {
  const { compiler } = body;
  const node = resolve(body.schema, type);
  const constant = compiler.constantOf(node);
  if (constant) return { lines: [], value: constant };
  if (compiler.inlinesScalar(node)) return readScalar(body, node, hint);
  const depth = body.depthAt(nesting);
  if (!body.inlines(node, nesting)) {
    const { name, depthArgument } = compiler.functionsFor(type, hint, depth);
    return readByCall(body.local(hint), `read${name}(input${depthArgument})`);
  }
  if (node.kind === "enum") return readEnum(body, node, hint);
  const { lines, value } = readContainer(body, node, hint, nesting + 1, tagKey);
  const free = countFreeValues(body.schema, node, tagKey !== undefined);
  if (free > 0) lines.unshift(`addFreeValues(input, ${free});`);
  const checkDepth = `if (${depth} >= MAX_NESTING_DEPTH) throw corrupt(TOO_DEEP);`;
  if (compiler.checksDepth) lines.unshift(checkDepth);
  return { lines: withoutReloads(lines), value };
}

function readContainer(
  body: Body,
  node: SchemaNode,
  hint: string,
  inner: number,
  tagKey?: TagKey,
): Read {
  if (node.kind === "tuple") {
    const reads = node.items.map((item, index) =>
      index === tagKey ? TAG : readValue(body, item, `${hint}${index}`, inner),
    );
    const values = reads.map(({ value }) => value);
    return { lines: reads.flatMap(({ lines }) => lines), value: list("[", values, "]") };
  }
  if (node.kind === "object") return readObject(body, node, hint, inner, tagKey);
  const count = readByCall(body.local("count"), "readCount(input)");
  const [value, index] = [body.local(hint), body.local("index")];
  const loop = (lines: string[]) =>
    block(`for (let ${index} = 0; ${index} < ${count.value}; ${index}++)`, lines);
  if (node.kind === "map") {
    const key = readByCall(body.local("key"), "readKey(input)");
    const entry = readValue(body, node.values, `${hint}Value`, inner);
    const lines = [
      ...key.lines,
      ...entry.lines,
      `setEntry(${value}, ${key.value}, ${entry.value});`,
    ];
    return { lines: [...count.lines, `const ${value} = {};`, loop(lines)], value };
  }
  const { items } = node as ArrayNode;
  const item = readValue(body, items, `${hint}Item`, inner);
  const lines = [...item.lines, `${value}[${index}] = ${item.value};`];
  if (takesNoBytes(body.schema, items)) lines.push("at++;");
  // Arrays that nest without end could each claim all the remaining bytes, so they grow as read.
  const empty = body.compiler.checksDepth ? "[]" : `new Array(${count.value})`;
  return { lines: [...count.lines, `const ${value}: unknown[] = ${empty};`, loop(lines)], value };
}

type ReadField = FieldLayout & Read & { isPresent?: string };

function readObject(
  body: Body,
  node: ObjectNode,
  hint: string,
  inner: number,
  tagKey?: TagKey,
): Read {
  const layout = layOutObject(body.schema, node);
  const flags = Array.from({ length: layout.flagBytes }, () => body.local("flags"));
  const isSet = (bit: number) => `(${flags[bit >> 3]} & ${1 << (bit & 7)}) !== 0`;
  const isFlat = body.compiler.isFlatRoot(node);
  const lastString = layout.fields.findLast((field) => isString(body.schema, field));

  function readField(field: FieldLayout): Read {
    if (field.name === tagKey) return TAG;
    if (field.valueBit !== undefined) return { lines: [], value: isSet(field.valueBit) };
    const isFlatString = isFlat && isString(body.schema, field);
    if (!isFlatString) return readValue(body, field.type, field.name, inner);
    // The strings of a flat message are cut in the literal, once the text block has been found.
    if (field === lastString) return { lines: [], value: "takeLastText(input)" };
    const { lines, value } = readVarint(body.local("size"), "readSize");
    return { lines, value: `takeText(input, ${value})` };
  }

  const fields = layout.fields.map((field): ReadField => {
    const isPresent = field.presenceBit === undefined ? undefined : isSet(field.presenceBit);
    return { ...field, ...readField(field), isPresent };
  });
  const isBranched = fields.filter(mayBeAbsent).length <= MAX_BRANCHED_FIELDS;
  const split = isBranched ? fields.length : fields.findIndex(mayBeAbsent);
  const leading = fields.slice(0, split).map((field) => intoLocal(body, field));
  const value = body.local(hint);
  const lines = [
    ...flags.map((byte) => `const ${byte} = bytes[at++]!;`),
    ...leading.flatMap(({ lines }) => lines),
    ...(isFlat ? ["openText(input, at, input.end);"] : []),
    `const ${value}: any = ${literalOf(leading)};`,
    // Adding the others one by one keeps the keys in order.
    ...fields.slice(split).flatMap((field) => addField(body, value, field)),
  ];
  return { lines, value };
}

/** For a field that has a presence flag: reads it, if it is there, into a variable outside. */
function intoLocal(body: Body, field: ReadField): ReadField {
  const { name, lines, value, zero, isPresent } = field;
  if (!isPresent || lines.length === 0) return field;
  const local = body.local(name);
  const read = block(`if (${isPresent})`, [...lines, `${local} = ${value};`]);
  return {
    ...field,
    lines: [`let ${local}: unknown${zero ? ` = ${zero}` : ""};`, read],
    value: local,
  };
}

/** Chooses among literals by the flags of the fields from `from` on. */
function literalOf(fields: ReadField[], from = 0): string {
  const index = fields.findIndex((field, at) => at >= from && mayBeAbsent(field));
  if (index < 0) {
    const entries = fields.map(({ name, value }) => `${keySource(name)}: ${value}`);
    return list("{ ", entries, " }");
  }
  const branches = [
    `? ${literalOf(fields, index + 1)}`,
    `: ${literalOf(fields.toSpliced(index, 1), index)}`,
  ];
  return `${fields[index]?.isPresent}\n${indent(branches)}`;
}

function addField(body: Body, object: string, field: ReadField): string[] {
  const { name, lines, value, isPresent } = mayBeAbsent(field) ? field : intoLocal(body, field);
  const addition =
    name in Object.prototype
      ? `setEntry(${object}, ${literalSource(name)}, ${value});`
      : `${memberSource(object, name)} = ${value};`;
  return mayBeAbsent(field)
    ? [block(`if (${isPresent})`, [...lines, addition])]
    : [...lines, addition];
}
