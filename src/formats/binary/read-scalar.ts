import { block, list } from "../../codegen/printer.ts";
import { literalSource } from "../../codegen/source-text.ts";
import type { EnumNode, IntNode, SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./compiler.ts";

/** Statements that move `at` past a value, and an expression for it that may be used later. */
export interface Read {
  lines: string[];
  value: string;
}

export function readInto(local: string, expression: string, before: string[] = []): Read {
  return { lines: [...before, `const ${local} = ${expression};`], value: local };
}

/** For a function that leaves the new position in `input.at`. */
export function readByCall(local: string, call: string): Read {
  return { lines: [`const ${local} = ${call};`, "at = input.at;"], value: local };
}

/** A varint of 32 bits comes out negative. A length of that size is refused by `toSize`. */
export function readVarint(local: string, finish: "toSize" | "" = ""): Read {
  const rest = "readVarint(input, at - 1)";
  return {
    lines: [
      `let ${local} = bytes[at++]!;`,
      `if (${local} > 127) { ${local} = ${finish ? `${finish}(${rest})` : rest}; at = input.at; }`,
    ],
    value: local,
  };
}

export function membersTable(body: Body, { members }: EnumNode, hint: string): string {
  return body.compiler.table(
    "MEMBERS",
    hint,
    `${list("[", members.map(literalSource), "]")} as string[]`,
  );
}

/** Undefined for a container or a union. */
export function readScalar(
  body: Body,
  node: SchemaNode,
  hint: string,
  nesting: number,
): Read | undefined {
  const local = () => body.local(hint);
  switch (node.kind) {
    case "null":
      return { lines: [], value: "null" };
    case "literal":
      return { lines: [], value: literalSource(node.value) };
    case "bool":
      return readInto(local(), "toBool(bytes[at++]!)");
    case "int":
      return readInteger(node, local());
    case "float32":
      return readFloat(32, local());
    case "float64":
      return node.decimal ? readByCall(local(), "readDecimal(input, at)") : readFloat(64, local());
    case "string":
      return readString(body, hint);
    case "bytes":
      return readByCall(local(), "readBytes(input, at)");
    case "enum":
      return readEnum(body, node, hint);
    case "any":
      return readByCall(local(), `readAny(input, at, ${body.depthAt(nesting)})`);
    default:
      return undefined;
  }
}

export function readString(body: Body, hint: string): Read {
  const length = readVarint(body.local(`${hint}Length`), "toSize");
  return readInto(body.local(hint), `takeText(input, ${length.value})`, length.lines);
}

function readFloat(bits: 32 | 64, local: string): Read {
  const read = `(at += ${bits / 8}) <= input.end ? view.getFloat${bits}(at - ${bits / 8}, true) : 0`;
  return readInto(local, read);
}

function readInteger({ signed, bits }: IntNode, local: string): Read {
  if (bits === 64) return readByCall(local, `read${signed ? "Int" : "Uint"}64(input, at)`);
  if (bits === 8) return readInto(local, `bytes[at++]!${signed ? " << 24 >> 24" : ""}`);
  const { lines } = readVarint(local);
  const rangeCheck = `if (${local} >>> 16 !== 0) throw corrupt("a number out of range");`;
  return {
    lines: bits === 16 ? [...lines, rangeCheck] : lines,
    value: signed ? `(${local} >>> 1) ^ (0 - (${local} & 1))` : `${local} >>> 0`,
  };
}

function readEnum(body: Body, node: EnumNode, hint: string): Read {
  const { lines, value: index } = readVarint(body.local(`${hint}Index`), "toSize");
  const count = node.members.length;
  const local = body.local(hint);
  const branches = [
    `if (${index} < ${count}) { ${local} = ${membersTable(body, node, hint)}[${index}]; }`,
  ];
  if (node.open) {
    const other = readString(body, `${hint}Other`);
    branches.push(
      block(`if (${index} === ${count})`, [...other.lines, `${local} = ${other.value};`]),
    );
  }
  const choice = [...branches, 'throw corrupt("an unknown member of an enum");'].join(" else ");
  return { lines: [...lines, `let ${local}: unknown;`, choice], value: local };
}
