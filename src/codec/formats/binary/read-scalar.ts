import type { EnumNode, SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./body.ts";

/** Statements that move `at` past a value, and an expression for it that may be used later. */
export interface Read {
  lines: string[];
  value: string;
}

/** A called function finds the position in `input.at`, and leaves the new one there. */
const [SAVE_AT, LOAD_AT] = ["input.at = at;", "at = input.at;"];

export function readByCall(value: string, call: string): Read {
  return { lines: [SAVE_AT, `const ${value} = ${call};`, LOAD_AT], value };
}

/** Between one call and the next, the position can stay where it is. */
export function withoutReloads(lines: string[]): string[] {
  const isReload = (index: number) => lines[index] === LOAD_AT && lines[index + 1] === SAVE_AT;
  return lines.filter((_, index) => !isReload(index) && !isReload(index - 1));
}

/** The usual varint of one byte needs no call. */
export function readVarint(value: string, reader: "readSize" | "readVarint"): Read {
  const long = `input.at = at - 1; ${value} = ${reader}(input); ${LOAD_AT}`;
  return { lines: [`let ${value} = bytes[at++]!;`, `if (!(${value} < 128)) { ${long} }`], value };
}

/** The inline form of a string, a 32-bit integer or a float64. */
export function readScalar(body: Body, node: SchemaNode, hint: string): Read {
  const value = body.local(hint);
  if (node.kind === "int") {
    const integer = node.signed ? `(${value} >>> 1) ^ (0 - (${value} & 1))` : `${value} >>> 0`;
    return { ...readVarint(value, "readVarint"), value: integer };
  }
  if (node.kind === "float64") {
    const float = "(at += 8) <= input.end ? view.getFloat64(at - 8, true) : 0";
    return { lines: [`const ${value} = ${float};`], value };
  }
  const size = readVarint(body.local("size"), "readSize");
  return { lines: [...size.lines, `const ${value} = takeText(input, ${size.value});`], value };
}

export function readEnum(body: Body, { members, open }: EnumNode, hint: string): Read {
  const { lines, value: index } = readVarint(body.local("index"), "readSize");
  const value = body.local(hint);
  const other = `${SAVE_AT} ${value} = readString(input); ${LOAD_AT}`;
  const choice = [
    `if (${index} < ${members.length}) ${value} = ${body.compiler.listOf(members, hint)}[${index}];`,
    ...(open ? [`else if (${index} === ${members.length}) { ${other} }`] : []),
    'else throw corrupt("an unknown member of an enum");',
  ];
  return { lines: [...lines, `let ${value}: unknown;`, ...choice], value };
}
