import { afterAll, describe, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtInFormat } from "../../../src/codec/formats/catalog.ts";
import { dictionaryFiles } from "../../../src/codec/formats/stages/dictionary-files.ts";
import { withStages } from "../../../src/codec/formats/stages/index.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { any, schemaOf } from "./binary/schemas.ts";
import { createCodec, formatNamed, roundTrip } from "./formats.ts";

const random = seededRandom(1);
/** Text that no compressor can take below `byteCount` bytes, unless it has seen it. */
const noise = (byteCount) =>
  Uint8Array.from({ length: byteCount }, () => random() * 256).toBase64();
const contextOf = (samples) => ({ schema: schemaOf(any), samples });
const smallest = (payloads) => Math.min(...payloads.map(({ length }) => length));

const TICKS = contextOf(
  Array.from({ length: 200 }, (_, id) => ({ type: "tick", symbol: "BTC-USD", id, key: noise(3) })),
);

describe.each(["deflate", "zstd"])("+%s-dict", (algorithm) => {
  const name = `json+${algorithm}-dict`;

  test("shrinks what the messages share, and needs state that both peers hold", async () => {
    const [plain, shared] = [
      await roundTrip(`json+${algorithm}`, TICKS),
      await roundTrip(name, TICKS),
    ];
    expect(shared.decoded).toEqual(TICKS.samples);
    expect(
      shared.payloads.every(({ length }, at) => length < 0.6 * plain.payloads[at].length),
    ).toBe(true);
    expect(formatNamed(name).traits).toMatchObject({ sharedState: true, standard: true });
  });

  test.each([1, 2, 3, 40])(
    "sizes none of %i messages with a dictionary that has seen it",
    async (count) => {
      const distinct = Array.from({ length: count }, () => noise(90));
      for (const samples of [distinct, [...distinct, ...distinct, ...distinct]]) {
        const { payloads, decoded } = await roundTrip(name, contextOf(samples));
        expect(decoded).toEqual(samples);
        expect(smallest(payloads)).toBeGreaterThan(90);
      }
    },
  );

  test("is not flattered by batches that are cut elsewhere than the samples were", async () => {
    const messages = Array.from({ length: 22 }, () => noise(90));
    const batchAt = (start) => [...messages, ...messages].slice(start, start + 4);
    const context = contextOf([0, 4, 8, 12, 16].map(batchAt).concat([messages.slice(20)]));
    const [sender, receiver] = [await createCodec(name, context), await createCodec(name, context)];
    const batches = messages.map((_, start) => batchAt(start));
    const payloads = batches.map(sender.encode);
    expect(payloads.map(receiver.decode)).toEqual(batches);
    expect(smallest(payloads)).toBeGreaterThan(4 * 90);
  });

  test("adds no byte to say which half a message is in", async () => {
    const context = contextOf(["first", "other"]);
    const sizes = async (format) =>
      (await roundTrip(format, context)).payloads.map((p) => p.length);
    expect(await sizes(name)).toEqual(await sizes(`json+${algorithm}`));
  });

  test("carries messages of several blocks in both halves", async () => {
    const samples = Array.from({ length: 4 }, () => noise(60_000));
    expect((await roundTrip(name, contextOf(samples))).decoded).toEqual(samples);
  });
});

describe("the files for a dictionary stage", () => {
  // Inside the project, so that the browser's module finds fflate.
  const folder = mkdtempSync(join(import.meta.dirname, "../../node_modules/.dictionary-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  test("let each end read the other, and the codec with the deployed dictionary too", async () => {
    const files = await dictionaryFiles("json+deflate-dict", TICKS);
    for (const [file, data] of Object.entries(files)) writeFileSync(join(folder, file), data);
    const server = await import(join(folder, "compress.server.ts"));
    const browser = await import(join(folder, "compress.browser.ts"));
    const deployed = withStages(builtInFormat("json"), ["deflate-dict"], { deployed: true });
    const codec = await deployed.create(TICKS);
    const message = { type: "tick", symbol: "BTC-USD", id: 999, key: "é" };
    const text = JSON.stringify(message);
    for (const [from, to] of [
      [server, browser],
      [browser, server],
    ]) {
      const frame = from.compress(text);
      expect(frame.length).toBeLessThan(20);
      expect(new TextDecoder().decode(to.decompress(frame))).toBe(text);
      expect(codec.decode(frame)).toEqual(message);
    }
    expect(browser.dictionaryId).toBe(server.dictionaryId);
  });

  test("have no browser's end for Zstandard, and are none without such a stage", async () => {
    const names = async (format) => Object.keys(await dictionaryFiles(format, TICKS));
    expect(await names("json+zstd-dict")).toEqual(["dictionary.bin", "compress.server.ts"]);
    expect(await names("json+gzip")).toEqual([]);
  });
});
