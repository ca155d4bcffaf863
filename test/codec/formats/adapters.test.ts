import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { AvroLayout } from "../../../src/codec/formats/avro/layout.ts";
import { compileConversion } from "../../../src/codec/formats/conversion.ts";
import { findBigIntNodes } from "../../../src/codec/formats/sample-survey.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import { toJsonSchema } from "../../../src/codec/schema/to-json-schema.ts";
import { schemasWithValues } from "../../helpers/arbitraries.ts";
import { readAs } from "../../helpers/proto-files.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import {
  any,
  array,
  bytes,
  enumOf,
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
import { createCodec, outcomeOf, roundTrip } from "./formats.ts";

allowSlowTests();

const typed = (root, ...samples) => ({ schema: schemaOf(root), samples });
const inferred = (...samples) => ({ schema: inferSchema(samples), samples });
const hexOf = async (name, workload) => (await roundTrip(name, workload)).payloads.map(toHex);

describe("json", () => {
  test("writes bytes as base64 and big integers as rounded numbers", async () => {
    const value = { body: Uint8Array.of(1, 2, 255), id: 2n ** 53n + 1n, rest: [{ n: 2n ** 60n }] };
    const root = object({ body: bytes, id: uint(64), rest: any });
    const { payloads, decoded } = await roundTrip("json", typed(root, value));
    expect(payloads).toEqual([
      '{"body":"AQL/","id":9007199254740992,"rest":[{"n":1152921504606847000}]}',
    ]);
    expect(decoded[0].body).toEqual(Uint8Array.of(1, 2, 255));
  });

  test("is lossy, and still the baseline, where bytes and text share a place", async () => {
    const workload = typed(union(bytes, string), "not base64!", "AQL/");
    expect(await outcomeOf("json", workload)).toBe("lossy at (message)");
  });

  test("converts only the 64-bit fields that hold a BigInt", () => {
    const [safe, big] = [int(64), int(64)];
    const root = object({ safe: array(safe), big: map(union(nothing, big)) });
    const holdsBigInt = findBigIntNodes(typed(root, { safe: [2 ** 52], big: { a: 2n ** 60n } }));
    expect([holdsBigInt(safe), holdsBigInt(big)]).toEqual([false, true]);

    const context = typed(root, { safe: [2 ** 52], big: { a: 1 } });
    const rules = { changes: findBigIntNodes(context), emit: () => "return 0;" };
    expect(compileConversion(context.schema, rules)).toBeUndefined();
  });
});

describe.each(["msgpack", "msgpackr", "msgpackr-records", "cbor", "avro"])("%s", (name) => {
  test("keeps safe integers as numbers and the rest as BigInts, to the last bit", async () => {
    const safe = [0, 2 ** 32, -(2 ** 32) - 1, -(2 ** 52) - 1, 2 ** 53 - 1, 1 - 2 ** 53];
    const signed = [...safe, 2n ** 53n, -(2n ** 53n), -(2n ** 63n), 2n ** 63n - 1n];
    expect((await roundTrip(name, typed(int(64), ...safe))).decoded).toEqual(safe);
    expect((await roundTrip(name, typed(int(64), ...signed))).decoded).toEqual(signed);
    const unsigned = [7, 2n ** 64n - 1n];
    expect((await roundTrip(name, typed(uint(64), ...unsigned))).decoded).toEqual(unsigned);
  });

  test("takes a batch of messages that nest as deep as the limit", async () => {
    let [root, value] = [uint(8), 1];
    for (let depth = 0; depth <= 100; depth++) [root, value] = [array(root), [value]];
    expect(await outcomeOf(name, typed(root, value))).toBe("exact");
  });
});

describe("MessagePack and CBOR", () => {
  test("@msgpack/msgpack writes a millisecond time as an integer", async () => {
    expect(await hexOf("msgpack", inferred(1700000000000))).toEqual(["cf 00 00 01 8b cf e5 68 00"]);
  });

  test("bytes are a plain byte string, with no tag", async () => {
    expect(await hexOf("cbor", typed(bytes, Uint8Array.of(9)))).toEqual(["41 09"]);
    expect(await hexOf("msgpackr", typed(bytes, Uint8Array.of(9)))).toEqual(["c4 01 09"]);
  });

  test("an integer past 64 bits is a finding, and no error that quotes it", async () => {
    const workload = inferred({ wei: 10n ** 21n + 1n });
    expect(await outcomeOf("msgpack", workload)).toBe("lossy at wei");
    expect(await outcomeOf("msgpackr", workload)).toBe("lossy at wei");
    expect(await outcomeOf("cbor", workload)).toBe("exact");
  });

  test.each(["msgpackr", "msgpackr-records", "cbor", "cbor+gzip+zod"])(
    "%s says whether its native add-on is on",
    async (name) => expect((await createCodec(name, inferred(1))).nativeAddon).toBeBoolean(),
  );
});

