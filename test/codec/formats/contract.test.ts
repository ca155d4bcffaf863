import { describe, expect, test } from "bun:test";
import { BUILT_IN_FORMATS } from "../../../src/codec/formats/catalog.ts";
import { STAGES } from "../../../src/codec/formats/stages/index.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import {
  any,
  array,
  bool,
  bytes,
  enumOf,
  float64,
  int,
  literal,
  map,
  nothing,
  object,
  ref,
  schemaOf,
  string,
  toHex,
  tuple,
  uint,
  union,
} from "./binary/schemas.ts";
import { createCodec, encodeWith, roundTrip } from "./formats.ts";

const GREETING = {
  schema: schemaOf(object({ text: string, num: uint(32) })),
  samples: [{ text: "Hi", num: 123 }],
};
const GREETING_JSON = '{"text":"Hi","num":123}';
const GREETING_MSGPACK = "82 a4 74 65 78 74 a2 48 69 a3 6e 75 6d 7b";
const GREETING_ON_THE_WIRE = {
  json: GREETING_JSON,
  binary: "7b 48 69",
  protobuf: "0a 02 48 69 10 7b",
  msgpack: GREETING_MSGPACK,
  msgpackr: GREETING_MSGPACK,
  "msgpackr-records": "40 a2 48 69 cc 7b",
  cbor: "a2 64 74 65 78 74 62 48 69 63 6e 75 6d 18 7b",
  avro: "04 48 69 f6 01",
  "fast-json": GREETING_JSON,
  protojson: GREETING_JSON,
  "protobuf-prebuilt": "0a 02 48 69 10 7b",
};

const EVERY_KIND = {
  schema: schemaOf(
    union(
      object({
        type: literal("book.update"),
        side: enumOf(["buy", "sell"]),
        venue: enumOf(["x-1", "y"], true),
        levels: array(tuple(float64, int(32))),
        "note?": union(nothing, string),
        at: int(64),
        sizes: map(array(uint(8))),
      }),
      object({ type: literal("file"), body: bytes, tree: ref("Tree"), "extra?": any }),
      tuple(uint(16), bool),
      string,
    ),
    { Tree: object({ "a-b": string, children: array(ref("Tree")) }) },
  ),
  samples: [
    {
      type: "book.update",
      side: "sell",
      venue: "x-1",
      levels: [
        [19.99, -5],
        [1e21, 2147483647],
      ],
      note: null,
      at: 1700000000000,
      sizes: { größe: [0, 255], "": [] },
    },
    { type: "book.update", side: "buy", venue: "new", levels: [], at: -4294967297, sizes: {} },
    {
      type: "file",
      body: Uint8Array.of(0, 255, 128),
      tree: { "a-b": "日本語 🎲".repeat(40), children: [{ "a-b": "", children: [] }] },
      extra: { list: [1.5, "two", null] },
    },
    [65535, false],
    "",
  ],
};

const NAMES = [
  ...BUILT_IN_FORMATS.map(({ name }) => name),
  ...STAGES.flatMap(({ name }) => [`json+${name}`, `msgpackr+${name}`]),
];

test.each(BUILT_IN_FORMATS.map(({ name }) => name))("%s writes its known bytes", async (name) => {
  const payload = encodeWith(await createCodec(name, GREETING), GREETING.samples[0]);
  expect(typeof payload === "string" ? payload : toHex(payload)).toBe(GREETING_ON_THE_WIRE[name]);
});

describe.each(NAMES)("%s", (name) => {
  test("gives every kind of value to a second instance, in a view at an offset", async () => {
    const { decoded, payloads } = await roundTrip(name, EVERY_KIND);
    const asPlain = (value) =>
      value.body ? { ...value, body: new Uint8Array(value.body) } : value;
    expect(decoded.map(asPlain)).toEqual(EVERY_KIND.samples);
    const kinds = payloads.map((payload) =>
      payload instanceof Uint8Array ? "bytes" : typeof payload,
    );
    expect([["bytes"], ["string"]]).toContainEqual([...new Set(kinds)]);
  });

  test("takes a batch, and leaves the messages as they were", async () => {
    const { root, definitions } = EVERY_KIND.schema;
    const samples = [structuredClone(EVERY_KIND.samples), []];
    const { fidelity } = await roundTrip(name, {
      schema: schemaOf(array(root), definitions),
      samples,
    });
    expect(fidelity).toEqual({ level: "exact" });
    expect(samples[0]).toStrictEqual(EVERY_KIND.samples);
  });

  test("keeps its output valid while later messages fill and outgrow any buffer", async () => {
    const lengths = [...Array.from({ length: 40 }, (_, index) => 200 * index), 150_000, 5, 9];
    const samples = lengths.map((length, num) => ({ text: `${num}é`.padEnd(length, "x"), num }));
    const { decoded } = await roundTrip(name, { schema: inferSchema(samples), samples });
    expect(decoded).toEqual(samples);
  });
});
