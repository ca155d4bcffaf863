import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { chooseCounts } from "../../../src/measure/plan/budget.ts";
import { chooseFormats } from "../../../src/measure/plan/formats.ts";
import { meanBytesSent, timedSubset } from "../../../src/measure/plan/mix.ts";
import { phasesOf, planSlices } from "../../../src/measure/plan/slices.ts";
import { planWorkload } from "../../../src/measure/plan/workloads.ts";
import { bottleneckOf } from "../../../src/measure/runner/figures.ts";
import { echo } from "../../../src/measure/scenarios/echo.ts";

const LOAD = {
  scenario: echo,
  phases: phasesOf(echo, {}),
  connections: 1,
  window: 1024,
  batch: 1,
  meanBytes: 100,
};
const EVEN = Array(1000).fill(100);
const sending = (messages) => ({
  messages,
  codecMessages: messages,
  serverMessages: 1,
  latencyMessages: 1,
});
const countsOf = (slices, phase) => slices.filter((t) => t.phase === phase).map((t) => t.count);

test("100,000 messages are 50 slices for the codec and 25 for the socket, 3 with a floor", () => {
  const slices = planSlices(sending(100_000), LOAD, EVEN);
  expect(countsOf(slices, "encode")).toEqual(Array(50).fill(2000));
  expect(countsOf(slices, "roundTrip")).toEqual(Array(25).fill(4000));
  expect(countsOf(slices, "floor")).toEqual(Array(3).fill(4000));
});

test("a run of one slice gives only a part of it to the floor", () => {
  const socket = planSlices(sending(3000), LOAD, EVEN).filter(({ phase }) =>
    /roundTrip|floor/.test(phase),
  );
  expect(socket.map(({ phase, count }) => [phase, count])).toEqual([
    ["roundTrip", 3000],
    ["floor", 1024],
  ]);
});

test("a paced run is one unbroken slice", () => {
  const slices = planSlices(
    sending(100_000),
    { ...LOAD, phases: phasesOf(echo, { rate: 1 }) },
    EVEN,
  );
  expect(countsOf(slices, "paced")).toEqual([100_000]);
  expect(countsOf(slices, "roundTrip")).toEqual([]);
});

test("slices of an uneven capture are whole passes over it", () => {
  const mix = [40_000, ...Array(699).fill(100)];
  const counts = countsOf(planSlices(sending(70_000), LOAD, mix), "encode");
  expect(counts.map((count) => count % 700)).toEqual(Array(50).fill(0));
});

test("slices add up to the count, and only the last has a short batch", async () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const property = fc.property(upTo(1e6), upTo(300), upTo(900), fc.boolean(), (...args) => {
    const [messages, batch, samples, uneven] = args;
    const sizes = Array(samples)
      .fill(100)
      .with(0, uneven ? 900 : 100);
    const slices = planSlices(sending(messages), { ...LOAD, batch }, sizes);
    const counts = countsOf(slices, "roundTrip");
    expect(counts.reduce((a, b) => a + b)).toBe(messages);
    expect(counts.slice(0, -1).filter((count) => count % batch || count === 0)).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});

test("without a count, the messages fit the budget; a count is always honoured", () => {
  const pilots = [{ encode: 4e5, decode: 6e5 }];
  const limits = { runs: 5, budgetMs: 10_000 };
  expect(chooseCounts(undefined, pilots, LOAD, limits).messages).toBe(2000);
  expect(chooseCounts(77_777, pilots, LOAD, limits).messages).toBe(77_777);
  expect(chooseCounts(undefined, [{ encode: 1 }], LOAD, limits).messages).toBe(100_000);
  expect(chooseCounts(undefined, [{}], LOAD, { ...limits, rate: 100 }).messages).toBe(190);
});

test("more runs do not shorten the codec's phases", () => {
  const countAt = (runs) =>
    chooseCounts(5000, [{ encode: 20_000 }], LOAD, { runs, budgetMs: 16_000 }).codecMessages;
  expect([countAt(5), countAt(40)]).toEqual([40_000, 40_000]);
});

test("a quick run times fewer latencies, and its codec for as long as any run", () => {
  const countsIf = (quick) =>
    chooseCounts(20_000, [{ encode: 100 }], LOAD, { runs: 1, budgetMs: 3000, quick });
  expect(countsIf(false)).toMatchObject({ codecMessages: 100_000, latencyMessages: 600 });
  expect(countsIf(true)).toMatchObject({ codecMessages: 100_000, latencyMessages: 200 });
});

test("a suite's count gives way to the budget in a browser or under socket compression", () => {
  const countOf = (format, kind, messages) =>
    planWorkload({ name: "logs-0" }, [], { format: [format], runtimes: [{ kind }], messages })
      .messages;
  expect(countOf("json+gzip", "node")).toBe(5000);
  expect(countOf("json+ws-deflate", "node")).toBeUndefined();
  expect(countOf("json", "chromium")).toBeUndefined();
  expect(countOf("json", "chromium", 7)).toBe(7);
});

test("a capture's default formats include today's with one setting changed", () => {
  const workload = {
    name: "feed",
    capture: { capturedFormat: "cbor+ws-deflate-stateless", timeline: {} },
  };
  const names = planWorkload(workload, [], { runtimes: [] }).formats.map(({ name }) => name);
  expect(names.slice(-3)).toEqual(["cbor", "cbor+ws-deflate", "cbor+ws-deflate-stateless"]);
});

test("socket compression takes the place of today's gzip, and does not join it", () => {
  const workload = { name: "feed", capture: { capturedFormat: "cbor+gzip", timeline: {} } };
  const names = planWorkload(workload, [], { runtimes: [] }).formats.map(({ name }) => name);
  expect(names.slice(-3)).toEqual(["cbor", "cbor+ws-deflate", "cbor+gzip"]);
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
  const slices = planSlices(sending(1300), LOAD, sizes);
  const load = slices.filter(({ phase }) => phase === "roundTrip");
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
