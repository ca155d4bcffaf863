import { block, guarded } from "../../codegen/printer.ts";
import { literalSource } from "../../codegen/source-text.ts";
import { type EnumNode, type IntNode, intRange, type SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./compiler.ts";
import { membersTable } from "./read-scalar.ts";

/** Up to here, comparing a string with each member is quicker than a Map. */
const MAX_COMPARED_MEMBERS = 4;

/** A value that is about to be written. */
export interface Place {
  /** A variable. */
  value: string;
  /** For the names of variables and functions. */
  hint: string;
  /** The source of each step from the function's root: a string such as `".id"`, or an index. */
  path: string[];
}

export function refuse(expected: string, { value, path }: Place): string {
  return `return refuse(${[literalSource(expected), value, ...path].join(", ")});`;
}

export function refuseIf(isWrong: string, expected: string, place: Place): string {
  return guarded(isWrong, refuse(expected, place));
}

/** For a function that checks the value itself, and gives the new position or MISFIT. */
export function checkedCall(call: string, { path }: Place): string {
  const failure = path.length > 0 ? `within(${path.join(", ")})` : "MISFIT";
  return guarded(`(at = ${call}) === MISFIT`, `return ${failure};`);
}

export const putVarint = (value: string | number) =>
  typeof value === "number" && value < 128
    ? `bytes[at++] = ${value};`
    : `at = putVarint(bytes, at, ${value});`;

export const checkType = (type: string, place: Place) =>
  refuseIf(`typeof ${place.value} !== "${type}"`, `a ${type}`, place);

export const appendText = ({ value }: Place) => `addText(out, ${value});`;

/** Undefined for a container or a union. */
export function writeScalar(body: Body, node: SchemaNode, place: Place): string[] | undefined {
  const { value } = place;
  switch (node.kind) {
    case "null":
      return [refuseIf(`${value} !== null`, "null", place)];
    case "literal": {
      const constant = literalSource(node.value);
      const isWrong = node.value === 0 ? `!Object.is(${value}, 0)` : `${value} !== ${constant}`;
      return [refuseIf(isWrong, "the constant in the schema", place)];
    }
    case "bool":
      return [checkType("boolean", place), `bytes[at++] = ${value} ? 1 : 0;`];
    case "int":
      return writeInteger(node, place);
    case "float32":
      return [
        refuseIf(`!isFloat32(${value})`, "a number in the range of a float32", place),
        `if ((at += 4) <= bytes.length) slab.view.setFloat32(at - 4, ${value}, true);`,
      ];
    case "float64":
      return [
        checkType("number", place),
        node.decimal
          ? `at = putDecimal(bytes, at, ${value});`
          : `if ((at += 8) <= bytes.length) slab.view.setFloat64(at - 8, ${value}, true);`,
      ];
    case "string":
      return writeString(place);
    case "bytes":
      return [
        refuseIf(`!(${value} instanceof Uint8Array)`, "a Uint8Array", place),
        `at = putBytes(bytes, putVarint(bytes, at, ${value}.length), ${value});`,
      ];
    case "enum":
      return writeEnum(body, node, place);
    case "any":
      return [
        checkedCall(`writeAny(out, at, ${value}, ${body.depthAt(place.path.length)})`, place),
      ];
    default:
      return undefined;
  }
}

function writeString(place: Place): string[] {
  return [checkType("string", place), putVarint(`${place.value}.length`), appendText(place)];
}

function writeInteger(node: IntNode, place: Place): string[] {
  const { value } = place;
  const { signed, bits } = node;
  if (bits === 64) {
    return [checkedCall(`write${signed ? "Int" : "Uint"}64(bytes, at, ${value})`, place)];
  }
  const { min, max } = intRange(node);
  const wrapped = signed
    ? `${value} ${bits === 32 ? "| 0" : `<< ${32 - bits} >> ${32 - bits}`}`
    : `${value} ${bits === 32 ? ">>> 0" : `& ${max}`}`;
  const isWrong = `typeof ${value} !== "number" || (${wrapped}) !== ${value} || isMinusZero(${value})`;
  const varint = signed ? `(${value} << 1) ^ (${value} >> 31)` : value;
  return [
    refuseIf(isWrong, `an integer from ${min} to ${max}`, place),
    bits === 8 ? `bytes[at++] = ${value};` : putVarint(varint),
  ];
}

function writeEnum(body: Body, node: EnumNode, place: Place): string[] {
  const { value, hint } = place;
  const count = node.members.length;
  const index = body.local(`${hint}Index`);
  const compare = (member: string, at: number) =>
    `${value} === ${literalSource(member)} ? ${at} : `;
  const table = () => `indexesOf(${membersTable(body, node, hint)})`;
  const lookUp =
    count <= MAX_COMPARED_MEMBERS
      ? `${node.members.map(compare).join("")}${count}`
      : `${body.compiler.table("INDEXES", hint, table())}.get(${value}) ?? ${count}`;
  const isOther = `${index} === ${count}`;
  return [
    `const ${index}: number = ${lookUp};`,
    count < 128 ? `bytes[at++] = ${index};` : putVarint(index),
    node.open
      ? block(`if (${isOther})`, writeString(place))
      : refuseIf(isOther, "a member of the enum", place),
  ];
}
