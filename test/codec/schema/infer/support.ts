import { expect } from "bun:test";
import { inferSchema } from "../../../../src/codec/schema/infer/index.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";

const SPELLINGS = {
  int: ({ signed, bits }) => `${signed ? "i" : "u"}${bits}`,
  float64: ({ decimal }) => (decimal ? "decimal" : "float64"),
  literal: ({ value }) => JSON.stringify(value),
  enum: ({ members, open }) => `${open ? "open" : "closed"}(${members})`,
  array: ({ items }) => `${spellNode(items)}[]`,
  tuple: ({ items }) => `[${items.map(spellNode)}]`,
  object: ({ fields }) =>
    `{${fields.map(({ name, optional, type }) => `${name}${optional ? "?" : ""}:${spellNode(type)}`)}}`,
  map: ({ values }) => `map<${spellNode(values)}>`,
  union: ({ variants }) => `(${variants.map(spellNode).join("|")})`,
  ref: ({ name }) => name,
};
const spellNode = (node) => SPELLINGS[node.kind]?.(node) ?? node.kind;

/** A schema on one line. */
export function spell({ root, definitions }) {
  const declared = Object.entries(definitions).map(([name, node]) => `${name}=${spellNode(node)}`);
  return [spellNode(root), ...declared].join(" ");
}

export function expectInferred(_, samples, expected) {
  const schema = inferSchema(samples);
  expect(spell(schema)).toBe(expected);
  expect(samples.filter((sample) => findMisfit(schema, sample))).toEqual([]);
}

export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const once = (...lines) => lines.map((line) => JSON.parse(line));
/** Each line of JSON, twenty times over. */
export const often = (...lines) => many(20, () => once(...lines)).flat();
/** A different string of letters for each number. */
export const word = (index) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
