import { expect, test } from "bun:test";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import * as fc from "fast-check";
import protobuf from "protobufjs";
import { judgeFidelity } from "../../../../src/codec/formats/fidelity.ts";
import { protobufFiles } from "../../../../src/codec/formats/protobuf/files.ts";
import * as prebuilt from "../../../../src/codec/formats/protobuf/prebuilt.ts";
import * as protojson from "../../../../src/codec/formats/protobuf/protojson.ts";
import * as wire from "../../../../src/codec/formats/protobuf/wire.ts";
import { inferSchema } from "../../../../src/codec/schema/infer/index.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { schemasWithValues, valuesOf } from "../../../helpers/arbitraries.ts";
import { mappingOf, readAs, shippedCodec, withFiles } from "../../../helpers/proto-files.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";
import {
  any,
  array,
  enumOf,
  float32,
  float64,
  fromHex,
  literal,
  map,
  nothing,
  object,
  schemaOf,
  string,
  tuple,
  uint,
  union,
} from "../binary/schemas.ts";

allowSlowTests();

const contextOf = (samples) => ({ schema: inferSchema(samples), samples });
const ANY = { root: { kind: "any" }, definitions: {} };

function expectExact(samples, schema = inferSchema(samples)) {
  const codec = wire.create({ schema, samples });
  expect(samples.map((sample) => codec.decode(codec.encode(sample)))).toStrictEqual(samples);
}

const DISTINCT = [
  { n: 0, on: false, s: "", list: [], map: {} },
  {},
  { n: null, on: null, s: null, list: null, map: null },
  { n: 7, on: true, s: "x", list: [4, null, 0], map: { a: [[]] } },
];

test("absent, null, 0, false, an empty string and an empty list stay distinct", () => {
  expectExact(DISTINCT);
});

test("a long row of one kind of number is packed", () => {
  const row = [1, 2, 3, 4, 5];
  const often = (message) => Array(20).fill(message);
  const bytes = wire.create(contextOf(often({ row }))).encode({ row });
  expect([...bytes]).toEqual([0x0a, 5, 1, 2, 3, 4, 5]);
  expectExact(often(row));
  expectExact([...often({ rows: [row], maybe: row, either: row }), { rows: [], either: null }]);
});

