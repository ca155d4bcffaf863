import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { inferSchema } from "../../../../../src/codec/schema/infer/index.ts";
import { schemas } from "../../../../helpers/arbitraries.ts";
import {
  HAS_PROTOC,
  inOwnPackages,
  protoc,
  schemaOf,
  writeProto,
} from "../../../../helpers/proto-files.ts";

const STRING = { kind: "string" };
const field = (name, type, optional = false) => ({ name, type, optional });
const object = (...fields) => ({ kind: "object", fields });
const protoFor = (root) => writeProto({ root, definitions: {} });

test("a union of tagged messages is written as a person would write it", () => {
  const trade = object(
    field("type", { kind: "literal", value: "trade" }),
    field("tradeId", { kind: "int", signed: false, bits: 64 }),
    field("side", { kind: "enum", members: ["buy", "sell-short"], open: true }),
    field("levels", { kind: "array", items: { kind: "tuple", items: [STRING, STRING] } }),
    field("delta", { kind: "int", signed: true, bits: 16 }, true),
    field("a-b", { kind: "union", variants: [STRING, { kind: "null" }] }),
  );
  expect(protoFor({ kind: "union", variants: [trade, STRING] })).toBe(
    `// Each message on the wire is a messages.Envelope.
// The comments say how each type appears in JSON. Keep them, since wirebench reads them.
syntax = "proto3";

package messages;

option go_package = "./messages";

// In JSON this is its field's value, with no object around it.
message Envelope {
  oneof kind {
    Trade trade = 1;
    string text = 2;
  }
}

// "type" is always "trade".
message Trade {
  uint64 trade_id = 1;
  Side side = 2;
  // Holds the values that the field above cannot.
  string side_other = 3;
  repeated Level levels = 4;
  optional sint32 delta = 5;
  // The key "a-b".
  // Unset means null.
  optional string a_b = 6;
}

enum Side {
  SIDE_UNSPECIFIED = 0;
  SIDE_BUY = 1;
  SIDE_SELL_SHORT = 2; // "sell-short"
}

// In JSON this is an array.
message Level {
  string item1 = 1;
  string item2 = 2;
}
`,
  );
});

test("a variant with a number for its tag is named by the key", () => {
  const tag = (name, value) => field(name, { kind: "literal", value });
  const variants = [object(tag("op", 0), tag("t", "READY")), object(tag("op", 11))];
  expect(protoFor({ kind: "union", variants })).toContain("Ready ready = 1;\n    Op11 op_11 = 2;");
});

test("types that would share a name, or have none, are named by their place or their keys", () => {
  const state = (...members) => field("state", { kind: "enum", members, open: false });
  const tag = (value) => ({ kind: "literal", value });
  const variants = [
    { kind: "tuple", items: [tag("join"), object(field("player", object(state("idle"))))] },
    {
      kind: "tuple",
      items: [tag("lobby"), object(state("open"), field("u", STRING), field("U", STRING))],
    },
    object(field("id", STRING), field("result", STRING)),
    object(field("id", STRING), field("error", STRING)),
  ];
  const proto = protoFor({ kind: "union", variants });
  expect(proto.match(/(?<=^(message|enum) )\w+/gm).join(" ")).toBe(
    "Envelope Join JoinData Player JoinState Lobby LobbyData LobbyState ResultMessage ErrorMessage",
  );
  expect(proto).toContain("string u_upper = 3;");
});

test("an enum keeps its aliases", () => {
  const body = "option allow_alias = true;\n  BUY = 0;\n  BID = 0;";
  const text = `syntax = "proto3"; enum Side { ${body} } message M { Side side = 1; }`;
  expect(writeProto(schemaOf({ "m.proto": text }))).toContain(body);
});

test("the one-byte numbers go to the fields that are always sent", () => {
  const rare = Array.from({ length: 20 }, (_, index) => field(`rare${index}`, STRING, true));
  expect(protoFor(object(...rare, field("id", STRING)))).toContain("  string id = 1;");
});

test("field numbers skip the range that protobuf reserves", () => {
  const fields = Array.from({ length: 19_000 }, (_, index) => field(`f${index + 1}`, STRING));
  expect(protoFor(object(...fields))).toEndWith("f18999 = 18999;\n  string f19000 = 20000;\n}\n");
});

test.skipIf(!HAS_PROTOC)("protoc accepts the file for any schema and any keys", async () => {
  const words = [
    "",
    "é",
    "a_b",
    "aB",
    "AB",
    "1",
    "message",
    "option",
    "google",
    "messages",
    "kind",
  ];
  const members = [...words, "unspecified", "\n", "*/"];
  const awkward = [
    object(...words.map((name) => field(name, { kind: "enum", members, open: true }))),
    object(...words.map((name) => field(name, object(field(name, { kind: "null" }, true)), true))),
    object(field("log", { kind: "map", values: STRING }), field("logEntry", object())),
  ].map((root) => ({ root, definitions: {} }));
  const inferred = fc.array(fc.jsonValue(), { minLength: 1, maxLength: 4 }).map(inferSchema);
  const all = [
    ...awkward,
    ...(await fc.sample(fc.oneof(schemas, inferred), { seed: 1, numRuns: 150 })),
  ];
  const files = inOwnPackages(all.map(writeProto));
  expect(() => protoc(files, ["-o", "descriptors.bin"])).not.toThrow();
});
