import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import protobuf from "protobufjs";
import descriptorJson from "protobufjs/google/protobuf/descriptor.json";
import { describeProtobuf } from "../../../../src/codec/formats/protobuf/descriptor.ts";
import {
  HAS_PROTOC,
  inOwnPackages,
  readAs,
  withFiles,
  writeProto,
} from "../../../helpers/proto-files.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";
import {
  any,
  array,
  enumOf,
  literal,
  map,
  nothing,
  object,
  schemaOf,
  string,
  uint,
  union,
} from "../binary/schemas.ts";

allowSlowTests();

const JAVA_LIBRARY = "/usr/share/java/protobuf.jar";
const HAS_JAVA = HAS_PROTOC && Bun.which("javac") !== null && existsSync(JAVA_LIBRARY);

const SUFFIXES = `Value Bytes Count List Map Case Builder OrBuilder BuilderList OrBuilderList
  FieldBuilder ValueList ValueMap OrDefault OrThrow ValueOrThrow NotSet`.split(/\s+/);
const RESERVED = `descriptor class serializedSize cachedSize defaultInstance unknownFields allFields
  descriptorForType parserForType defaultInstanceForType initializationErrorString bitField0
  memoizedIsInitialized field repeatedField oneof parser hashCode initialized`.split(/\s+/);
const KINDS = `builder schema schemaOuterClass string object override deprecated suppressWarnings
  move moveBuilder moveOrBuilder kindCase kindNotSet`.split(/\s+/);

const keyed = (keys, type) => Object.fromEntries(keys.map((key) => [key, type]));

test.skipIf(!HAS_JAVA)("the .proto compiles for Java whatever the keys", () => {
  const status = enumOf(["a", "a_value", "unrecognized"]);
  const inner = object({ n: uint(8) });
  const types = [string, status, inner, union(string, uint(8))].flatMap((type) => [
    type,
    array(type),
  ]);
  const derived = keyed([...SUFFIXES.map((suffix) => `x${suffix}`), "mutableX", "allX"], uint(8));
  const messages = [...types, map(status)].map((x, index) =>
    object(index % 2 ? { x, ...derived } : { ...derived, x }),
  );
  const roots = [
    object({ ...messages, ...keyed(RESERVED, uint(8)), kindCase: object({ kind: types[6] }) }),
    union(...KINDS.map((kind) => object({ type: literal(kind) }))),
  ];
  const files = inOwnPackages(roots.map((root) => writeProto(schemaOf(root))));
  const errors = withFiles(files, (cwd) => {
    const run = (...command) => Bun.spawnSync(command, { cwd }).stderr.toString();
    return (
      run("protoc", "--java_out=.", ...Object.keys(files)) +
      run("javac", "-nowarn", "-cp", JAVA_LIBRARY, ...new Bun.Glob("**/*.java").scanSync(cwd))
    );
  });
  expect(errors.replace(/^Note: .*\n/gm, "")).toBe("");
});

const DESIGNED = schemaOf(
  union(
    object({
      "note?": union(nothing, string),
      by_id: map(enumOf(["a"])),
      "n?": uint(8),
      rest: any,
    }),
    string,
  ),
);
const DECLARED = [
  `syntax = "proto3"; import "google/protobuf/timestamp.proto"; import "google/protobuf/struct.proto";
  message M { enum E { option allow_alias = true; A = 0; B = 0; } E e = 1 [json_name = "x"];
    repeated int32 loose = 2 [packed = false]; google.protobuf.Timestamp at = 3;
    google.protobuf.Struct bag = 4; }`,
  `syntax = "proto2"; package a.b; message M { required int32 id = 1;
    repeated group HitList = 2 { optional string url = 3; } }`,
].map((text) => readAs(text, []).schema);

test.skipIf(!HAS_PROTOC).each([DESIGNED, ...DECLARED])(
  "the descriptor set is protoc's (%#)",
  (schema) => {
    const { proto, descriptorSet } = describeProtobuf(schema);
    const expected = withFiles({ "schema.proto": proto }, (cwd) => {
      Bun.spawnSync(["protoc", "--include_imports", "-oset.bin", "schema.proto"], { cwd });
      return readFileSync(join(cwd, "set.bin"));
    });
    const type = protobuf.Root.fromJSON(descriptorJson).lookupType("FileDescriptorSet");
    const [ours, theirs] = [descriptorSet, expected].map(
      (bytes) => type.decode(bytes).toJSON().file,
    );
    expect(ours.at(-1)).toEqual(theirs.at(-1));
    const byName = (a, b) => a.name.localeCompare(b.name);
    const types = (file) => [file.name, file.messageType.toSorted(byName), file.enumType];
    expect(ours.map(types)).toEqual(theirs.map(types));
  },
);

test("the description names the root message, and the .proto names a Go package", () => {
  const { messageType, proto } = describeProtobuf(DECLARED[1]);
  expect(messageType).toBe("a.b.M");
  expect(proto).toContain('option go_package = "./a/b";');
});