test("arbitrary JSON comes back exactly under the schema inferred from it", async () => {
  const messages = fc.array(fc.jsonValue({ stringUnit: "binary" }), { minLength: 1, maxLength: 6 });
  await fc.assert(
    // The generator also makes objects with no prototype, which JSON.parse never does.
    fc.property(messages, (samples) => expectExact(structuredClone(samples))),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ["protobuf", wire],
  ["protojson", protojson],
])("%s loses nothing under any schema", async (_, { create }) => {
  await fc.assert(
    fc.property(schemasWithValues, ({ schema, values }) => {
      const codec = create({ schema, samples: values });
      for (const value of values) {
        const { level } = judgeFidelity(schema, value, codec.decode(codec.encode(value)));
        expect(level).not.toBe("lossy");
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("any keeps every digit of an integer, and the sign of zero", () => {
  const edges = [2n ** 53n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 64n, -(10n ** 30n)];
  expectExact([edges, [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 1e21, -0]], ANY);
});

test("a value nested to the limit is within protobufjs's", () => {
  const deep = Array.from({ length: 99 }).reduce((inner) => [inner, 1], [null]);
  expectExact([deep]);
  expectExact([deep], ANY);
});

test("a float keeps the sign of zero, and NaN", () => {
  const schema = schemaOf(object({ wide: float64, narrow: float32 }));
  expectExact(
    [
      { wide: -0, narrow: NaN },
      { wide: NaN, narrow: -0 },
    ],
    schema,
  );
});

test("an open enum takes two bytes for a member, and still carries another string", () => {
  const schema = { root: { kind: "enum", members: ["buy", "sell"], open: true }, definitions: {} };
  expect([...wire.create({ schema }).encode("sell")]).toEqual([8, 2]);
  expectExact(["buy", "hold", ""], schema);
});

test.each([
  ["protobuf", wire],
  ["protojson", protojson],
])("%s says where a lone surrogate is, and does not quote the string", (_, { create }) => {
  const sample = { user: { name: "secret\ud83c" } };
  const codec = create(contextOf([sample]));
  expect(() => codec.decode(codec.encode(sample))).toThrow(
    /^user\.name: a lone surrogate, which a protobuf string cannot hold$/,
  );
});

test("a throw inside a nested message does not spoil the next one", () => {
  const codec = wire.create(contextOf([{ items: [{ id: 1 }] }]));
  expect(() => codec.encode({ items: [null] })).toThrow();
  expect([...codec.encode({ items: [{ id: 1 }] })]).toEqual([10, 2, 8, 1]);
});

test("protobuf-prebuilt converts in prepare, and writes the same bytes", () => {
  const context = contextOf([[1, "a"]]);
  const codec = prebuilt.create(context);
  expect(codec.prepare([1, "a"])).toEqual({ item1: 1, item2: "a" });
  expect([...codec.encode(codec.prepare([1, "a"]))]).toEqual([8, 1, 18, 1, 97]);
});

test("the written mapping, with protobufjs and the written .proto, gives the measured bytes", () => {
  const samples = [...DISTINCT, { user_id: 2n ** 60n, '*/"\u2028': [1, "a"] }];
  const context = contextOf(samples);
  const codec = wire.create(context);
  withFiles(protobufFiles(context.schema), (folder) => {
    const mapping = createRequire(import.meta.url)(join(folder, "mapping.js"));
    const root = new protobuf.Root().loadSync(join(folder, "schema.proto"), mapping.parseOptions);
    const type = root.lookupType(mapping.typeName);
    for (const sample of samples) {
      const bytes = type.encode(mapping.toMessage(sample)).finish();
      expect(bytes).toEqual(codec.encode(sample));
      expect(mapping.fromMessage(type.decode(bytes))).toStrictEqual(sample);
    }
  });
});

test("an unknown kind or member, at any depth, decodes to undefined", () => {
  const { decode } = shippedCodec(
    protobufFiles(schemaOf(object({ list: array(union(enumOf(["a"]), uint(8))) }))),
  );
  expect(decode(fromHex("0a 02 08 01"))).toEqual({ list: ["a"] });
  expect(decode(fromHex("0a 02 08 02"))).toBeUndefined();
  expect(decode(fromHex("0a 02 18 01"))).toBeUndefined();
  expect(decode(new ArrayBuffer(0))).toEqual({ list: [] });
});

test("bundled for a page that forbids eval, the mapping gives the measured bytes", async () => {
  const samples = [...DISTINCT, { id: 2n ** 60n, rest: [1, "a"] }];
  const context = contextOf(samples);
  const entry = join(import.meta.dirname, "page.js");
  const { outputs } = await Bun.build({
    entrypoints: [entry],
    files: {
      [entry]: `import protobuf from "protobufjs/minimal.js";
        ${protobufFiles(context.schema)["mapping.js"].replace(/^export /gm, "")}
        globalThis.codec = createCodec(protobuf);`,
    },
    target: "browser",
    format: "iife",
  });
  const page = createContext({ TextDecoder }, { codeGeneration: { strings: false } });
  expect(() => runInContext("eval('1')", page)).toThrow();
  runInContext(await outputs[0].text(), page);
  const measured = wire.create(context);
  for (const sample of samples) {
    const bytes = page.codec.encode(sample);
    expect([...bytes]).toEqual([...measured.encode(sample)]);
    expect(page.codec.decode(bytes)).toEqual(sample);
  }
});

test("mapping.d.ts types what is sent and what is read", () => {
  const kinds = union(
    object({ type: literal("move"), x: uint(8) }),
    object({ type: literal("ping") }),
  );
  const use = `import { createCodec } from "./mapping.js";
    const { encode, decode } = createCodec({ Reader: 0, Writer: 0, util: 0 });
    const message = decode(encode({ type: "move", x: 1 }));
    export const x: number = message?.type === "move" ? message.x : 0;
    // @ts-expect-error
    encode({ type: "move" });
    // @ts-expect-error
    message.type;`;
  const tsc = join(import.meta.dirname, "../../../../node_modules/.bin/tsc");
  const { stdout, exitCode } = withFiles(
    { ...protobufFiles(schemaOf(kinds)), "use.ts": use },
    (cwd) => Bun.spawnSync([tsc, "--strict", "--noEmit", "--lib", "es2022", "use.ts"], { cwd }),
  );
  expect([stdout.toString(), exitCode]).toEqual(["", 0]);
});

const order = object({
  type: literal("order"),
  hp: uint(8),
  price: uint(32),
  "id?": uint(64),
  "side?": enumOf(["buy"]),
  "at?": tuple(float32, float32),
  "tags?": array(union(nothing, string)),
  "scores?": map(uint(32)),
  "extra?": any,
});
const mapping = mappingOf(protobufFiles(schemaOf(union(order, object({ type: literal("ping") })))));
const ORDER = { type: "order", hp: 1, price: 2 };

test.each([
  [{ hp: -5 }, "hp: expected an integer from 0 to 255, but found a number out of range"],
  [{ hp: 256 }, "hp: expected an integer from 0 to 255, but found a number out of range"],
  [{ hp: "1" }, "hp: expected an integer from 0 to 255, but found String"],
  [{ hp: undefined }, "hp: expected an integer from 0 to 255, but it is missing"],
  [{ price: 19.99 }, "price: expected an integer from 0 to 4294967295, but found a fraction"],
  [{ price: null }, "price: expected an integer from 0 to 4294967295, but found Null"],
  [{ coupon: "x" }, "coupon: the schema has no such field"],
  [{ id: 2 ** 60 }, "id: expected an integer from 0 to 18446744073709551615"],
  [{ side: "sell" }, "side: expected a member of the enum"],
  [{ at: [1, 2, 3] }, "at: expected an array of 2, but found one of 3"],
  [{ at: [1, 1e39] }, "at[1]: expected a float32, but found a number out of range"],
  [{ tags: ["a", null, 3] }, "tags[2]: expected a string, but found Number"],
  [{ scores: { secret: 0.5 } }, "scores.*: expected an integer"],
  [{ scores: new Map() }, "scores: expected an object, but found Map"],
  [{ extra: [new Date()] }, "extra[0]: expected a plain value, but found Date"],
  [{ type: "other" }, "type: expected the constant in the schema"],
])("a value that protobuf would change throws with its path: %p", (change, problem) => {
  for (const encode of [mapping.toMessage, mapping.createCodec(protobuf).encode]) {
    expect(() => encode({ ...ORDER, ...change })).toThrow(TypeError);
    expect(() => encode({ ...ORDER, ...change })).toThrow(problem);
    expect(encode({ ...ORDER, unset: undefined })).toEqual(encode(ORDER));
  }
});

test.each([
  [{ at: "2024-02-30T00:00:00Z" }, "at: expected an RFC 3339 time"],
  [{ wait: "1 hour" }, "wait: expected a duration in seconds"],
  [{ names: { one: "a" } }, "names.*: expected a key of type int32"],
  [{ rest: { id: 2n ** 60n } }, "rest.*: expected a JSON value, but found BigInt"],
  [{ text: "a", code: 1 }, "(message): expected one field of the oneof body, but found several"],
])("so does one that a person's own .proto cannot hold: %p", (message, problem) => {
  const proto = `syntax = "proto3";
    ${["timestamp", "duration", "struct"].map((name) => `import "google/protobuf/${name}.proto";`).join("")}
    message M {
      google.protobuf.Timestamp at = 1; google.protobuf.Duration wait = 2;
      google.protobuf.Struct rest = 3; map<int32, string> names = 4;
      oneof body { string text = 5; int32 code = 6; }
    }`;
  const { encode } = wire.create({ schema: readAs(proto, []).schema });
  expect(() => encode(message)).toThrow(problem);
});

test("whatever it is given, the mapping throws or carries it", async () => {
  const strays = fc.array(valuesOf(ANY), { minLength: 6, maxLength: 6 });
  /** A copy with one part, chosen by `at`, replaced or added. */
  const spoil = (value, stray, at) => {
    if (typeof value !== "object" || !value || value instanceof Uint8Array) return stray;
    const keys = Object.keys(value);
    const key = keys[at % (keys.length + 1)] ?? (Array.isArray(value) ? keys.length : "other");
    const part = spoil(Object.hasOwn(value, key) ? value[key] : null, stray, at + 1);
    return Array.isArray(value) ? value.toSpliced(key, 1, part) : { ...value, [key]: part };
  };
  const counts = { carried: 0, refused: 0 };
  const property = fc.property(schemasWithValues, strays, ({ schema, values }, strays) => {
    const codec = wire.create({ schema });
    for (const [at, stray] of [...strays, -5, 19.99, 2 ** 32, "\ud83c"].entries()) {
      const value = spoil(values[at % values.length], stray, at);
      let bytes = null;
      try {
        bytes = codec.encode(value);
      } catch (error) {
        expect(error.message).toMatch(/: (expected|the schema has no|a lone surrogate)/);
        if (stray !== "\ud83c") expect(findMisfit(schema, value)).toBeDefined();
        counts.refused++;
        continue;
      }
      expect(findMisfit(schema, value)).toBeUndefined();
      expect(judgeFidelity(schema, value, codec.decode(bytes)).level).not.toBe("lossy");
      counts.carried++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(Math.min(counts.carried, counts.refused)).toBeGreaterThan(30);
});
