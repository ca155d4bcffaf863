import { expect, test } from "bun:test";
import { MAX_MESSAGES, MAX_TRAFFIC_BYTES, Quota } from "../../src/capture/quota.ts";
import { load } from "./support.ts";

test("past the limit on messages, the first are used and a warning says so", async () => {
  const { samples, capture } = await load(`[${"1,".repeat(MAX_MESSAGES)}2]`);
  expect([samples.length, samples.at(-1)]).toEqual([250_000, 1]);
  expect(capture.warnings).toEqual([expect.stringContaining("first 250,000 messages were used")]);
}, 30_000);

test("the limit on bytes is a total", () => {
  const quota = new Quota();
  expect([MAX_TRAFFIC_BYTES - 1, 1, 1].map((bytes) => quota.admit(bytes))).toEqual([
    true,
    true,
    false,
  ]);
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
