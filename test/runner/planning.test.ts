import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { chooseAmounts } from "../../src/runner/budget.ts";
import { bottleneckOf } from "../../src/runner/figures.ts";
import { chooseFormats } from "../../src/runner/formats.ts";
import { meanBytesSent, timedSubset } from "../../src/runner/mix.ts";
import { countOf } from "../../src/runner/plan.ts";
import { timetable } from "../../src/runner/slices.ts";

const SHAPE = {
  scenario: "echo",
  paced: false,
  connections: 1,
  window: 1024,
  batch: 1,
  meanBytes: 100,
};
const EVEN = Array(1000).fill(100);
const amountsOf = (messages) => ({ messages, codecMessages: messages, latencyMessages: 1 });
const countsOf = (turns, phase) =>
  turns.filter((t) => t.phase === phase && !t.settling).map((t) => t.count);

test("100,000 messages are 25 slices of 4,000, and the floor takes a fifth", () => {
  const turns = timetable(amountsOf(100_000), SHAPE, EVEN);
  expect(countsOf(turns, "encode")).toEqual(Array(25).fill(4000));
  expect(countsOf(turns, "roundTrip")).toEqual(Array(25).fill(4000));
  expect(countsOf(turns, "floor")).toEqual(Array(5).fill(4000));
});

test("a paced run is one unbroken stretch", () => {
  const turns = timetable(amountsOf(100_000), { ...SHAPE, paced: true }, EVEN);
  expect(countsOf(turns, "paced")).toEqual([100_000]);
  expect(countsOf(turns, "roundTrip")).toEqual([]);
});

test("slices of an uneven capture are whole passes over it", () => {
  const mix = [40_000, ...Array(699).fill(100)];
  const counts = countsOf(timetable(amountsOf(70_000), SHAPE, mix), "encode");
  expect(counts.map((count) => count % 700)).toEqual(Array(25).fill(0));
});

test("slices add up to the count, and only the last has a short batch", async () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const property = fc.property(upTo(1e6), upTo(300), upTo(900), fc.boolean(), (...args) => {
    const [messages, batch, samples, uneven] = args;
    const sizes = Array(samples)
      .fill(100)
      .with(0, uneven ? 900 : 100);
    const turns = timetable(amountsOf(messages), { ...SHAPE, batch }, sizes);
    const counts = countsOf(turns, "roundTrip");
    expect(counts.reduce((a, b) => a + b)).toBe(messages);
    expect(counts.slice(0, -1).filter((count) => count % batch || count === 0)).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});

test("without a count, the messages fit the budget; a count is always honoured", () => {
  const pilots = [{ encode: 4e5, decode: 6e5 }];
  const limits = { runs: 5, budgetMs: 10_000 };
  expect(chooseAmounts(undefined, pilots, SHAPE, limits).messages).toBe(2000);
  expect(chooseAmounts(77_777, pilots, SHAPE, limits).messages).toBe(77_777);
  expect(chooseAmounts(undefined, [{ encode: 1 }], SHAPE, limits).messages).toBe(100_000);
  expect(chooseAmounts(undefined, [{}], SHAPE, { ...limits, rate: 100 }).messages).toBe(190);
});

test("a suite's count gives way to the budget in a browser or under socket compression", () => {
  const study = (name) => ({ messages: 5000, formats: chooseFormats([name], []) });
  const on = (kind, messages) => ({ runtimes: [{ kind }], messages });
  expect(countOf(study("json+gzip"), on("node"))).toBe(5000);
  expect(countOf(study("json+ws-deflate"), on("node"))).toBeUndefined();
  expect(countOf(study("json"), on("chromium"))).toBeUndefined();
  expect(countOf(study("json"), on("chromium", 7))).toBe(7);
});

test("a subset keeps the order and the mix, also of kinds that alternate", () => {
  const sizes = Array.from({ length: 1000 }, (_, at) => (at % 10 === 0 ? 5000 : 50));
  const subset = timedSubset(sizes, 100);
  expect(subset.filter((at) => sizes[at] === 5000)).toHaveLength(10);
  expect(subset).toEqual([...new Set(subset)].sort((a, b) => a - b));
  expect(timedSubset(sizes, 1000)).toBeUndefined();
});

test("a capture is timed whole when a subset would miss its one huge message", () => {
  const sizes = [1_400_000, ...Array(29_999).fill(36)];
  expect(timedSubset(sizes, 100_000)).toBeUndefined();
  expect(timedSubset(sizes.with(0, 36), 100_000)).toHaveLength(10_000);
});

test("a part of a pass is taken from where the mix is typical", () => {
  const sizes = [...Array(10).fill(10_000), ...Array(990).fill(100)];
  const turns = timetable(amountsOf(1300), SHAPE, sizes);
  const load = turns.filter(({ phase }) => phase === "roundTrip");
  expect(meanBytesSent(sizes, load)).toBe(199);
});

test.each([
  ["client", { client: 95, server: 30 }, false],
  ["server", { client: 50, server: 99 }, false],
  ["both", { client: 90, server: 95 }, false],
  ["neither", { client: 10, server: 5 }, true],
  ["server", { client: 20 }, false],
  ["client", { server: 20 }, false],
])("the bottleneck is %s at %j", (end, cpuNs, paced) => {
  expect(bottleneckOf(cpuNs, 100, paced)).toBe(end);
});

test("JSON comes first, a plug-in shadows its namesake, and stages keep their order", () => {
  const plugins = [
    { name: "cbor", path: "/a.ts" },
    { name: "mine", path: "/b.ts" },
  ];
  const chosen = chooseFormats(["cbor+zod+gzip+ws-deflate", "json"], plugins);
  expect(chosen.map(({ name }) => name)).toEqual(["json", "cbor+zod+gzip+ws-deflate", "mine"]);
  expect(chosen[1].spec).toEqual({
    base: "cbor",
    stages: ["zod", "gzip"],
    compression: "takeover",
    pluginPath: "/a.ts",
  });
});
