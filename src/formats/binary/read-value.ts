import { block, list } from "../../codegen/printer.ts";
import { keySource, literalSource, memberSource } from "../../codegen/source-text.ts";
import {
  type ArrayNode,
  type MapNode,
  type ObjectNode,
  resolve,
  type SchemaNode,
  type TupleNode,
} from "../../schema/tree.ts";
import { type Body, variantHint } from "./compiler.ts";
import { type FieldLayout, isString, layOutObject, takesNoBytes, variantsOf } from "./layout.ts";
import {
  type Read,
  readByCall,
  readInto,
  readScalar,
  readString,
  readVarint,
} from "./read-scalar.ts";

/** `nesting` counts the containers between the function's root and this value. */
export function readValue(body: Body, type: SchemaNode, hint: string, nesting: number): Read {
  const node = resolve(body.schema, type);
  if (!body.inlines(node, nesting)) {
    const name = body.compiler.routineName(type, hint);
    return readByCall(body.local(hint), `read${name}(input, at${body.depthArgument(nesting)})`);
  }
  const scalar = readScalar(body, node, hint, nesting);
  if (scalar) return scalar;
  if (node.kind === "union") return readUnion(body, node, hint, nesting);
  const { lines, value } = readContainer(body, node, hint, nesting + 1);
  const depthCheck = `if (${body.depthAt(nesting)} >= MAX_NESTING_DEPTH) throw corrupt(TOO_DEEP);`;
  return { lines: body.compiler.checksDepth ? [depthCheck, ...lines] : lines, value };
}

function readContainer(body: Body, node: SchemaNode, hint: string, inner: number): Read {
  if (node.kind === "array") return readArray(body, node, hint, inner);
  if (node.kind === "tuple") return readTuple(body, node, hint, inner);
  if (node.kind === "map") return readMap(body, node, hint, inner);
  return readObject(body, node as ObjectNode, hint, inner);
}

/** Every item takes at least a byte, which bounds both the loop and what it allocates. */
function readCount(body: Body): Read {
  const { lines, value } = readVarint(body.local("count"), "toSize");
  return {
    lines: [...lines, `if (!(${value} <= input.end - at)) throw corrupt(TOO_MANY);`],
    value,
  };
}

function readArray(body: Body, { items }: ArrayNode, hint: string, inner: number): Read {
  const count = readCount(body);
  const [array, index] = [body.local(hint), body.local("index")];
  const item = readValue(body, items, `${hint}Item`, inner);
  // Arrays that nest without end could each claim all the remaining bytes, so they grow as read.
  const empty = body.compiler.checksDepth ? "[]" : `new Array(${count.value})`;
  const loop = block(`for (let ${index} = 0; ${index} < ${count.value}; ${index}++)`, [
    ...item.lines,
    `${array}[${index}] = ${item.value};`,
    ...(takesNoBytes(body.schema, items) ? ["at++;"] : []),
  ]);
  return { lines: [...count.lines, `const ${array}: unknown[] = ${empty};`, loop], value: array };
}

function readTuple(body: Body, { items }: TupleNode, hint: string, inner: number): Read {
  const reads = items.map((item, index) => readValue(body, item, `${hint}${index}`, inner));
  const values = reads.map(({ value }) => value);
  return { lines: reads.flatMap(({ lines }) => lines), value: list("[", values, "]") };
}

function readMap(body: Body, { values }: MapNode, hint: string, inner: number): Read {
  const count = readCount(body);
  const map = body.local(hint);
  const key = readString(body, "key");
  const entry = readValue(body, values, `${hint}Value`, inner);
  const loop = block(`for (; ${count.value} > 0; ${count.value}--)`, [
    ...key.lines,
    ...entry.lines,
    `setKey(${map}, ${key.value}, ${entry.value});`,
  ]);
  return { lines: [...count.lines, `const ${map} = {};`, loop], value: map };
}

type FlagTest = (bit: number) => string;

