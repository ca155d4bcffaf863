import { expect, test } from "bun:test";
import { pairedRatio, rankAmong, timePerMessage } from "../../../src/measure/stats/paired.ts";
import { seededRandom } from "../../../src/support/random.ts";

const random = seededRandom(3);
const DRIFT = Array.from({ length: 5 }, () => Array.from({ length: 25 }, () => 1 + random()));
const timed = (ns) => DRIFT.map((run) => run.map((drift) => ns * drift * (1 + random() / 100)));

test("a time is the sum of all slices over all messages", () => {
  const { value, low, high } = timePerMessage(
    [
      [100, 300],
      [200, 600],
    ],
    4,
  );
  expect(value).toBe(150);
  expect(low * high).toBeCloseTo(150 * 150);
  expect(high / value).toBeCloseTo(Math.exp((12.7062 * Math.LN2) / 2), 1);
});

test("drift that both cases share cancels", () => {
  const { value, low, high, fromSums } = pairedRatio(timed(1100), timed(1000));
  expect(value).toBeCloseTo(1.1, 2);
  expect(high / low).toBeLessThan(1.01);
  expect(fromSums).toBe(false);
});

test("one hiccup of the machine does not move a ratio", () => {
  const hit = timed(1000);
  hit[2][7] *= 30;
  expect(pairedRatio(hit, timed(1000)).value).toBeCloseTo(1, 2);
});

test("a pause in every run does, whichever side it is on", () => {
  const pausing = timed(900).map(([first, ...rest]) => [first + 20_000, ...rest]);
  expect(pairedRatio(pausing, timed(1000))).toMatchObject({ fromSums: true });
  expect(pairedRatio(pausing, timed(1000)).low).toBeGreaterThan(1.2);
  expect(rankAmong(pausing, [timed(1000)])).toBe(2);
  expect(rankAmong(timed(1000), [pausing])).toBe(1);
});

test("cases within 2% share a rank, and the next rank skips", () => {
  const field = [1000, 1010, 2000].map(timed);
  const ranks = field.map((own) =>
    rankAmong(
      own,
      field.filter((other) => other !== own),
    ),
  );
  expect(ranks).toEqual([1, 1, 3]);
});

test("one run has no rank", () => {
  expect(rankAmong([[1]], [[[9]]])).toBeUndefined();
});
