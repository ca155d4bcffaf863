import { expect, test } from "bun:test";
import { MAX_FRAMES, Quota, Sampler } from "../../src/capture/quota.ts";
import { load } from "./support.ts";

test("past the limit, a fair part of the whole file is used, at the rate of all of it", async () => {
  // Snapshots for 4 seconds, then 10 messages per second, and in the last third 40.
  const page = `{"type":"snapshot","rows":"${"x".repeat(100_000)}"}`;
  const lines = Array.from({ length: 400 }, (_, n) => `${1.79e12 + 10 * n} < ${page}\n`);
  for (let ms = 4100; ms <= 604_000; ms += ms < 404_000 ? 100 : 25)
    lines.push(`${1.79e12 + ms} < {"type":"${ms <= 404_000 ? "early" : "late"}"}\n`);
  const { capture } = await load(lines.join(""));
  const { frames, sessions, seconds } = capture.timeline;
  const countOf = (kind) => capture.kinds.find(({ name }) => name === kind).sampleIndexes.length;
  expect(capture.warnings).toEqual([expect.stringContaining("in stretches from start to end")]);
  expect(capture.traffic.received.perSecond).toBeCloseTo(20, 1);
  expect(countOf("late") / countOf("early")).toBeCloseTo(2, 0);
  expect(frames.filter(({ opening }) => opening).length / sessions).toBeCloseTo(400);
  expect(frames.at(-1).timeMs / 1000 / seconds).toBeCloseTo(1);
}, 30_000);

test.each([
  [{ messages: 1000, bytes: 1e9 }, 1],
  [{ messages: 1e9, bytes: 10_000 }, 10],
])("a sample stays within %j, and reaches the end", (room, bytes) => {
  const sampler = new Sampler(room);
  for (let n = 0; n < 100_000; n++) if (sampler.wants({ bytes })) sampler.add(n, 1, bytes);
  expect(sampler.items().length).toBeWithin(500, 1001);
  expect(sampler.items().at(-1)).toBeGreaterThan(85_000);
});

test("a reader lists no more frames than the limit", () => {
  const quota = new Quota();
  let count = 0;
  while (quota.admit()) count++;
  expect([count, quota.isExceeded]).toEqual([MAX_FRAMES, true]);
});

test("progress only moves forward, and an abort at any step ends the load with its reason", async () => {
  const content = '{"a":1}\n'.repeat(10);
  const events = [];
  await load(content, { onProgress: (event) => events.push(event) });
  const shares = events.map(({ share }) => share);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(new Set(events.map(({ step }) => step))).toEqual(
    new Set(["Reading feed", "Inferring the schema of feed"]),
  );

  for (const share of new Set(shares.filter((one) => one <= 0.5))) {
    const controller = new AbortController();
    const onProgress = (event) => event.share >= share && controller.abort(new Error("stop"));
    await expect(load(content, { signal: controller.signal, onProgress })).rejects.toThrow("stop");
  }
});
