import { formatPath } from "../../schema/path.ts";
import { fieldSource, literalSource } from "../../schema/source-text.ts";
import {
  type ArrayNode,
  type EnumNode,
  type MapNode,
  type ObjectNode,
  resolve,
  type SchemaNode,
  type TupleNode,
} from "../../schema/tree.ts";
import { isContainer } from "../../schema/variant-test.ts";
import { type Compiler, type Routine, variantHint } from "./compiler.ts";
import { type FieldLayout, isString, layOutObject, takesNoBytes, variantsOf } from "./layout.ts";
import { block, list } from "./source.ts";

/** Up to here, comparing a string with each member is quicker than a Map. */
const MAX_COMPARED_MEMBERS = 4;

/** An expression that checks and writes `value`. It is false, with a misfit noted, if it cannot. */
export function writeCall(compiler: Compiler, type: SchemaNode, value: string, hint: string) {
  const node = resolve(compiler.schema, type);
  if (node.kind === "null") return `isExactly(${value}, null)`;
  if (node.kind === "literal") return `isExactly(${value}, ${literalSource(node.value)})`;
  return `write${compiler.nameOf(type, hint)}(out, ${value})`;
}

export function emitWriter(compiler: Compiler, { name, node }: Routine): string {
  const head = `function write${name}(out«: Writer», value«: any»)«: boolean»`;
  if (node.kind === "enum") return enumWriter(head, node, name);
  if (!isContainer(node)) return block(head, unionLines(compiler, node, name));
  const [check, ...lines] = containerLines(compiler, node, name);
  const body = compiler.countsDepth
    ? ["if (!descend(out)) return false;", ...lines, "out.depth--;"]
    : lines;
  const usesOut = compiler.countsDepth || lines.some((line) => /\(out[,)]/.test(line));
  return block(usesOut ? head : head.replace("(out", "(_out"), [
    check as string,
    ...body,
    "return true;",
  ]);
}

/** The first line checks the kind of container. */
function containerLines(compiler: Compiler, node: SchemaNode, name: string): string[] {
  if (node.kind === "array") return arrayLines(compiler, node, name);
  if (node.kind === "tuple") return tupleLines(compiler, node, name);
  const check = `if (!${compiler.variants.isPlainObject("value")}) return refuse("a plain object", value);`;
  if (node.kind === "map") return [check, ...mapLines(compiler, node, name)];
  return [check, ...objectLines(compiler, node as ObjectNode)];
}

function arrayLines(compiler: Compiler, { items }: ArrayNode, name: string): string[] {
  return [
    'if (!Array.isArray(value)) return refuse("an array", value);',
    "const count = value.length;",
    "putVarint(out, count);",
    block("for (let index = 0; index < count; index++)", [
      `if (!${writeCall(compiler, items, "value[index]", `${name} item`)}) return within(index);`,
      ...(takesNoBytes(compiler.schema, items) ? ["putByte(out, 0);"] : []),
    ]),
  ];
}

function tupleLines(compiler: Compiler, { items }: TupleNode, name: string): string[] {
  const { length } = items;
  return [
    `if (!Array.isArray(value) || value.length !== ${length}) return refuse("an array of ${length}", value);`,
    ...items.map((item, index) => {
      const call = writeCall(compiler, item, `value[${index}]`, `${name}${index}`);
      return `if (!${call}) return within(${index});`;
    }),
  ];
}

function mapLines(compiler: Compiler, { values }: MapNode, name: string): string[] {
  return [
    "const keys = Object.keys(value);",
    "putVarint(out, keys.length);",
    block("for (const key of keys)", [
      "writeString(out, key);",
      `if (!${writeCall(compiler, values, "value[key]", `${name} value`)}) return within(".*");`,
    ]),
  ];
}

type Local = FieldLayout & { local: string };

