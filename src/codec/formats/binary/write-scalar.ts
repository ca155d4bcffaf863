import { literalSource } from "../../codegen/source-text.ts";
import { type EnumNode, intRange, type SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./body.ts";
import { type Place, refuseIf } from "./place.ts";

/** Up to here, comparing a string with each member is quicker than a Map. */
const MAX_COMPARED_MEMBERS = 4;

export function checkType(type: string, place: Place): string {
  const { value } = place;
  return refuseIf(`typeof ${value} !== "${type}"`, `refuse("a ${type}", ${value})`, place);
}

export function checkConstant(constant: string, place: Place): string {
  const { value } = place;
  const isWrong = constant === "0" ? `!Object.is(${value}, 0)` : `${value} !== ${constant}`;
  return refuseIf(isWrong, `notConstant(${value}, ${constant})`, place);
}

/** The inline form of a string, a 32-bit integer or a float64. */
export function writeScalar(node: SchemaNode, place: Place): string[] {
  const { value } = place;
  if (node.kind === "int") {
    const { min, max } = intRange(node);
    const wrapped = `(${value} ${node.signed ? "|" : ">>>"} 0)`;
    const isWrong = `typeof ${value} !== "number" || ${wrapped} !== ${value} || isMinusZero(${value})`;
    return [
      refuseIf(isWrong, `notInRange(${value}, ${min}, ${max})`, place),
      `at = putVarint(bytes, at, ${node.signed ? `(${value} << 1) ^ (${value} >> 31)` : value});`,
    ];
  }
  if (node.kind === "float64") {
    const put = `if ((at += 8) <= bytes.length) slab.view.setFloat64(at - 8, ${value}, true);`;
    return [checkType("number", place), put];
  }
  const putLength = `at = putVarint(bytes, at, ${value}.length);`;
  return [checkType("string", place), putLength, `addText(out, ${value});`];
}

export function writeEnum(body: Body, { members, open }: EnumNode, place: Place): string[] {
  const { value, hint } = place;
  const index = body.local("index");
  const count = members.length;
  const lookUp =
    count <= MAX_COMPARED_MEMBERS
      ? members.map((member, at) => `${value} === ${literalSource(member)} ? ${at} : `).join("")
      : `${body.compiler.indexesOf(members, hint)}.get(${value}) ?? `;
  const isOther = `${index} === ${count}`;
  return [
    `const ${index}: number = ${lookUp}${count};`,
    count < 128 ? `bytes[at++] = ${index};` : `at = putVarint(bytes, at, ${index});`,
    open
      ? refuseIf(`${isOther} && (at = writeString(out, at, ${value})) < 0`, "MISFIT", place)
      : refuseIf(isOther, `notMember(${value})`, place),
  ];
}
