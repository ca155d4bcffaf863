import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadFileWorkloads } from "../../../src/capture/index.ts";

const leaf = (kind) => ({ kind });
const int = (bits, signed) => ({ kind: "int", bits, signed });
const union = (...variants) => ({ kind: "union", variants });
const array = (items) => ({ kind: "array", items });
const tuple = (...items) => ({ kind: "tuple", items });
const tag = (value) => ({ kind: "literal", value });
/** A key that ends in `?` is optional. */
const object = (...entries) => ({
  kind: "object",
  fields: entries.map(([key, type]) => ({
    name: key.replace(/\?$/, ""),
    type,
    optional: key.endsWith("?"),
  })),
});

const level = object(
  ["at", tuple(leaf("float64"), int(16, false))],
  ["note", union(leaf("null"), leaf("string"))],
);
const trade = object(
  ["e", tag("trade")],
  ["E", int(64, false)],
  ["delta", int(64, true)],
  ["price", leaf("float64")],
  ["size?", int(32, false)],
  ["levels", array(level)],
);
const chat = object(
  ["e", tag("chat")],
  ["from", { kind: "enum", members: ["bot", "user"], open: true }],
  ["größe?", array(leaf("string"))],
  ["blob", leaf("bytes")],
  ["seen", { kind: "map", values: leaf("bool") }],
  ["thread", { kind: "ref", name: "Reply" }],
);
const Reply = object(["text", leaf("string")], ["replies", array({ kind: "ref", name: "Reply" })]);

/** Batches of a tagged union, all of which a typed language can declare. */
export const regular = {
  schema: { root: array(union(trade, chat)), definitions: { Reply } },
  samples: [
    [
      {
        e: "trade",
        E: 1.7e12,
        delta: -5e9,
        price: 0.1 + 0.2,
        levels: [
          { at: [1.5, 2], note: null },
          { at: [0, 0], note: "" },
        ],
      },
      { e: "trade", E: 2n ** 60n, delta: -(2n ** 60n), price: 2, size: 0, levels: [] },
    ],
    [],
    [
      {
        e: "chat",
        from: "bot",
        größe: [],
        blob: new Uint8Array([0, 255, 128]),
        seen: { "": true, "a b": false },
        thread: { text: "héllo 🎲 <&>", replies: [{ text: "", replies: [] }] },
      },
      { e: "chat", from: "?", blob: new Uint8Array(), seen: {}, thread: { text: "", replies: [] } },
    ],
  ],
};

/** Each would end a string, a comment or a struct tag if it were pasted into source. */
const ODD_KEYS = [
  '"`); panic(1) //',
  "'''\nraise SystemExit #{exit}",
  "a,omitempty",
  "-",
  "",
  "class",
];

/** What no struct can hold: a tuple of two types, odd keys, and null beside absent. */
export const irregular = {
  schema: {
    root: tuple(
      leaf("string"),
      object(...ODD_KEYS.map((key) => [key, int(8, false)])),
      object(["maybe?", union(leaf("null"), int(8, false))]),
      object(["either?", union(leaf("string"), leaf("bool"))], ["rest", leaf("any")]),
    ),
    definitions: {},
  },
  samples: [
    [{ maybe: null }, { either: false, rest: [1, { a: null }, 2.5, 1.7e12] }],
    [{ maybe: 0 }, { either: "", rest: null }],
    [{}, { rest: "text" }],
  ].map((rest) => ["move", Object.fromEntries(ODD_KEYS.map((key, at) => [key, at])), ...rest]),
};

const PROTO = `syntax = "proto3";
package shop.v1;
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
message Order {
  enum Side { BUY = 0; SELL = 1; }
  message Line { int32 count = 1; optional Side side = 2; }
  map<int32, Line> lines = 1;
  google.protobuf.Struct extra = 2;
  map<string, google.protobuf.Struct> extras = 3;
  google.protobuf.Timestamp placed_at = 4;
  google.protobuf.Int32Value limit = 5;
  string from = 6;
  oneof class { int32 hash = 7; Line self = 8; }
}`;

const ORDERS = [
  {
    lines: { 1: { count: 2 }, 2: { side: "BUY" } },
    extra: { fields: { a: 1 }, list: [null, true] },
    extras: { first: { a: { b: "c" } } },
    placedAt: "2024-05-06T07:08:09.123Z",
    limit: 0,
    from: "web",
    hash: 0,
  },
  { extra: {}, self: {} },
  {},
];

/** A user's own .proto, with well-known types and names that are keywords elsewhere. */
export async function declared(dir) {
  const [schema, file] = [join(dir, "order.proto"), join(dir, "orders.ndjson")];
  writeFileSync(schema, PROTO);
  writeFileSync(file, ORDERS.map((order) => JSON.stringify(order)).join("\n"));
  return (await loadFileWorkloads([file], { schema }))[0];
}
