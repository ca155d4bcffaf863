import { describe, expect, test } from "bun:test";
import { SchemaBuilder } from "../../../../src/codec/schema/infer/builder.ts";
import { infer, inferSchema } from "../../../../src/codec/schema/infer/index.ts";
import { Place } from "../../../../src/codec/schema/infer/place.ts";
import { describeWarning } from "../../../../src/codec/schema/infer/warnings.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";
import { many, spell, word } from "./support.ts";

allowSlowTests();

describe("300 kinds are a union", () => {
  test.each([
    ["of objects", (kind) => ({ type: `kind_${kind}`, [`field${kind}`]: 1 })],
    ["of objects with few shapes", (kind) => ({ type: `kind_${kind}`, [`field${kind % 2}`]: 1 })],
    ["of events", (kind) => [`kind_${kind}`, { [`field${kind}`]: 1 }]],
    ["by number", (kind) => ({ op: kind * 1000, [`field${kind}`]: 1 })],
  ])("%s", (_, make) => {
    expect(inferSchema(many(300, make)).root.variants).toHaveLength(300);
  });
});

describe("a limit that changes the schema is a warning", () => {
  const fields = (count, make) =>
    Object.fromEntries(many(count, (at) => [`${word(at)}Value`, make(at)]));

  test.each([
    ["too-many-tags", "type", many(1030, (at) => ({ type: `k${at}`, [`f${at}`]: 1 }))],
    ["too-many-members", "kind", many(2060, (at) => ({ kind: word(at % 1030) }))],
    ["too-many-fields", "d", [{ d: fields(1030, (at) => (at % 2 ? 1 : [1])) }]],
    [
      "too-many-nodes",
      "[1][1]",
      [many(30, (at) => (at ? [1, ...many(39, () => [1, ...many(9, String)])] : 1))],
    ],
  ])("%s", (type, path, samples) => {
    const { schema, warnings } = new SchemaBuilder(samples, Place.start(samples, {})).finish();
    expect(warnings).toEqual([{ type, path }]);
    expect(describeWarning(warnings[0])).toMatch(/limit of 1(,024|0,000)/);
    expect(samples.filter((sample) => findMisfit(schema, sample))).toEqual([]);
  });
});

describe("a capture too large to examine whole", () => {
  const common = (at) => ({ type: "tick", note: null, levels: many(100, () => at) });
  const samples = many(4000, common);

  test("still has its rare kinds and types", async () => {
    const rare = samples.with(5, { type: "halt" }).with(6, { ...common(-1), note: "late" });
    expect(spell((await infer(rare)).schema)).toBe(
      '({type:"tick",note:(null|string),levels:i32[]}|{type:"halt"})',
    );
  });

  test("has the type of one odd item in a huge message", async () => {
    const { schema } = await infer([{ levels: many(210_000, () => 1).with(123_456, 0.5) }]);
    expect(spell(schema)).toBe("{levels:decimal[]}");
  });

  test("stops when its signal aborts", async () => {
    const stop = new AbortController();
    const inference = infer(samples, { signal: stop.signal });
    setImmediate(() => stop.abort(new Error("stopped")));
    await expect(inference).rejects.toThrow("stopped");
  });
});

describe("the holdout", () => {
  const turns = many(249, (n) => ({ type: "turn", n }));

  test("names the field that did not fit", async () => {
    const { holdout } = await infer([...turns, { type: "end" }]);
    expect(holdout).toEqual({
      tested: 50,
      fitted: 49,
      misfit: { path: "n", problem: "is missing" },
    });
  });

  test("never names a key that is data", async () => {
    const samples = [
      ...many(9, () => ({ seen: { a: 1 } })),
      { seen: { a: 1, "ann@example.org": 1 } },
    ];
    expect((await infer(samples)).holdout.misfit).toEqual({
      path: "seen",
      problem: "holds something new",
    });
  });
});
