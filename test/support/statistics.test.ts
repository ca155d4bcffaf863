import { expect, test } from "bun:test";
import {
  meanLatencyNs,
  pooledPercentilesUs,
  saveLatencies,
} from "../../src/measure/stats/latency.ts";
import { LatencyLog } from "../../src/measure/worker/client/latency-log.ts";
import { geometricInterval, judgeRatio, median, tCritical } from "../../src/support/statistics.ts";

test.each([
  [1, 12.706],
  [2, 4.303],
  [4, 2.776],
  [9, 2.262],
  [30, 2.042],
])("Student's t for %d degrees of freedom is %d", (degrees, value) => {
  expect(tCritical(degrees)).toBeCloseTo(value, 3);
});

test("the interval of the logarithms 1 to 5 is 3 ± 1.963", () => {
  const { value, low, high } = geometricInterval([1, 2, 3, 4, 5].map(Math.exp));
  expect([value, low, high].map((bound) => Math.log(bound).toFixed(3))).toEqual([
    "3.000",
    "1.037",
    "4.963",
  ]);
});

test("one run has no interval, and is not judged", () => {
  expect(geometricInterval([1])).toEqual({ value: 1 });
  expect(judgeRatio({ value: 0.1 })).toBe("unknown");
});

test("the median sorts by number", () => {
  expect(median([100, 9, 20, 3])).toBe(14.5);
});

test.each([
  ["slower", { value: 1.1, low: 1.01, high: 1.2 }],
  ["faster", { value: 0.9, low: 0.8, high: 0.99 }],
  ["tie", { value: 1.5, low: 0.99, high: 2.3 }],
  ["tie", { value: 1.015, low: 1.01, high: 1.02 }],
])("a ratio is %s at %j", (call, ratio) => {
  expect(judgeRatio(ratio)).toBe(call);
});

test("percentiles pool the runs' values", () => {
  const [fast, slow] = [new LatencyLog(), new LatencyLog()];
  for (let n = 0; n < 980; n++) fast.recordMs(0.001);
  for (let n = 0; n < 20; n++) slow.recordMs(200);
  const saved = [fast, slow].map((log) => saveLatencies(log.counts()));
  const { p50, p99, max } = pooledPercentilesUs(saved);
  expect(p50).toBe(1);
  expect(p99 / 200_000).toBeCloseTo(1, 2);
  expect(max).toBe(p99);
  expect(meanLatencyNs(saved[0])).toBe(1000);
});

test("latencies are counted to four digits, and one that came early as zero", () => {
  const log = new LatencyLog();
  for (const ms of [0.0412344, 0.0412311, 1234.56, 0.000007, -0.5]) log.recordMs(ms);
  expect(Object.fromEntries(log.counts())).toEqual({ 41230: 2, 1235000000: 1, 7: 1, 0: 1 });
});
