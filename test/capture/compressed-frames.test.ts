import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import zlib from "node:zlib";
import { encode as toMsgpack } from "@msgpack/msgpack";
import { MAX_MESSAGE_BYTES } from "../../src/support/limits.ts";
import { fixture, load, received, refusal } from "./support.ts";

const MESSAGES = Array.from({ length: 12 }, (_, n) => ({
  type: "berth",
  ferry: n,
  status: "docked",
}));
const TEXTS = MESSAGES.map((message) => JSON.stringify(message));
const BOMB = Buffer.alloc(MAX_MESSAGE_BYTES + 1, "[1,");

/** The frames that one compressor sends, with a flush after each text. */
async function streamOf(compressor, texts) {
  const frames = [];
  let chunks = [];
  compressor.on("data", (chunk) => chunks.push(chunk));
  for (const text of texts) {
    compressor.write(text);
    await new Promise((done) => compressor.flush(zlib.constants.Z_SYNC_FLUSH, done));
    frames.push(Buffer.concat(chunks));
    chunks = [];
  }
  compressor.destroy();
  return frames;
}

describe("frames that are each compressed", () => {
  test.each([
    ["gzipSync", "json+gzip"],
    ["deflateSync", "json+deflate"],
    ["deflateRawSync", "json+deflate"],
    ["brotliCompressSync", "json+brotli"],
    ["zstdCompressSync", "json+zstd"],
  ])("by %s are %s, and stay as they were sent", async (compress, format) => {
    const frames = TEXTS.map((text) => zlib[compress](text));
    const { samples, capture } = await load(received(...frames));
    expect([samples, capture.capturedFormat]).toEqual([MESSAGES, format]);
    expect(capture.timeline.frames.map(({ payload }) => payload)).toEqual(frames);
  });

  test("may hold another format or a heartbeat, and lie among plain ones", async () => {
    const frames = MESSAGES.map((one, n) =>
      n % 4 ? zlib.gzipSync(toMsgpack(one)) : toMsgpack(one),
    );
    const { samples, capture } = await load(received(...frames, zlib.gzipSync("Ping")));
    expect([samples, capture.capturedFormat, capture.skippedShare]).toEqual([
      MESSAGES,
      "msgpack+gzip",
      0,
    ]);
  });

  test.each(["gzipSync", "deflateRawSync"])(
    "by %s stop at the limit on a message",
    async (compress) => {
      const frames = [TEXTS[0], BOMB].map((text) => zlib[compress](text, { level: 1 }));
      expect(await refusal(load(received(...frames)))).toContain(
        "frame 2: once inflated, the message is over the limit of 16 MiB",
      );
    },
  );
});

describe("a deflate stream across frames", () => {
  test("gives inflated payloads, and wire bytes as they were sent", async () => {
    const { capture } = await load(readFileSync(fixture("frames/zlib-stream.har")));
    const frames = capture.timeline.frames.filter(({ direction }) => direction === "receive");
    const meanOf = (size) => Math.round(frames.reduce((total, one) => total + size(one), 0) / 40);
    expect([
      frames.length,
      meanOf((one) => one.payload.length),
      meanOf((one) => one.wireBytes - 2),
    ]).toEqual([40, 133, 28]);
    expect([capture.capturedFormat, capture.timeline.sockets[0].compression]).toEqual([
      "json+ws-deflate",
      { source: "application", takeover: true, windowBits: 15 },
    ]);
  });

  test.each([
    ["has no header", zlib.createDeflateRaw, (one) => [one], 15],
    ["has its flushes cut off", zlib.createDeflateRaw, (one) => [one.subarray(0, -4)], 15],
    ["has a small window", () => zlib.createDeflate({ windowBits: 10 }), (one) => [one], 10],
    ["splits its messages", zlib.createDeflate, (one) => [one.subarray(0, 3), one.subarray(3)], 15],
  ])("is read if it %s", async (_, create, send, windowBits) => {
    const frames = (await streamOf(create(), TEXTS)).flatMap(send);
    const { samples, capture } = await load(received(...frames));
    expect([samples, capture.timeline.sockets[0].compression.windowBits]).toEqual([
      MESSAGES,
      windowBits,
    ]);
  });

  test("is read far past its window", async () => {
    const messages = Array.from({ length: 150 }, (_, n) => [n, `${n % 7} `.repeat(1500)]);
    const frames = await streamOf(
      zlib.createDeflate(),
      messages.map((one) => JSON.stringify(one)),
    );
    expect((await load(received(...frames))).samples).toEqual(messages);
  });

  test("is named where its start is missing", async () => {
    const frames = await streamOf(zlib.createDeflate(), TEXTS);
    expect(await refusal(load(received(...frames.slice(2))))).toContain("whose start is missing");
  });

  test("stops at the limit on a message", async () => {
    const frames = await streamOf(zlib.createDeflate({ level: 1 }), [...TEXTS, BOMB]);
    expect(await refusal(load(received(...frames)))).toContain("frame 13: once inflated");
  });
});
