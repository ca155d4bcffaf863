import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { evaluate } from "../../../src/codec/codegen/javascript.ts";
import { link } from "../../../src/codec/codegen/linker.ts";
import { findMisfit } from "../../../src/codec/schema/misfit.ts";
import { variantTester } from "../../../src/codec/schema/variant-test.ts";
import { schemas, valuesOf } from "../../helpers/arbitraries.ts";
import {
  array,
  literal,
  object,
  schemaOf,
  string,
  uint,
  union,
} from "../formats/binary/schemas.ts";

function compile(schema) {
  const variants = variantTester(schema);
  const tests = variants.tests(schema.root, "value");
  const pick = `export const pick = (value) => [${tests}].indexOf(true);`;
  const source = [...link(pick, variants.helpers()), pick].join("\n");
  return { source, ...evaluate(source) };
}

test("the first test to pass is that of the first variant that the value fits", async () => {
  const unions = fc
    .array(
      schemas.filter(({ root }) => root.kind !== "ref"),
      { minLength: 2, maxLength: 5 },
    )
    .map((drawn) => schemaOf(union(...drawn.map(({ root }) => root))));
  const cases = unions.chain((schema) =>
    fc.tuple(fc.constant(schema), fc.array(valuesOf(schema), { minLength: 6 })),
  );
  const property = fc.property(cases, ([schema, values]) => {
    const firstFit = (value) =>
      schema.root.variants.findIndex((root) => !findMisfit(schemaOf(root), value));
    expect(values.map(compile(schema).pick)).toEqual(values.map(firstFit));
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 100) });
});

test("a tag or a key decides without a look at the rest", () => {
  const rows = array(string);
  const kinds = union(
    object({ type: literal("a"), rows }),
    object({ type: literal("b"), rows }),
    object({ rows }),
  );
  const { source, pick } = compile(schemaOf(kinds));
  expect(source).not.toContain("every");
  expect([{ type: "b", rows: [] }, { rows: [] }, "neither"].map(pick)).toEqual([1, 2, -1]);
});

test("variants that overlap are told apart by their contents", () => {
  const { pick } = compile(schemaOf(union(array(uint(8)), array(uint(32)))));
  expect([[], [1, 255], [1, 256]].map(pick)).toEqual([0, 0, 1]);
});