function objectLines(compiler: Compiler, node: ObjectNode): string[] {
  const layout = layOutObject(compiler.schema, node);
  const fields = layout.fields.map((field, index) => ({
    ...field,
    local: localName(field, index),
  }));
  const lastString = compiler.isFlatRoot(node)
    ? fields.findLast((field) => isString(compiler.schema, field))
    : undefined;
  const flags = fields.flatMap(flagTests);
  const flagLines = Array.from({ length: layout.flagBytes }, (_, byte) => {
    const bits = flags
      .slice(byte * 8, byte * 8 + 8)
      .map((test, bit) => `(${test} ? ${1 << bit} : 0)`);
    return `putByte(out, ${bits.join(bits.length > 2 ? " |\n  " : " | ")});`;
  });
  return [
    ...fields.map(({ name, local }) => `const ${local} = ${fieldSource("value", name)};`),
    ...flagLines,
    ...fields.map((field) => fieldLine(compiler, field, field === lastString)),
    ...extraKeyLines(fields),
  ];
}

/** No name in the runtime, and no keyword, starts with a dollar. */
export function localName({ name }: FieldLayout, index: number): string {
  return /^[A-Za-z_]\w*$/.test(name) ? `$${name}` : `$${index}`;
}

/** One test for each of the field's flags, in the order of their bits. */
function flagTests(field: Local): string[] {
  return [
    ...(field.presenceBit === undefined ? [] : [presenceTest(field)]),
    ...(field.valueBit === undefined ? [] : [`${field.local} === true`]),
  ];
}

function presenceTest({ local, zero }: Local): string {
  const isPrimitive = zero !== undefined && /^[0"]/.test(zero);
  return `${local} !== undefined${isPrimitive ? ` && !Object.is(${local}, ${zero})` : ""}`;
}

function fieldLine(compiler: Compiler, field: Local, isLastString: boolean): string {
  const { name, local, zero, presenceBit, valueBit } = field;
  const mayBeZero = zero !== undefined && presenceBit === undefined;
  const value = mayBeZero ? `${local} === undefined ? ${zero} : ${local}` : local;
  let call = `writeLastString(out, ${value})`;
  if (valueBit !== undefined) call = `isBool(${value})`;
  else if (!isLastString) call = writeCall(compiler, field.type, value, name);
  const guard = presenceBit === undefined ? "" : `${presenceTest(field)} && `;
  const step = formatPath([0, name]).slice("[0]".length);
  return `if (${guard}!${call}) return within(${literalSource(step)});`;
}

/** Counting the keys is enough to know that there is no other, so names are compared only then. */
function extraKeyLines(fields: Local[]): string[] {
  const optional = fields.filter((field) => field.optional);
  const names = list(
    "[",
    fields.map(({ name }) => literalSource(name)),
    "]",
  );
  return [
    `let extraKeys = ${optional.length - fields.length};`,
    "for (const _key in value) extraKeys++;",
    ...optional.map(({ local }) => `if (${local} !== undefined) extraKeys--;`),
    `if (extraKeys !== 0 && !hasOnly(value, ${names})) return false;`,
  ];
}

function unionLines(compiler: Compiler, node: SchemaNode, name: string): string[] {
  const variants = variantsOf(compiler.schema, node);
  const tests = compiler.variants.tests({ kind: "union", variants }, "value");
  const branches = variants.map((variant, index) =>
    block(`if (${tests[index]})`, [
      `putVarint(out, ${index});`,
      `return ${writeCall(compiler, variant, "value", variantHint(variant, name))};`,
    ]),
  );
  return [
    ...branches,
    `return refuse("a value of one of the ${variants.length} variants", value);`,
  ];
}

function enumWriter(head: string, { members, open }: EnumNode, name: string): string {
  const isCompared = members.length <= MAX_COMPARED_MEMBERS;
  const comparisons = members.map(
    (member, index) => `value === ${literalSource(member)} ? ${index} : `,
  );
  const table = `const indexes${name} = new Map«<unknown, number>»(members${name}.map((member, index) => [member, index]));\n\n`;
  const writer = block(head, [
    `const index = ${isCompared ? `${comparisons.join("")}undefined` : `indexes${name}.get(value)`};`,
    open
      ? `if (index === undefined) return writeOtherMember(out, value, ${members.length});`
      : 'if (index === undefined) return refuse("a member of the enum", value);',
    "putVarint(out, index);",
    "return true;",
  ]);
  const memberList = list("[", members.map(literalSource), "]");
  return `const members${name}«: string[]» = ${memberList};\n\n${isCompared ? "" : table}${writer}`;
}
