import { afterAll, describe, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withShared } from "../../../src/capture/shareable.ts";
import { dictionaryFiles } from "../../../src/codec/formats/stages/dictionary-files.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import { parseSamples, sampleLines } from "../../../src/measure/protocol/samples.ts";
import { createCodec as workerCodec } from "../../../src/measure/worker/codec.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { createCodec, formatNamed, roundTrip } from "./formats.ts";

const random = seededRandom(1);
/** It passes the gate whole, and no compressor can take it below 8 × 13 bits unless it has seen it. */
const reading = () => ({
  type: "reading",
  values: Array.from({ length: 8 }, () => 1000 + Math.floor(random() * 9000)),
});
const READING_BYTES = 13;
const readings = (count) => Array.from({ length: count }, reading);
const contextOf = (samples) => ({ schema: inferSchema(samples), samples });
const smallest = (payloads) => Math.min(...payloads.map(({ length }) => length));

const TICKS = contextOf(
  Array.from({ length: 200 }, (_, n) => ({ type: "tick", symbol: "BTC-USD", price: 5000 + n })),
);

// Inside the project, so that the browser's module finds fflate.
const root = mkdtempSync(join(import.meta.dirname, "../../../node_modules/.dictionary-"));
afterAll(() => rmSync(root, { recursive: true }));

async function ship(name, context) {
  const folder = mkdtempSync(join(root, "wire-"));
  const files = await dictionaryFiles(name, await withShared(context));
  for (const [file, data] of Object.entries(files)) writeFileSync(join(folder, file), data);
  return { files, load: (end) => import(join(folder, `compress.${end}.ts`)) };
}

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

  test.each([1, 2, 3, 40])("lets none of %i messages refer to its own example", async (count) => {
    const distinct = readings(count);
    const context = contextOf([...distinct, ...distinct, ...distinct]);
    const { payloads, decoded } = await roundTrip(name, context);
    expect(decoded).toEqual(context.samples);
    const { compress } = await (await ship(name, context)).load("server");
    const flattered = smallest(distinct.map((message) => compress(JSON.stringify(message))));
    expect(smallest(payloads)).toBeGreaterThan(flattered + READING_BYTES);
  });

  test("measures the shipped code's frames, which the shipped code reads", async () => {
    const context = contextOf(readings(300));
    const { compress, decompress } = await (await ship(name, context)).load("server");
    const { payloads } = await roundTrip(name, context);
    const read = payloads.map((frame) => JSON.parse(Buffer.from(decompress(frame))));
    expect(read).toEqual(context.samples);

    const codec = await createCodec(name, context);
    for (const unseen of [reading(), readings(100), readings(3000)]) {
      expect(codec.encode(unseen)).toEqual(compress(JSON.stringify(unseen)));
    }
  });

  test("carries an example's own message that has every byte in it", async () => {
    const samples = readings(4).map((one) => ({
      ...one,
      data: Uint8Array.from({ length: 256 }, (_, n) => n),
    }));
    const { decoded } = await roundTrip(`msgpack+${algorithm}-dict`, contextOf(samples));
    expect(decoded.map(({ data }) => [...data])).toEqual(samples.map(({ data }) => [...data]));
  });
});

test.each(["json", "binary", "protobuf", "msgpack", "msgpackr-records", "cbor", "avro"])(
  "a worker's batches of %s, however they are cut, refer to no example of their own",
  async (base) => {
    const messages = readings(6);
    const workload = await withShared(contextOf([...messages, ...messages]));
    expect(workload.shared.examples).toHaveLength(6);
    const input = parseSamples(Buffer.from([...sampleLines(workload)].join("")));
    const codec = await workerCodec({}, { base, stages: ["deflate-dict"] }, input, 3);
    const batches = messages.map((_, start) => workload.samples.slice(start, start + 3));
    const payloads = batches.map((batch) => codec.encode(batch));
    expect(payloads.map((payload) => codec.decode(payload))).toEqual(batches);
    expect(smallest(payloads)).toBeGreaterThan(3 * READING_BYTES);
  },
);

test.each(["json+deflate-dict", "msgpackr-records", "msgpackr-records+zstd-dict"])(
  "a worker that has only some of the samples holds the same state for %s",
  async (name) => {
    const [base, ...stages] = name.split("+");
    const workload = await withShared(contextOf([...TICKS.samples, ...readings(50)]));
    const codecFor = (samples) => {
      const lines = [...sampleLines({ ...workload, samples })].join("");
      return workerCodec({}, { base, stages }, parseSamples(Buffer.from(lines)), 1);
    };
    const [whole, part] = [await codecFor(workload.samples), await codecFor(readings(2))];
    for (const sample of workload.samples)
      expect(part.encode(sample)).toEqual(whole.encode(sample));
  },
);

test("a dictionary is as long as pays for reading it with every message", async () => {
  const bytesFor = async (samples) =>
    (await ship("json+deflate-dict", contextOf(samples))).files["dictionary.bin"].length;
  expect(await bytesFor(TICKS.samples)).toBeLessThanOrEqual(1024);
  const kinds = Array.from({ length: 150 }, (_, n) => ({ ...reading(), type: `kind_${n}` }));
  const recurring = Array.from({ length: 900 }, (_, n) => ({ ...kinds[n % 150], n }));
  expect(await bytesFor(recurring)).toBeGreaterThan(8192);
});

describe("the files for a dictionary stage", () => {
  test("let each end read the other", async () => {
    const { load } = await ship("json+deflate-dict", TICKS);
    const [server, browser] = [await load("server"), await load("browser")];
    const text = JSON.stringify({ type: "tick", symbol: "BTC-USD", price: "é" });
    for (const [from, to] of [
      [server, browser],
      [browser, server],
    ]) {
      const frame = from.compress(text);
      expect(frame.length).toBeLessThan(20);
      expect(new TextDecoder().decode(to.decompress(frame))).toBe(text);
    }
    expect(browser.dictionaryId).toBe(server.dictionaryId);
  });

  test("have no browser's end for Zstandard, and are none without such a stage", async () => {
    const names = async (format) => Object.keys((await ship(format, TICKS)).files);
    expect(await names("json+zstd-dict")).toEqual(["dictionary.bin", "compress.server.ts"]);
    expect(await names("json+gzip")).toEqual([]);
  });
});
