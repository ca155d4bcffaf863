import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { judgeFidelity } from "../../../../src/codec/formats/fidelity.ts";
import * as protojson from "../../../../src/codec/formats/protobuf/protojson.ts";
import { readProtoMessages } from "../../../../src/codec/formats/protobuf/schema/from-json.ts";
import * as wire from "../../../../src/codec/formats/protobuf/wire.ts";
import { HAS_PROTOC, protoc, readAs, schemaOf, writeProto } from "../../../helpers/proto-files.ts";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const imports = (...names) =>
  names.map((name) => `import "google/protobuf/${name}.proto";`).join("");

/** Each has the files, one message as JSON, and the same message in protobuf's text format. */
const CASES = {
  "every scalar": {
    files: {
      "m.proto": `syntax = "proto3"; message M {
        sint64 s64 = 300; int32 i32 = 1; uint32 u32 = 2; sint32 s32 = 3; fixed32 f32 = 4;
        sfixed32 sf32 = 5; int64 i64 = 6; uint64 u64 = 7; fixed64 f64 = 8; sfixed64 sf64 = 9;
        float f = 10; double d = 11; bool on = 12; string text = 13; bytes data = 14;
        int32 zero = 15; optional int32 set_zero = 16; string to_string = 17; bytes none = 18;
        repeated int64 packed = 19; repeated sint32 loose = 20 [packed = false]; string _id = 21; }`,
    },
    json: {
      ...{ s64: "-9007199254740993", i32: -1, u32: 4294967295, s32: -2, f32: 3, sf32: -4 },
      ...{ i64: -9007199254740991, u64: "18446744073709551615", f64: 2n ** 63n, sf64: -5 },
      ...{ f: 0.5, d: -0, on: true, text: "é", data: "AQI=", zero: 0, setZero: 0, toString: "s" },
      ...{ packed: [1, "9223372036854775807"], loose: [-1, 1], _id: "x" },
    },
    text: `s64: -9007199254740993 i32: -1 u32: 4294967295 s32: -2 f32: 3 sf32: -4
      i64: -9007199254740991 u64: 18446744073709551615 f64: 9223372036854775808 sf64: -5
      f: 0.5 d: -0.0 on: true text: "é" data: "\\1\\2" set_zero: 0 to_string: "s"
      packed: [1, 9223372036854775807] loose: [-1, 1] _id: "x"`,
  },
  "maps, oneofs, enums and recursion": {
    files: {
      "m.proto": `syntax = "proto3"; message M {
        message A { enum State { UNKNOWN = 0; GONE = -1; } State state = 1; }
        message B { enum State { UNKNOWN = 0; } repeated State states = 1; }
        map<string, A> by_name = 1; map<uint64, string> by_id = 2; map<sint64, int64> by_delta = 3;
        map<bool, A.State> by_flag = 4; map<sint32, bytes> by_slot = 5; B b = 6;
        oneof body { int32 code = 7; M inner = 8 [json_name = "in"]; } }`,
    },
    json: {
      by_name: JSON.parse('{"__proto__": {"state": "GONE"}}'),
      ...{ by_id: { "18446744073709551615": "x" }, by_delta: { "-12345678": 0 } },
      ...{ by_flag: { false: "UNKNOWN" }, by_slot: { "-1": "" }, b: { states: [0, 7] } },
      in: { code: 0 },
    },
    text: `by_name { key: "__proto__" value { state: GONE } }
      by_id { key: 18446744073709551615 value: "x" } by_delta { key: -12345678 value: 0 }
      by_flag { key: false value: UNKNOWN } by_slot { key: -1 value: "" } b { states: [0, 7] }
      inner { code: 0 }`,
  },
  "the well-known types": {
    files: {
      "m.proto": `syntax = "proto3";
        ${imports("timestamp", "duration", "struct", "wrappers", "field_mask", "empty", "any")}
        message M { google.protobuf.Timestamp at = 1; repeated google.protobuf.Duration took = 2;
        google.protobuf.Struct bag = 3; google.protobuf.Value one = 4;
        google.protobuf.UInt64Value big = 5; google.protobuf.BoolValue off = 6;
        google.protobuf.FieldMask mask = 7; google.protobuf.Empty done = 8;
        google.protobuf.Any unused = 9; repeated google.protobuf.BytesValue blobs = 10; }`,
    },
    json: {
      ...{ at: "1969-12-31T23:59:59.000000001Z", took: ["-0.5s", "3s"], one: null },
      ...{ bag: { a: [0, "", false, {}] }, big: "18446744073709551615", off: false },
      ...{ mask: "userId,a.b", done: {}, blobs: [""] },
    },
    text: `at { seconds: -1 nanos: 1 } took { nanos: -500000000 } took { seconds: 3 }
      bag { fields { key: "a" value { list_value { values { number_value: 0 }
        values { string_value: "" } values { bool_value: false } values { struct_value {} } } } } }
      one { null_value: NULL_VALUE } big { value: 18446744073709551615 } off {}
      mask { paths: ["user_id", "a.b"] } done {} blobs {}`,
  },
  "proto2, with groups and extensions": {
    files: {
      "m.proto": `syntax = "proto2"; enum Level { HIGH = 2; LOW = 1; } message M {
        required int32 id = 1; optional int32 tries = 2 [default = 3]; optional Level level = 3;
        repeated int32 loose = 4; repeated int32 packed = 5 [packed = true];
        repeated group HitList = 6 { required string url = 7; } extensions 100 to 199; }
        extend M { optional string note = 100; }`,
    },
    json: {
      id: 0,
      level: "LOW",
      loose: [1, 2],
      packed: [1],
      hitlist: [{ url: "u" }],
      "[note]": "",
    },
    text: 'id: 0 level: LOW loose: [1, 2] packed: [1] HitList { url: "u" } [note]: ""',
  },
  "proto2 and proto3 in two packages": {
    files: {
      "m.proto": `syntax = "proto3"; import "old.proto";
        message M { int32 id = 1; old.v1.M legacy = 2; Batch batch = 3; } message Batch {}`,
      "old.proto": `syntax = "proto2"; package old.v1; enum Level { HIGH = 2; }
        message M { required int32 id = 1; required Level level = 2; repeated int32 loose = 3; }`,
    },
    json: { id: 0, legacy: { id: 0, level: "HIGH", loose: [1, 2] }, batch: {} },
    text: "legacy { id: 0 level: HIGH loose: [1, 2] } batch {}",
  },
};

