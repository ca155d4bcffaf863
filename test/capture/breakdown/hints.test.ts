import { describe, expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { breakDown } from "../../../src/capture/breakdown/index.ts";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import { createCodec, encodeWith } from "../../codec/formats/formats.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { fixture, ndjson } from "../support.ts";

allowSlowTests();
const folder = useFolders();

const many = (make, length = 60) => Array.from({ length }, (_, n) => make(n));
const digest = (seed, encoding) => createHash("sha512").update(`${seed}`).digest(encoding);
const hex = (n, length = 64) => digest(n, "hex").slice(0, length);
const uuid = (n) => hex(n, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const FORMATS = ["binary", "protobuf"];
const BYTES = "z.instanceof(Uint8Array)";
/** An application that sends bytes is captured, in a JSON file, as base64. */
const hexAsBytes = (text) => Buffer.from(text.replace(/^0x|-/g, ""), "hex").toString("base64");

/** Measures messages with one field, whose zod type is inferred unless it is given. */
async function measure(values, type) {
  const dir = folder({
    feed: ndjson(values.map((field) => ({ field }))),
    "schema.ts": `import { z } from ${JSON.stringify(import.meta.resolve("zod"))};
      export default z.object({ field: ${type} });`,
  });
  const schema = type && join(dir, "schema.ts");
  const [workload] = await loadFileWorkloads([join(dir, "feed")], { schema });
  const bytes = {};
  for (const format of FORMATS) {
    const codec = await createCodec(format, workload);
    const payloads = workload.samples.map((sample) => encodeWith(codec, sample));
    if (format === "binary")
      expect(payloads.map((one) => codec.decode(one))).toEqual(workload.samples);
    bytes[format] = Buffer.concat(payloads).length;
  }
  const { fields } = breakDown(workload.schema, workload.samples);
  return { hints: fields.flatMap(({ hint }) => hint ?? []), bytes };
}

describe("following a hint saves a fifth or more, changes no value, and ends the hint", () => {
  const REGIONS = ["north-atlantic", "south-pacific", "indian-ocean"];
  const same = (value) => value;
  test.each([
    ["base64", "padded", (n) => digest(n, "base64"), same, BYTES],
    ["base64", "for URLs", (n) => digest(n, "base64url"), same, BYTES],
    [
      "base64",
      "in a data URL",
      (n) => `data:image/png;base64,${digest(n, "base64")}`,
      (text) => text.split(",")[1],
      BYTES,
    ],
    ["hex", "a hash", (n) => hex(n), hexAsBytes, BYTES],
    ["hex", "upper case, after 0x", (n) => `0x${hex(n, 40).toUpperCase()}`, hexAsBytes, BYTES],
    ["hex", "a UUID", uuid, hexAsBytes, BYTES],
    ["float32", "a position", (n) => Math.fround(Math.sin(n + 1) * 90), same, "z.float32()"],
    ["repeated-id", "a UUID", (n) => uuid(n % 5), (id) => many(uuid, 5).indexOf(id), undefined],
    [
      "repeated-text",
      "a region",
      (n) => REGIONS[n % 3],
      same,
      `z.string().meta({ members: ${JSON.stringify(REGIONS)} })`,
    ],
    ["json", "a quote", (n) => JSON.stringify({ bid: n, ask: n + 1 }), JSON.parse, undefined],
  ])("%s: %s", async (hint, _, make, follow, type) => {
    const before = await measure(many(make));
    const after = await measure(
      many((n) => follow(make(n))),
      type,
    );
    expect([before.hints, after.hints]).toEqual([[hint], []]);
    for (const format of FORMATS)
      expect(after.bytes[format]).toBeLessThan(0.8 * before.bytes[format]);
  });
});

describe("no hint is given that would fail or mislead", () => {
  const hintOf = (samples) => breakDown(inferSchema(samples), samples).fields[0].hint;

  test.each([
    ["hex with an odd number of digits", (n) => hex(n, 67)],
    ["hex in groups that are no UUID's", (n) => hex(n, 64).replace(/(.{16})(?!$)/g, "$1-")],
    ["long runs of digits", (n) => hex(n, 128).replace(/\D/g, "7")],
    ["hex, but for a few words", (n) => (n % 20 ? hex(n) : "pending")],
    ["base64, but for a few words", (n) => (n % 20 ? digest(n, "base64") : "not yet")],
    ["tokens that base64 would cut short", (n) => digest(n, "base64url").slice(0, 67)],
    ["float32, but for a few doubles", (n) => (n % 20 ? Math.fround(Math.sin(n)) : 0.1)],
    ["a time that a batch shares", (n) => `${1_780_000_000_000 + Math.floor(n / 10)}`],
    ["a time of day", (n) => `12:30:0${Math.floor(n / 100)}`],
    ["an amount", (n) => `${100_000 * (1 + (n % 3))}`],
    ["more strings than anyone would list", (n) => `the street with the number ${n % 100}`],
  ])("%s", (_, make) => {
    expect(hintOf(many((n) => ({ field: make(n) }), 400))).toBeUndefined();
  });

  test("a map's keys, which cannot be bytes", () => {
    const samples = many((n) => ({ field: { [hex(n)]: 1 } }));
    const [keys] = breakDown(inferSchema(samples), samples).fields;
    expect([keys.path, keys.hint]).toEqual(["field (keys)", undefined]);
  });
});

test("hex is hex where some of it repeats, and some has no letter", () => {
  const samples = many((n) => ({ field: n < 25 ? hex(0) : n < 40 ? `${n}`.repeat(32) : hex(n) }));
  expect(breakDown(inferSchema(samples), samples).fields[0].hint).toBe("hex");
});

test("a feed of signed events has its hex fields named, and none called base64", async () => {
  const [{ schema, samples }] = await loadFileWorkloads([fixture("hex-fields.ndjson")], {});
  const hinted = breakDown(schema, samples).fields.filter(({ hint }) => hint);
  expect(hinted.map(({ path, hint }) => `${path} ${hint}`)).toEqual([
    "sig hex",
    "pubkey hex",
    "id hex",
  ]);
});
