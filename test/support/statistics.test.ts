import { expect, test } from "bun:test";
import { LatencyLog, meanLatencyNs, pooledPercentilesUs } from "../../src/measure/stats/latency.ts";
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
  const { p50, p99, max } = pooledPercentilesUs([fast.save(), slow.save()]);
  expect(p50).toBe(1);
  expect(p99 / 200_000).toBeCloseTo(1, 2);
  expect(max).toBe(p99);
  expect(meanLatencyNs(fast.save())).toBe(1000);
});