describe.each(Object.entries(CASES))("a .proto with %s", (_, { files, json, text }) => {
  const read = readProtoMessages(schemaOf(files, "M"), [json]);
  const schema = JSON.parse(JSON.stringify(read.schema));
  const [value] = read.samples;

  test.skipIf(!HAS_PROTOC)("gives protoc's bytes, which the written .proto reads alike", () => {
    const bytes = wire.create({ schema }).encode(value);
    expect(hex(bytes)).toBe(hex(protoc(files, ["--encode=M"], text)));
    const written = { "schema.proto": writeProto(schema) };
    const reread = protoc(written, ["--decode=M"], bytes);
    expect(reread.toString()).not.toMatch(/^ *\d+[: ]/m);
    expect(hex(protoc(written, ["--encode=M"], reread))).toBe(hex(bytes));
  });

  test("comes back from both formats, alone and in a batch", () => {
    const batch = { ...schema, root: { kind: "array", items: schema.root } };
    for (const [type, message] of [
      [schema, value],
      [batch, [value, value]],
    ]) {
      const [binary, canonical] = [wire, protojson].map(({ create }) => {
        const codec = create({ schema: type });
        return judgeFidelity(type, message, codec.decode(codec.encode(message)));
      });
      expect(binary).toEqual({ level: "exact" });
      expect(canonical.level).not.toBe("lossy");
    }
  });
});

test("an edition's features decide the bytes", () => {
  const { schema, samples } = readAs(
    `edition = "2023"; message M { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT];
      repeated int32 c = 3 [features.repeated_field_encoding = EXPANDED];
      M d = 4 [features.message_encoding = DELIMITED]; repeated int32 e = 5; }`,
    [{ a: 0, b: 0, c: [1, 2], d: { b: 1 }, e: [3] }],
  );
  const codec = wire.create({ schema });
  expect(hex(codec.encode(samples[0]))).toBe("080018011802231001242a0103");
  expect(codec.decode(codec.encode(samples[0]))).toMatchObject(samples[0]);
});

test("protojson writes canonical JSON", () => {
  const { schema, samples } = readAs(
    `syntax = "proto3"; ${imports("timestamp")} enum Side { BUY = 0; SELL = 1; } message M {
      uint64 order_id = 1; Side side = 2; int32 count = 3; bytes data = 4 [json_name = "d"];
      google.protobuf.Timestamp at = 5; }`,
    [{ order_id: 2n ** 63n, side: 1, count: 0, data: "AQID", at: "2024-02-03T04:05:06.5Z" }],
  );
  expect(protojson.create({ schema }).encode(samples[0])).toBe(
    '{"orderId":"9223372036854775808","side":"SELL","d":"AQID","at":"2024-02-03T04:05:06.500Z"}',
  );
});

test("a Timestamp agrees with Date over the years 1 to 9999", async () => {
  const { schema } = readAs(
    `syntax = "proto3"; ${imports("timestamp")} message M { google.protobuf.Timestamp at = 1; }`,
    [],
  );
  const [binary, canonical] = [wire.create({ schema }), protojson.create({ schema })];
  const range = { min: new Date("0001-01-01Z"), max: new Date("9999-12-31Z"), noInvalidDate: true };
  const examples = ["2000-02-29", "1900-03-01", "2024-12-31"].map((day) => [new Date(day)]);
  await fc.assert(
    fc.property(fc.date(range), (date) => {
      const value = { at: date.toISOString().replace(".000", "") };
      // protobufjs prints the seconds through Date, so this checks the way in apart from the way out.
      expect(JSON.parse(canonical.encode(value))).toEqual(value);
      expect(binary.decode(binary.encode(value))).toEqual(value);
    }),
    { seed: 1, numRuns: 1000, examples },
  );
  const offset = binary.encode({ at: "2024-03-01T00:30:00.000001+01:00" });
  expect(binary.decode(offset)).toEqual({ at: "2024-02-29T23:30:00.000001Z" });
});
