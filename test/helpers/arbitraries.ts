import * as fc from "fast-check";
import { intRange, resolve } from "../../src/codec/schema/tree.ts";

const NAMES = [
  "a",
  "b",
  "c",
  "type",
  "",
  "a-b",
  "1",
  "größe",
  "__proto__",
  "constructor",
  '*/"\u2028',
];
const WORDS = ["buy", "sell", "", "__proto__", "é"];
const SELF = { kind: "ref", name: "Self" };

const scalarNodes = fc.oneof(
  fc
    .constantFrom("null", "bool", "float32", "float64", "string", "bytes", "any")
    .map((kind) => ({ kind })),
  fc.constantFrom({ kind: "string" }, { kind: "float64", decimal: true }),
  fc.record({
    kind: fc.constant("int"),
    signed: fc.boolean(),
    bits: fc.constantFrom(8, 16, 32, 64),
  }),
  fc.oneof(
    fc.constantFrom(...WORDS, 0, 7, 1.5, true, false).map((value) => ({ kind: "literal", value })),
    fc
      .tuple(fc.subarray(WORDS, { minLength: 1 }), fc.boolean())
      .map(([members, open]) => ({ kind: "enum", members, open })),
  ),
);

function nodes(depth, leaves) {
  if (depth === 0) return leaves;
  const child = nodes(depth - 1, leaves);
  const field = fc.record({ name: fc.constantFrom(...NAMES), type: child, optional: fc.boolean() });
  const fields = fc.uniqueArray(field, { selector: ({ name }) => name, maxLength: 5 });
  return fc.oneof(
    { weight: 2, arbitrary: leaves },
    { weight: 3, arbitrary: fields.map((fields) => ({ kind: "object", fields })) },
    child.map((items) => ({ kind: "array", items })),
    child.map((values) => ({ kind: "map", values })),
    fc.array(child, { maxLength: 3 }).map((items) => ({ kind: "tuple", items })),
    {
      weight: 2,
      arbitrary: fc
        .array(child, { minLength: 2, maxLength: 4 })
        .map((variants) => ({ kind: "union", variants })),
    },
  );
}

// A reference sits only in an array, so that every schema has values of finite size.
const recursiveNodes = nodes(2, fc.oneof(scalarNodes, fc.constant({ kind: "array", items: SELF })));

/** Schemas with every kind of node, awkward keys, overlapping variants and recursion. */
export const schemas = fc.oneof(
  { weight: 4, arbitrary: nodes(3, scalarNodes).map((root) => ({ root, definitions: {} })) },
  recursiveNodes.map((Self) => ({ root: SELF, definitions: { Self } })),
);

const tagNodes = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .constantFrom(..."abcdefghijkl", 0, 7, true)
      .map((value) => ({ kind: "literal", value })),
  },
  scalarNodes,
);
const fieldsOf = (type) =>
  fc.uniqueArray(fc.record({ name: fc.constantFrom(...NAMES), type, optional: fc.boolean() }), {
    selector: ({ name }) => name,
  });
const kinds = fc.oneof(
  fc.tuple(tagNodes, scalarNodes).map((items) => ({ kind: "tuple", items })),
  nodes(1, scalarNodes),
  {
    weight: 4,
    arbitrary: fc.tuple(tagNodes, fieldsOf(scalarNodes)).map(([type, fields]) => ({
      kind: "object",
      fields: [{ name: "kind", type, optional: false }, ...fields],
    })),
  },
);

/** Unions of many kinds, whose tags may repeat, be missing, or overlap with another variant. */
export const taggedSchemas = fc
  .array(kinds, { minLength: 2, maxLength: 30, size: "max" })
  .map((variants) => ({ root: { kind: "union", variants }, definitions: {} }));

const strings = fc.oneof(
  fc.string(),
  fc.string({ unit: "binary", maxLength: 40 }),
  fc.string({ minLength: 30, maxLength: 200, size: "max" }),
  fc.constantFrom(...WORDS, "\ufeffa", "\ufffd", "\0"),
);
const decimals = fc
  .tuple(fc.integer(), fc.integer({ min: 0, max: 9 }))
  .map(([digits, places]) => digits / 10 ** places);
const plainInteger = (integer) =>
  Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
const keyed = (values, maxLength) =>
  fc
    .array(fc.tuple(fc.oneof(fc.constantFrom(...NAMES), strings), values), { maxLength })
    .map(Object.fromEntries);

function anyValues(depth) {
  const scalars = fc.oneof(
    fc.constantFrom(null, true, false),
    fc.integer(),
    fc.double(),
    strings,
    fc.uint8Array(),
    fc.bigInt(-(2n ** 70n), 2n ** 70n).map(plainInteger),
  );
  if (depth === 0) return scalars;
  const inner = anyValues(depth - 1);
  return fc.oneof(scalars, fc.array(inner, { maxLength: 3 }), keyed(inner, 3));
}
const ANY_VALUES = anyValues(2);

/** Plain values that fit `node`. Floats are exact in their type, and strings are well formed. */
export function valuesOf(schema, node = schema.root, refsLeft = 3) {
  const of = (child) => valuesOf(schema, child, refsLeft);
  switch (node.kind) {
    case "null":
      return fc.constant(null);
    case "bool":
      return fc.boolean();
    case "int":
      return fc.bigInt(intRange(node)).map(plainInteger);
    case "float32":
      return fc.float();
    case "float64":
      return fc.oneof(fc.double(), decimals);
    case "string":
      return strings;
    case "bytes":
      return fc.uint8Array();
    case "literal":
      return fc.constant(node.value);
    case "enum":
      return fc.oneof(fc.constantFrom(...node.members), ...(node.open ? [strings] : []));
    case "array":
      if (node.items.kind === "ref" && refsLeft === 0) return fc.constant([]);
      return fc.array(of(node.items), { maxLength: 3 });
    case "tuple":
      return fc.tuple(...node.items.map(of));
    case "map":
      return keyed(of(node.values), 3);
    case "object": {
      const entries = node.fields.map(({ name, type, optional }) => {
        const entry = of(type).map((value) => [[name, value]]);
        return optional ? fc.oneof(entry, fc.constant([])) : entry;
      });
      return fc.tuple(...entries).map((present) => Object.fromEntries(present.flat()));
    }
    case "union":
      return fc.oneof(...node.variants.map(of));
    case "ref":
      return valuesOf(schema, resolve(schema, node), refsLeft - 1);
    case "any":
      return ANY_VALUES;
  }
}

/** `{ schema, values }`. A value drawn for a float64 variant may round in an earlier float32 one. */
export const withValues = (schemas, maxLength = 4) =>
  schemas.chain((schema) =>
    fc.array(valuesOf(schema), { minLength: 1, maxLength }).map((values) => ({ schema, values })),
  );

export const schemasWithValues = withValues(schemas);
