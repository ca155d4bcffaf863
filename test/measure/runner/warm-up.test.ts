import { expect, test } from "bun:test";
import { warmUp, withLeadIns } from "../../../src/measure/runner/warm-up.ts";
import { driftsApart } from "../../../src/measure/stats/paired.ts";
import { settle } from "../../../src/measure/worker/client/settle.ts";

/** Warms a codec whose time per message is `nsAfter(messages so far)`. */
async function warm(nsAfter, samples = 1000, compileMs = 0) {
  const counts = [];
  let done = 0;
  const time = async ({ count }) => {
    counts.push(count);
    done += count;
    return { elapsedNs: count * nsAfter(done) };
  };
  const settle = async () => compileMs;
  const warmed = await warmUp({ time, settle }, "encode", { samples, batch: 1 });
  return { ...warmed, done, counts };
}

test("a codec is warmed for as long as it keeps getting faster", async () => {
  const constant = await warm(() => 200);
  const improving = await warm((done) => 200 * Math.max(1, 2 - done / 600_000));
  expect(constant.steady).toBe(true);
  expect(constant.done).toBeWithin(300_000, 400_000);
  expect(improving.steady).toBe(true);
  expect(improving.done).toBeGreaterThan(600_000);
});

test("a codec that gets faster without end is never steady", async () => {
  expect((await warm((done) => 1e6 / Math.sqrt(done + 1e4))).steady).toBe(false);
});

test("another program's bursts do not lengthen the warm-up", async () => {
  let step = 0;
  const { steady, done } = await warm(() => (step++ % 3 === 0 ? 700 : 400));
  expect(steady).toBe(true);
  expect(done).toBeLessThan(350_000);
});

test.each([
  [12, false],
  [500, true],
])("a compiler that then works for %d ms calls for another round: %p", async (busyMs, expected) => {
  expect((await warm(() => 400, 1000, busyMs)).compiledLong).toBe(expected);
});

test("steps grow from one message, however slow the first was", async () => {
  const { steady, counts } = await warm((done) => (done === 1 ? 1e7 : 400));
  expect(steady).toBe(true);
  expect(counts.slice(0, 5)).toEqual([1, 1, 8, 64, 512]);
  expect(counts.slice(-6)).toEqual(Array(6).fill(25_000));
});

test("a slow first call is not taken for the speed", async () => {
  const time = async ({ start, count }) => ({ elapsedNs: start === 0 ? 5e7 : count * 400 });
  const { messageNs } = await warmUp({ time }, "encode", { samples: 9, batch: 1, brief: {} });
  expect(messageNs).toBe(400);
});

test("each step is whole passes, so that the rarest kind of message is warmed too", async () => {
  const { counts } = await warm(() => 2000, 3001);
  expect(new Set(counts.slice(-6).map((count) => count % 3001))).toEqual(new Set([0]));
});

test("a compressing socket is warmed past an early plateau, for thousands of messages", async () => {
  let done = 0;
  const time = async ({ count }) => {
    done += count;
    return { elapsedNs: count * (done < 1000 ? 900_000 : 300_000) };
  };
  const subject = { samples: 170, batch: 1, socketCompresses: true };
  await warmUp({ time, settle: async () => 0 }, "roundTrip", subject);
  expect(done).toBeGreaterThanOrEqual(3000);
});

test("the first of a phase's few slices is run twice, unless it is paced", () => {
  const [encode, trip, paced] = ["encode", "roundTrip", "paced"].map((phase) => ({ phase }));
  const lead = (slice) => ({ ...slice, warmUp: true });
  expect(withLeadIns([encode, trip, paced])).toEqual([
    lead(encode),
    encode,
    lead(trip),
    trip,
    paced,
  ]);
  expect(withLeadIns(Array.from({ length: 25 }, () => ({ ...trip })))).toHaveLength(25);
});

test("a worker waits until its CPU time stands still, and a page does not wait", async () => {
  const readings = [0, 12e6, 12e6, 24e6, 24e6, 24.1e6];
  expect(await settle({ cpuNs: () => readings.shift() })).toBe(24);
  expect(await settle({ cpuNs: () => undefined })).toBe(0);
});

test("a ratio that moves the same way in every run is a drift, and the machine's own is not", () => {
  const rising = Array.from({ length: 9 }, (_, slice) => 100 + 10 * slice);
  const flat = Array(9).fill(100);
  expect(driftsApart([rising, rising], [flat, flat])).toBe(true);
  expect(driftsApart([rising, flat], [flat, flat])).toBe(false);
  expect(driftsApart([rising, rising], [rising, rising])).toBe(false);
});