function readObject(body: Body, node: ObjectNode, hint: string, inner: number): Read {
  const { fields, flagBytes } = layOutObject(body.schema, node);
  const flags = Array.from({ length: flagBytes }, () => body.local("flags"));
  const isSet: FlagTest = (bit) => `(${flags[bit >> 3]} & ${1 << (bit & 7)}) !== 0`;
  const readField = (field: FieldLayout) => readFieldValue(body, field, isSet, inner);

  // The literal ends at the first key that may be absent, which keeps the keys in order.
  const firstOptional = fields.findIndex(mayBeAbsent);
  const leading = firstOptional < 0 ? fields : fields.slice(0, firstOptional);
  const reads = body.isFlatRoot(node) ? readFlat(body, fields, readField) : leading.map(readField);
  const entries = leading.map(({ name }, index) => `${keySource(name)}: ${reads[index]?.value}`);
  const literal = entries.length > 0 ? list("{ ", entries, " }") : "{}";
  const lines = [
    ...flags.map((byte) => `const ${byte} = bytes[at++]!;`),
    ...reads.flatMap((read) => read.lines),
  ];
  if (firstOptional < 0) return { lines, value: literal };

  const object = body.local(hint);
  const assignments = fields.slice(firstOptional).flatMap((field) => {
    const read = readField(field);
    const steps = [...read.lines, assign(object, field.name, read.value)];
    return mayBeAbsent(field)
      ? [block(`if (${isSet(field.presenceBit as number)})`, steps)]
      : steps;
  });
  return {
    lines: [...lines, `const ${object}: any = ${literal};`, ...assignments],
    value: object,
  };
}

const mayBeAbsent = ({ presenceBit, zero }: FieldLayout) => presenceBit !== undefined && !zero;

function assign(object: string, name: string, value: string): string {
  if (name in Object.prototype) return `setKey(${object}, ${literalSource(name)}, ${value});`;
  return `${memberSource(object, name)} = ${value};`;
}

function readFieldValue(body: Body, field: FieldLayout, isSet: FlagTest, inner: number): Read {
  if (field.valueBit !== undefined) return { lines: [], value: isSet(field.valueBit) };
  const read = readValue(body, field.type, field.name, inner);
  if (field.presenceBit === undefined || !field.zero) return read;
  const local = body.local(field.name);
  const ifPresent = block(`if (${isSet(field.presenceBit)})`, [
    ...read.lines,
    `${local} = ${read.value};`,
  ]);
  return { lines: [`let ${local}: unknown = ${field.zero};`, ifPresent], value: local };
}

/** The other fields and the strings' lengths come first, and leave `at` at the text block. */
function readFlat(
  body: Body,
  fields: FieldLayout[],
  readField: (field: FieldLayout) => Read,
): Read[] {
  const lastString = fields.findLast((field) => isString(body.schema, field));
  const cuts: string[] = [];
  const reads = fields.map((field): Read => {
    if (!isString(body.schema, field)) return readField(field);
    const length =
      field === lastString ? undefined : readVarint(body.local(`${field.name}Length`), "toSize");
    const cut = readInto(
      body.local(field.name),
      length ? `takeText(input, ${length.value})` : "takeLastText(input)",
    );
    cuts.push(...cut.lines);
    return { lines: length?.lines ?? [], value: cut.value };
  });
  return [...reads, { lines: ["openText(input, at, bytes.length);", ...cuts], value: "" }];
}

function readUnion(body: Body, node: SchemaNode, hint: string, nesting: number): Read {
  const tag = readVarint(body.local("variant"));
  const local = body.local(hint);
  const cases = variantsOf(body.schema, node).map((variant, index) => {
    const read = body.inVariant(() =>
      readValue(body, variant, variantHint(variant, hint), nesting),
    );
    return block(`case ${index}:`, [...read.lines, `${local} = ${read.value};`, "break;"]);
  });
  const choice = block(`switch (${tag.value})`, [
    ...cases,
    'default: throw corrupt("an unknown variant");',
  ]);
  return { lines: [...tag.lines, `let ${local}: unknown;`, choice], value: local };
}
