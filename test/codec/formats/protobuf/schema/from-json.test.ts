import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readProtoMessages } from "../../../../../src/codec/formats/protobuf/schema/from-json.ts";
import { readProtoSchema } from "../../../../../src/codec/formats/protobuf/schema/from-proto.ts";
import { findMisfit } from "../../../../../src/codec/schema/misfit.ts";
import { readAs, schemaOf } from "../../../../helpers/proto-files.ts";

const SCHEMA = schemaOf({
  "m.proto": `syntax = "proto3";
    import "google/protobuf/any.proto"; import "google/protobuf/duration.proto";
    import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
    import "google/protobuf/wrappers.proto";
    message M {
      enum Side { option allow_alias = true; BUY = 0; SELL = 1; ASK = 1; }
      uint32 count = 1; int64 big = 2; float ratio = 3; double size = 4; bytes data = 5;
      Side side = 6; google.protobuf.Timestamp at = 7; google.protobuf.Duration took = 8;
      google.protobuf.Int32Value limit = 9; google.protobuf.Value extra = 10;
      google.protobuf.Any detail = 11; map<int32, bool> seen = 12; repeated M parts = 13;
      oneof pay { string voucher = 14; string card_id = 15; }
    }`,
});

test.each([
  [{ count: "7" }, { count: 7 }],
  [{ count: "1e3" }, { count: 1000 }],
  [{ big: "-9223372036854775808" }, { big: -9223372036854775808n }],
  [{ big: "12" }, { big: 12 }],
  [{ size: 10n ** 20n }, { size: 1e20 }],
  [{ ratio: "-Infinity" }, { ratio: Number.NEGATIVE_INFINITY }],
  [{ data: "+/8=" }, { data: new Uint8Array([251, 255]) }],
  [{ data: "-_8" }, { data: new Uint8Array([251, 255]) }],
  [{ side: 1 }, { side: "SELL" }],
  [{ side: "ASK" }, { side: "SELL" }],
  [{ side: 9 }, { side: "9" }],
  [{ at: "2024-03-01T00:30:00.12+01:00" }, { at: "2024-02-29T23:30:00.120Z" }],
  [{ took: "-0.0000001s" }, { took: "-0.000000100s" }],
  [{ limit: 0 }, { limit: 0 }],
  [{ limit: null, parts: null, extra: null }, { extra: null }],
  [{ seen: { "007": true } }, { seen: { 7: true } }],
])("JSON is read by protobuf's rules (%#)", (json, value) => {
  const { schema, samples } = readProtoMessages(SCHEMA, [json]);
  expect(samples).toStrictEqual([value]);
  expect(findMisfit(schema, samples[0])).toBeUndefined();
});

test.each([
  [{ count: -5 }, "count", "out of range (0 to 4294967295)"],
  [{ count: 1.5 }, "count", "expected an integer"],
  [{ big: 2n ** 63n }, "big", "out of range"],
  [{ ratio: 1e39 }, "ratio", "out of range for a float"],
  [{ data: "a b" }, "data", "expected base64"],
  [{ side: "sell" }, "side", "not a member of the enum M.Side"],
  [{ at: "2023-02-29T00:00:00Z" }, "at", "expected an RFC 3339 time"],
  [{ took: "90" }, "took", "expected a duration"],
  [{ seen: { x: true } }, "seen", "expected an integer as the key"],
  [{ seen: { 1: 1 } }, "seen.*", "expected true or false"],
  [{ parts: [{}, { colour: 1 }] }, "parts[1].colour", "not a field of M"],
  [{ parts: [null] }, "parts[0]", "expected an object"],
  [{ voucher: "a", cardId: "b" }, "cardId", "a second member of the oneof pay"],
  [{ card_id: "a", cardId: "b" }, "cardId", "given under both of its names"],
  [{ voucher: "\ud83c" }, "voucher", "half a surrogate pair"],
  [{ detail: { "@type": "x/M" } }, "detail", "google.protobuf.Any is not supported"],
  ["pong", "(message)", "expected an object"],
])("a misfit gives its path (%#)", (json, path, problem) => {
  const { samples, misfits } = readProtoMessages(SCHEMA, [{}, json]);
  expect(samples).toEqual([{}]);
  expect(misfits).toEqual([{ index: 1, path, problem: expect.stringContaining(problem) }]);
});

test("proto2 refuses a missing required field, and a number that its enum lacks", () => {
  const proto = "enum E { A = 1; } message M { required int32 id = 1; optional E e = 2; }";
  const { misfits } = readAs(proto, [{ e: 1 }, { id: 1, e: 2 }]);
  expect(misfits.map(({ path }) => path)).toEqual(["id", "e"]);
});

test("each key takes its commoner spelling, and an unused one follows the rest", () => {
  const proto = `syntax = "proto3";
    message M { int32 user_id = 1; int32 room_id = 2; int32 seat_id = 3; }`;
  const messages = [{ userId: 1 }, { userId: 2 }, { user_id: 3, room_id: 4 }, { userId: 5 }];
  const { schema, samples } = readAs(proto, messages);
  expect(schema.root.fields.map(({ name }) => name)).toEqual(["userId", "room_id", "seatId"]);
  expect(samples[2]).toEqual({ userId: 3, room_id: 4 });
});

test("no default is filled in, and only a field that some message omits is optional", () => {
  const proto = 'syntax = "proto3"; message M { int32 a = 1; int32 b = 2; }';
  const { schema, samples } = readAs(proto, [{ a: 0 }, { b: 0, a: 1 }]);
  expect(JSON.stringify(samples)).toBe('[{"a":0},{"b":0,"a":1}]');
  expect(schema.root.fields.map(({ optional }) => optional)).toEqual([false, true]);
});

test("the example .proto types every message beside it", () => {
  const examples = join(import.meta.dir, "../../../../../examples");
  const lines = readFileSync(join(examples, "sensor.ndjson"), "utf8").trim().split("\n");
  const schema = readProtoSchema(join(examples, "sensor.proto"));
  const { samples, misfits } = readProtoMessages(
    schema,
    lines.map((line) => JSON.parse(line)),
  );
  expect(misfits).toEqual([]);
  expect(samples).toHaveLength(40);
});

test.each([
  ["the file", "option features.enum_type = CLOSED; enum E { A = 1; }", 1],
  ["the enum", "enum E { option features.enum_type = CLOSED; A = 1; }", 1],
  ["nothing", "enum E { Z = 0; A = 1; }", 0],
])(
  "where %s closes an edition's enum, only a closed one refuses an undeclared number",
  (_, enumText, count) => {
    const text = `edition = "2023"; ${enumText} message M { E e = 1; }`;
    expect(readAs(text, [{ e: 1 }, { e: 7 }]).misfits).toHaveLength(count);
  },
);
