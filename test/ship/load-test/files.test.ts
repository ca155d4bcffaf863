import { expect, test } from "bun:test";
import { inflateRawSync } from "node:zlib";
import { dictionaryFiles } from "../../../src/codec/formats/stages/dictionary-files.ts";
import { loadTestFiles } from "../../../src/ship/load-test/index.ts";

async function replayOf(origins, format = undefined) {
  const workload = {
    name: "app.har",
    schema: { root: { kind: "any" } },
    samples: origins.map((_, n) => ({ n })),
    capture: { origins },
  };
  const events = [];
  const files = await loadTestFiles(workload, { format, onProgress: (e) => events.push(e.text) });
  const frames = files["frames.ndjson"]
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return {
    workload,
    frames,
    pauses: frames.map(({ pauseMs }) => pauseMs),
    said: events.join("\n"),
  };
}

const sent = (timeMs, socket = 1) => ({ direction: "send", timeMs, socket });
const received = (timeMs, socket = 1) => ({ direction: "receive", timeMs, socket });

test("the frames are what each client sent, at its pace, and are called captured data", async () => {
  const { frames, said } = await replayOf([
    sent(0),
    received(5),
    sent(7, 2),
    sent(10),
    sent(40),
    sent(9, 2),
  ]);
  expect(frames).toEqual([
    { socket: 1, pauseMs: 10, text: '{"n":0}' },
    { socket: 1, pauseMs: 30, text: '{"n":3}' },
    { socket: 1, pauseMs: 20, text: '{"n":4}' },
    { socket: 2, pauseMs: 2, text: '{"n":2}' },
    { socket: 2, pauseMs: 2, text: '{"n":5}' },
  ]);
  expect(said).toStartWith("frames.ndjson is captured data");
});

test("a client that subscribes and listens starts over only when its capture ends", async () => {
  expect((await replayOf([sent(0), sent(1), received(60_000)])).pauses).toEqual([1, 59_999]);
});

test("a capture with no direction or times is sent whole, once a second, with a note on each", async () => {
  const { pauses, said } = await replayOf([{}, {}]);
  expect(pauses).toEqual([1000, 1000]);
  expect(said).toMatch(/sends them all.*\n.*--message-rate/);
});

test("a binary format gives binary frames", async () => {
  const [{ base64 }] = (await replayOf([{}], "msgpack")).frames;
  expect([...Buffer.from(base64, "base64")]).toEqual([0x81, 0xa1, 0x6e, 0x00]);
});

test("a dictionary stage uses the dictionary that is shipped", async () => {
  const { workload, frames } = await replayOf([{}, {}, {}, {}], "json+deflate-dict");
  const { "dictionary.bin": dictionary } = await dictionaryFiles("json+deflate-dict", workload);
  const read = ({ base64 }) =>
    JSON.parse(inflateRawSync(Buffer.from(base64, "base64"), { dictionary }));
  expect(frames.map(read)).toEqual(workload.samples);
});

test("socket compression and unknown formats are refused with the remedy", async () => {
  await expect(replayOf([{}], "cbor+ws-deflate")).rejects.toThrow("Use --format cbor.");
  await expect(replayOf([{}], "xml")).rejects.toThrow('Unknown format "xml"');
});
