import { expect, test } from "bun:test";
import { warmUp } from "../../../src/measure/runner/warm-up.ts";
import { driftsApart } from "../../../src/measure/stats/paired.ts";

/** Warms a codec whose time per message is `nsAfter(messages so far)`. */
async function warm(nsAfter, samples = 1000) {
  const counts = [];
  let done = 0;
  const time = async ({ count }) => {
    counts.push(count);
    done += count;
    return { elapsedNs: count * nsAfter(done) };
  };
  const { steady } = await warmUp({ time }, ["encode"], { samples, batch: 1 });
  return { steady, done, counts };
}

test("a codec is warmed for as long as it keeps getting faster", async () => {
  const constant = await warm(() => 400);
  const improving = await warm((done) => 400 * Math.max(1, 2 - done / 600_000));
  expect(constant.steady).toBe(true);
  expect(constant.done).toBeWithin(200_000, 215_000);
  expect(improving.steady).toBe(true);
  expect(improving.done).toBeGreaterThan(600_000);
});

test.each([
  ["faster", (done) => 1e6 / Math.sqrt(done + 1e4)],
  ["slower", (done) => 400 + done / 100],
])("a codec that gets %s without end is never steady", async (_, nsAfter) => {
  expect((await warm(nsAfter)).steady).toBe(false);
});

test("steps double from one message, however slow the first was", async () => {
  const { steady, counts } = await warm((done) => (done === 1 ? 1e7 : 400));
  expect(steady).toBe(true);
  expect(counts.slice(0, 5)).toEqual([1, 1, 2, 4, 8]);
  expect(counts.slice(-8)).toEqual(Array(8).fill(10_000));
});

test("a slow first call is not taken for the speed", async () => {
  const time = async ({ start, count }) => ({ elapsedNs: start === 0 ? 5e7 : count * 400 });
  const { pilot } = await warmUp({ time }, ["encode"], { samples: 9, batch: 1, brief: {} });
  expect(pilot).toEqual({ encode: 400 });
});

test("each step is whole passes, so that the rarest kind of message is warmed too", async () => {
  const { counts } = await warm(() => 2000, 3001);
  expect(new Set(counts.slice(-8))).toEqual(new Set([3001]));
});

test("a compressing socket is warmed past an early plateau, for thousands of messages", async () => {
  let done = 0;
  const time = async ({ count }) => {
    done += count;
    return { elapsedNs: count * (done < 1000 ? 900_000 : 300_000) };
  };
  const subject = { samples: 170, batch: 1, socketCompresses: true };
  await warmUp({ time }, ["roundTrip"], subject);
  expect(done).toBeGreaterThanOrEqual(3000);
});

test("a ratio that moves the same way in every run is a drift, and the machine's own is not", () => {
  const rising = Array.from({ length: 9 }, (_, slice) => 100 + 10 * slice);
  const flat = Array(9).fill(100);
  expect(driftsApart([rising, rising], [flat, flat])).toBe(true);
  expect(driftsApart([rising, flat], [flat, flat])).toBe(false);
  expect(driftsApart([rising, rising], [rising, rising])).toBe(false);
});
