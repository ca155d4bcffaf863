import { expect, test } from "bun:test";
import { assert, property } from "fast-check";
import { findMisfit } from "../../../src/codec/schema/misfit.ts";
import { schemasWithValues } from "../../helpers/arbitraries.ts";

const STRING = { kind: "string" };
const UINT8 = { kind: "int", signed: false, bits: 8 };
const INT64 = { kind: "int", signed: true, bits: 64 };
const object = (fields) => ({
  kind: "object",
  fields: Object.entries(fields).map(([name, type]) => ({ name, type, optional: false })),
});
const union = (...variants) => ({ kind: "union", variants });
const tagged = (value, fields) => object({ type: { kind: "literal", value }, ...fields });
const EVENT = union(tagged("a", { x: UINT8 }), tagged("b", { y: UINT8 }));

test.each([
  [UINT8, 256, "(message) is out of range for uint8"],
  [UINT8, 1.5, "(message) is not an integer"],
  [UINT8, -0, "(message) is negative zero, which an integer cannot hold"],
  [INT64, 2n ** 63n, "(message) is out of range for int64"],
  [INT64, 5n, "(message) should be a number when it is a safe integer, and a BigInt otherwise"],
  [{ kind: "float32" }, 1e39, "(message) is out of range for float32"],
  [{ kind: "enum", members: ["a"], open: false }, "b", "(message) is not a member of the enum"],
  [{ kind: "tuple", items: [STRING] }, [], "(message) should have a length of 1"],
  [{ kind: "array", items: STRING }, ["", null], "[1] should be a string, but is null"],
  [object({ constructor: STRING }), {}, "constructor is missing"],
  [object({}), { "a b": 1 }, '["a b"] is not in the schema'],
  [
    object({ m: { kind: "map", values: UINT8 } }),
    { m: { id: -1 } },
    "m.* is out of range for uint8",
  ],
  [union({ kind: "null" }, STRING), [], "(message) should be null or a string, but is an array"],
  [EVENT, { type: "b" }, "y is missing"],
  [EVENT, { type: "c" }, "type is not one of the union's tags"],
])("misfit %# is named by path and cause", (root, value, expected) => {
  const { path, problem } = findMisfit({ root, definitions: {} }, value);
  expect(`${path} ${problem}`).toBe(expected);
});

test("a value made for a schema fits it", async () => {
  await assert(
    property(schemasWithValues, ({ schema, values }) => {
      for (const value of values) expect(findMisfit(schema, value)).toBeUndefined();
    }),
    { seed: 5, numRuns: 100 },
  );
});
