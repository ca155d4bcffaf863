import { expect, test } from "bun:test";
import { join } from "node:path";
import { readProtoSchema } from "../../../../../src/codec/formats/protobuf/schema/from-proto.ts";
import { InputError } from "../../../../../src/support/errors.ts";
import { schemaOf, withFiles } from "../../../../helpers/proto-files.ts";

const PROTO3 = 'syntax = "proto3";';
const presenceOf = ({ root }) =>
  root.fields.map(({ optional, zeroIsAbsent }) => {
    if (zeroIsAbsent) return "implicit";
    return optional ? "explicit" : "required";
  });

test("a field keeps its number, its wire type and both of its names", () => {
  const schema = schemaOf({
    "m.proto": `${PROTO3} package a.b; message M { sfixed64 at_ns = 7; }`,
  });
  expect(schema).toEqual({
    root: {
      kind: "object",
      proto: { name: "M", package: "a.b" },
      fields: [
        {
          name: "at_ns",
          type: { kind: "int", signed: true, bits: 64, proto: { scalar: "sfixed64" } },
          optional: true,
          zeroIsAbsent: true,
          proto: { name: "at_ns", jsonName: "atNs", number: 7 },
        },
      ],
    },
    definitions: {},
  });
});

test.each([
  [
    `${PROTO3} message E {} message M { int32 a = 1; optional int32 b = 2; E c = 3; oneof o { int32 d = 4; } }`,
    ["implicit", "explicit", "explicit", "explicit"],
  ],
  [
    "message M { required int32 a = 1; optional int32 b = 2; repeated int32 c = 3; }",
    ["required", "explicit", "implicit"],
  ],
  [
    `edition = "2023"; message M { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT];
     int32 c = 3 [features.field_presence = LEGACY_REQUIRED]; }`,
    ["explicit", "implicit", "required"],
  ],
])("presence follows the file's syntax (%#)", (text, expected) => {
  expect(presenceOf(schemaOf({ "m.proto": text }, "M"))).toEqual(expected);
});

test("a recursive message is a reference, and the schema is plain JSON", () => {
  const schema = schemaOf({ "m.proto": `${PROTO3} message Tree { repeated Tree twigs = 1; }` });
  expect(schema.root).toEqual({ kind: "ref", name: "Tree" });
  expect(schema.definitions.Tree.fields[0].type).toEqual({ kind: "array", items: schema.root });
  expect(JSON.parse(JSON.stringify(schema))).toStrictEqual(schema);
});

test("an import is found from a folder above the file, and is read once", () => {
  const schema = schemaOf({
    "api/v1/m.proto": `\uFEFF${PROTO3} import "api/v1/a.proto"; import "base/b.proto"; message M { A a = 1; }`,
    "api/v1/a.proto": `${PROTO3} import "base/b.proto"; message A { B b = 1; }`,
    "base/b.proto": `${PROTO3} message B {}`,
  });
  expect(Object.keys(schema.definitions)).toEqual(["A", "B"]);
});

test("an import elsewhere needs --proto-path, and the error says so", () => {
  const files = {
    "app/m.proto": `${PROTO3} import "money.proto"; message M { Money price = 1; }`,
    "vendor/money.proto": `${PROTO3} message Money {}`,
  };
  withFiles(files, (folder) => {
    const file = join(folder, "app/m.proto");
    expect(() => readProtoSchema(file)).toThrow(/import "money.proto".*--proto-path/);
    const schema = readProtoSchema(file, { protoPath: [join(folder, "vendor")] });
    expect(Object.keys(schema.definitions)).toEqual(["Money"]);
  });
});

test("imports that only carry options may be missing, and custom options are read past", () => {
  const text = `${PROTO3} import "validate/validate.proto"; import "google/protobuf/descriptor.proto";
    extend google.protobuf.FieldOptions { string unit = 50000; }
    message M { int32 a = 1 [(validate.rules).int32.gt = 0, (unit) = "m"]; }`;
  expect(schemaOf({ "m.proto": text }).root.fields).toHaveLength(1);
});

const SEVERAL = {
  "m.proto": `${PROTO3} package p; message A { message Id {} } message B { message Id {} }`,
};

test.each(["p.B", ".p.B", "B"])("--type %s finds the message", (type) => {
  expect(schemaOf(SEVERAL, type).root.proto.name).toBe("B");
});

test.each([
  [undefined, "has several messages. Choose one with --type: p.A, p.B."],
  ["Id", 'has several named "Id". Choose one with --type: p.A.Id, p.B.Id.'],
  ["C", 'Unknown --type "C". Choose from: p.A, p.A.Id, p.B, p.B.Id.'],
])("--type %s lists the choices", (type, message) => {
  expect(() => schemaOf(SEVERAL, type)).toThrow(message);
});

test.each([
  [`${PROTO3}\nmessage M {\n int32 a = ;\n}`, /m\.proto is not a valid .proto file.*line 3/],
  [`${PROTO3} message M { Missing a = 1; }`, /m\.proto: .*Missing/],
  [`${PROTO3} enum E { A = 0; }`, /declares no message/],
])("a broken file is an input error that names it (%#)", (text, message) => {
  expect(() => schemaOf({ "m.proto": text })).toThrow(InputError);
  expect(() => schemaOf({ "m.proto": text })).toThrow(message);
});