describe("msgpackr-records", () => {
  test("gives the commonest keys one byte, and shares more than the default 32 lists", async () => {
    const samples = Array.from({ length: 70 }, (_, index) => ({ [`k${index}`]: 1 }));
    const fields = Object.fromEntries(samples.map((_, index) => [`k${index}?`, uint(8)]));
    const workload = typed(object(fields), ...samples, ...samples, { k69: 2 });
    const { payloads, decoded } = await roundTrip("msgpackr-records", workload);
    expect(decoded).toEqual(workload.samples);
    expect([payloads[69], payloads[0], payloads[68]].map(toHex)).toEqual([
      "40 01",
      "41 01",
      "65 01 01",
    ]);
  });

  test("never grows its table, so a peer reads keys that no sample had", async () => {
    const workload = inferred({ a: 1 });
    const sender = await createCodec("msgpackr-records", workload);
    const receiver = await createCodec("msgpackr-records", workload);
    sender.encode({ b: 2 });
    expect(receiver.decode(sender.encode([{ b: 3 }, { a: 4 }]))).toEqual([{ b: 3 }, { a: 4 }]);
  });

  test("keeps a map's keys out of the table", async () => {
    expect(await hexOf("msgpackr-records", typed(map(uint(8)), { x: 1 }))).toEqual(["81 a1 78 01"]);
  });
});

describe("avro", () => {
  test("has a standard schema for odd keys, tuples, open enums and absence", () => {
    const root = object({
      "a-b": tuple(uint(32)),
      side: enumOf(["buy"], true),
      "note?": string,
      "owner?": union(nothing, uint(8)),
    });
    expect(new AvroLayout(schemaOf(root), () => false).write()).toEqual({
      type: "record",
      name: "Record1",
      fields: [
        {
          name: "_0a_b",
          type: { type: "record", name: "Record2", fields: [{ name: "_0", type: "long" }] },
        },
        { name: "side", type: [{ type: "enum", name: "Enum3", symbols: ["buy"] }, "string"] },
        { name: "note", type: ["null", "string"], default: null },
        { name: "owner", type: [{ type: "record", name: "Absent", fields: [] }, "null", "int"] },
      ],
    });
  });

  test("spends one byte on a small value in an exact 64-bit field", async () => {
    const [small, big] = await hexOf("avro", typed(int(64), -1, 2n ** 62n));
    expect([small, big]).toEqual(["01", "80 80 80 80 80 80 80 80 80 01"]);
  });

  test("spends one byte on a null of unknown type", async () => {
    expect(await hexOf("avro", typed(any, null, ""))).toEqual(["00", "04 22 22"]);
    expect((await roundTrip("avro", typed(any, null, ""))).decoded).toEqual([null, ""]);
  });

  test("says why it cannot take an array that holds itself", async () => {
    const schema = schemaOf(ref("List"), { List: array(ref("List")) });
    await expect(createCodec("avro", { schema, samples: [[]] })).rejects.toThrow(
      "Avro can only recurse through a record",
    );
  });

  test("refuses a misfit without quoting it", async () => {
    const codec = await createCodec("avro", typed(uint(8), 1));
    expect(() => codec.encode("secret")).toThrow(
      /^avsc refuses a value that does not fit the Avro schema$/,
    );
  });
});

test("fast-json's schema merges variants, and so needs no anyOf", () => {
  const root = union(nothing, object({ t: literal("a"), n: uint(8) }), object({ t: literal("b") }));
  expect(toJsonSchema(schemaOf(root))).toEqual({
    type: ["null", "object"],
    properties: { t: { type: "string" }, n: { type: "integer" } },
    required: ["t"],
  });
});

describe("on random schemas", () => {
  const holds = (values, isSought) => {
    let found = false;
    JSON.stringify(values, (key, value) => {
      found ||= isSought(value, key);
      return typeof value === "bigint" ? 0 : value;
    });
    return found;
  };
  const isBeyondJson = (value) =>
    typeof value === "bigint" ||
    value instanceof Uint8Array ||
    (typeof value === "number" && !Number.isFinite(value));
  const check = (predicate) =>
    fc.assert(fc.asyncProperty(schemasWithValues, predicate), { seed: 7, numRuns: 120 });

  test("fast-json decodes to what json does", () =>
    check(async ({ schema, values }) => {
      fc.pre(!holds(values, (value) => typeof value === "number" && !Number.isFinite(value)));
      const { decoded } = await roundTrip("json", { schema, samples: values });
      expect((await roundTrip("fast-json", { schema, samples: values })).decoded).toEqual(decoded);
    }));

  test("avro loses nothing outside its documented limits", () =>
    check(async ({ schema, values }) => {
      const text = JSON.stringify(schema);
      fc.pre(schema.root.kind !== "ref" || schema.definitions.Self.kind === "object");
      fc.pre(!(text.includes('"any"') && holds(values, isBeyondJson)));
      fc.pre(!(text.includes('"map"') && holds(values, (_, key) => key === "__proto__")));
      const { fidelity } = await roundTrip("avro", { schema, samples: values });
      expect(fidelity.level).not.toBe("lossy");
    }));
});

test.each(["json", "fast-json"])(
  "%s spells a .proto's values as the capture does",
  async (name) => {
    const lines = [
      '{"id":"1800000000000000001","placedMs":"1790000000000","n":1,"side":1,"ratio":0.5}',
      '{"id":"7","placedMs":"-1","n":"18446744073709551615","side":0,"ratio":"NaN"}',
      '{"id":"0","placedMs":"0","n":2,"side":1,"ratio":2}',
    ];
    const proto = `syntax = "proto3"; enum Side { BUY = 0; SELL = 1; }
    message M { int64 id = 1; int64 placed_ms = 2; uint64 n = 3; Side side = 4; double ratio = 5; }`;
    const { payloads, fidelity } = await roundTrip(
      name,
      readAs(
        proto,
        lines.map((line) => JSON.parse(line)),
      ),
    );
    expect([payloads, fidelity]).toEqual([lines, { level: "exact" }]);
  },
);
