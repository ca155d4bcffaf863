import { describe, expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import { BUILT_IN_WORKLOADS } from "../../../src/capture/built-in/index.ts";
import { BUILT_IN_FORMATS } from "../../../src/codec/formats/catalog.ts";
import { judgeFidelity } from "../../../src/codec/formats/fidelity.ts";
import { withStages } from "../../../src/codec/formats/stages/index.ts";
import { findMisfit } from "../../../src/codec/schema/misfit.ts";

const workloads = Object.fromEntries(BUILT_IN_WORKLOADS.map(({ name, load }) => [name, load()]));

function codecFor(workloadName, formatName) {
  const [name, ...stages] = formatName.split("+");
  const format = BUILT_IN_FORMATS.find((candidate) => candidate.name === name);
  return withStages(format, stages).create(workloads[workloadName]);
}

async function firstSize(workloadName, formatName) {
  const codec = await codecFor(workloadName, formatName);
  return Buffer.byteLength(codec.encode(workloads[workloadName].samples[0]));
}

function expectWithin(share, actual, published) {
  expect(Math.abs(actual / published - 1)).toBeLessThanOrEqual(share);
}

describe("the first message has the published size", () => {
  test.each([
    ["small", 33, 13, 16, 24],
    ["medium", 117, 70, 75, 102],
    ["large", 329, 220, 229, 277],
  ])("%s, in the websocket suite", async (name, json, binary, protobuf, msgpack) => {
    expect(await firstSize(name, "json")).toBe(json);
    expect(await firstSize(name, "binary")).toBeLessThanOrEqual(binary);
    expect(await firstSize(name, "protobuf")).toBe(protobuf);
    expect(await firstSize(name, "msgpack")).toBe(msgpack);
  });

  test.each([
    ["integers", 201, 58],
    ["doubles", 211, 90],
    ["strings", 231, 129],
    ["integer-array", 121, 50],
    ["double-array", 131, 82],
  ])("%s, in the shapes suite", async (name, json, protobuf) => {
    expect(await firstSize(name, "json")).toBe(json);
    expect(await firstSize(name, "protobuf")).toBe(protobuf);
  });

  test("nested, whose text is our own, to within 1%", async () => {
    expectWithin(0.01, await firstSize("nested", "json"), 1700);
    expectWithin(0.01, await firstSize("nested", "protobuf"), 876);
  });

  test.each([
    ["logs-0", 103, 60, 109, 81],
    ["logs-10", 762, 350, 222, 179],
    ["logs-50", 3482, 1550, 500, 438],
    ["logs-100", 6882, 3050, 843, 729],
  ])("%s, in the logs suite", async (name, json, protobuf, jsonGzip, protobufGzip) => {
    expect(await firstSize(name, "json")).toBe(json);
    expect(await firstSize(name, "protobuf")).toBe(protobuf);
    expectWithin(0.1, await firstSize(name, "json+gzip"), jsonGzip);
    expectWithin(0.1, await firstSize(name, "protobuf+gzip"), protobufGzip);
  });

  test("address-book, which is far smaller in protobuf than in either JSON", async () => {
    expect(await firstSize("address-book", "protobuf")).toBe(230);
    expect(await firstSize("address-book", "protojson")).toBe(484);
    expect(await firstSize("address-book", "json")).toBe(518);
  });
});

describe.each(Object.keys(workloads))("the messages of %s", (name) => {
  const { schema, samples } = workloads[name];
  const texts = samples.map((sample) => JSON.stringify(sample));

  test("are varied, and stay near the first in size, plain and compressed", () => {
    expect(new Set(texts).size).toBeGreaterThanOrEqual(Math.max(245, 0.98 * samples.length));
    const lengths = texts.map((text) => text.length);
    expectWithin(0.03, Math.min(...lengths), lengths[0]);
    expectWithin(0.03, Math.max(...lengths), lengths[0]);
    const gzipped = texts.slice(1, 21).map((text) => gzipSync(text).length);
    expectWithin(0.3, gzipped.reduce((a, b) => a + b) / 20, gzipSync(texts[0]).length);
  });

  test("fit the schema, and come back from protobuf", async () => {
    const codec = await codecFor(name, "protobuf");
    for (const sample of samples.slice(0, 20)) {
      expect(findMisfit(schema, sample)).toBeUndefined();
      const { level } = judgeFidelity(schema, sample, codec.decode(codec.encode(sample)));
      expect(level).toBe(name === "medium" ? "rounded" : "exact");
    }
  });
});

test("every load gives the same messages", () => {
  expect(BUILT_IN_WORKLOADS[0].load()).toEqual(workloads.small);
});
