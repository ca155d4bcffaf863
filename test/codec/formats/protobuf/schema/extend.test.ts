import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { judgeFidelity } from "../../../../../src/codec/formats/fidelity.ts";
import { protobufFiles } from "../../../../../src/codec/formats/protobuf/files.ts";
import { Breaking, extendLayout } from "../../../../../src/codec/formats/protobuf/schema/extend.ts";
import { parseLayout } from "../../../../../src/codec/formats/protobuf/schema/layout.ts";
import * as wire from "../../../../../src/codec/formats/protobuf/wire.ts";
import { findMisfit } from "../../../../../src/codec/schema/misfit.ts";
import { schemasWithValues } from "../../../../helpers/arbitraries.ts";
import {
  HAS_PROTOC,
  protoc,
  schemaOf as readProto,
  writeProto,
} from "../../../../helpers/proto-files.ts";
import { allowSlowTests } from "../../../../helpers/timeout.ts";
import { peerOf } from "../../../../ship/protobuf/peers.ts";
import {
  array,
  bool,
  bytes,
  enumOf,
  float32,
  float64,
  int,
  literal,
  map,
  nothing,
  object,
  schemaOf,
  string,
  tuple,
  uint,
  union,
} from "../../binary/schemas.ts";

allowSlowTests();

/** The shipped codec and the .proto of a schema, as an update of `earlier` if that is given. */
function version(root, earlier) {
  const schema = root.kind ? schemaOf(root) : root;
  const files = protobufFiles(
    schema,
    earlier && extendLayout(parseLayout(earlier.proto).layout, schema),
  );
  return { ...peerOf(files["mapping.js"]), proto: files["schema.proto"] };
}

const player = (extra) => object({ id: string, ...extra, state: enumOf(["idle", "run"]) });
const state = (extra) => tuple(literal("state"), object({ players: array(player(extra)) }));
const hit = tuple(literal("hit"), object({ "a-b": uint(8), side: enumOf(["L", "R"], true) }));
const emote = tuple(literal("emote"), object({ state: enumOf(["wave"]) }));
const SHIELDED = ["state", { players: [{ id: "a", shield: 3, state: "run" }] }];
const week1 = version(union(state({}), hit));
// What is new stands first here, where designing afresh would move every number after it.
const week2 = version(union(emote, state({ "shield?": uint(8) }), hit), week1);

test("a new field and a new kind keep every name and number", () => {
  expect(week2.proto.split("\n")).toEqual(expect.arrayContaining(week1.proto.split("\n")));
  expect(week2.proto).toContain("optional uint32 shield = 3;");
  expect(week2.proto).toContain("Emote emote = 3;");
  expect(week1.decode(week2.encode(SHIELDED))).toEqual([
    "state",
    { players: [{ id: "a", state: "run" }] },
  ]);
  expect(week1.decode(week2.encode(["emote", { state: "wave" }]))).toBeUndefined();
});

test.skipIf(!HAS_PROTOC)("protoc reads the new bytes with the old file", () => {
  const text = protoc(
    { "schema.proto": week1.proto },
    ["--decode=messages.Envelope"],
    week2.encode(SHIELDED),
  );
  expect(text.toString().replace(/\s+/g, " ")).toMatch(
    /^state { \w+ { players { id: "a" state: \w+_RUN 3: 3 } } } $/,
  );
});

test("the number of a kind that was removed is reserved, and goes to no other", () => {
  const { proto, decode } = version(union(state({}), emote), week1);
  expect(proto).toContain("reserved 2;");
  expect(proto).toContain("Emote emote = 3;");
  expect(decode(week1.encode(["hit", { "a-b": 1, side: "L" }]))).toBeUndefined();
});

const move = object({ type: literal("move"), x: uint(8) });
const chat = object({ type: literal("chat"), text: string });
const ping = object({ type: literal("ping") });
const [MOVE, PING] = [{ type: "move", x: 4 }, { type: "ping" }];
const ab = enumOf(["a", "b"]);

test.each([
  ["a range that the field holds", { v: uint(8) }, { v: uint(32) }, [0, 7, 70_000], []],
  ["a narrower type", { v: float64 }, { v: int(8) }, [0, -7], []],
  ["a closed enum's member", { v: enumOf(["b"]) }, { v: ab }, ["b"], ["a"]],
  [
    "an open enum's member",
    { v: enumOf(["b"], true) },
    { v: { ...ab, open: true } },
    ["a", "b", ""],
    [],
  ],
  ["an enum that opens", { v: ab }, { v: { ...ab, open: true } }, ["a"], ["c", ""]],
  ["a nullable enum", { v: ab }, { v: union(nothing, ab) }, ["a"], [null]],
  ["an optional enum", { v: ab }, { "v?": ab }, ["a"], [undefined]],
  ["a nullable union", { v: union(move, chat) }, { v: union(nothing, move, chat) }, [MOVE], [null]],
  ["an optional union", { v: union(move, chat) }, { "v?": union(move, chat) }, [MOVE], [undefined]],
  [
    "another kind of item",
    { v: array(union(move, chat)) },
    { v: array(union(move, ping, chat)) },
    [[], [MOVE]],
    [[MOVE, PING]],
  ],
])(
  "after %s, an older peer reads a value exactly or not at all",
  (_, before, after, read, unknown) => {
    const first = version(object(before));
    const second = version(object(after), first);
    const givenBack = wire.create({ schema: readProto({ "schema.proto": second.proto }) });
    for (const v of [...read, ...unknown]) {
      expect(first.decode(second.encode({ v }))).toEqual(read.includes(v) ? { v } : undefined);
      expect(second.decode(second.encode({ v }))).toEqual({ v });
      expect(givenBack.encode({ v })).toEqual(second.encode({ v }));
      if (!findMisfit(schemaOf(object(before)), { v }))
        expect(second.decode(first.encode({ v }))).toEqual({ v });
    }
    expect(version(object(after), second).proto).toBe(second.proto);
  },
);

test.each([
  [{ v: uint(32) }, { v: uint(64) }, "v is now a uint64, which a uint32 cannot hold"],
  [{ v: uint(8) }, { v: int(16) }, "v is now an int16, which a uint32 cannot hold"],
  [{ v: float32 }, { v: float64 }, "v is now a float64, which a float cannot hold"],
  [{ v: array(uint(8)) }, { v: array(float64) }, "v[] is now a float64"],
  [{ v: uint(64) }, { v: union(uint(64), float64) }, "v may now be a float64"],
  [{ v: union(uint(8), string) }, { v: union(float64, string) }, "v is now a float64"],
  [{ v: string }, { v: union(nothing, string) }, "v may now be null"],
  [{ "v?": string }, { "v?": union(nothing, string) }, "v may now be null"],
  [{ v: map(bool) }, { v: map(union(nothing, bool)) }, "v.* may now be null"],
  [{ v: nothing }, { v: union(nothing, bytes) }, "v may now be bytes"],
  [{ v: bytes }, { "v?": bytes }, "v may now be absent"],
  [{ v: array(string) }, { "v?": array(string) }, "v may now be absent"],
  [{ v: move }, { "v?": move }, "v may now be absent"],
  [{ v: literal("a") }, { v: ab }, "v may now be of another kind"],
  [{ v: array(move) }, { v: array(union(move, chat)) }, "v[] may now be of another kind"],
  [{ "v?": union(move, chat) }, { "v?": union(move, chat, ping) }, "v may now be of another kind"],
  [{ "v?": union(move, chat) }, { "v?": move }, "v has lost a type"],
  [
    { v: union(move, chat) },
    { v: union(object({ type: literal("move"), x: float64 }), chat) },
    "v.x is now a float64",
  ],
  [{ v: bool }, { v: bool, w: bool }, "w is new, but not optional"],
  [{ v: bool, w: bool }, { v: bool }, "w is gone"],
])("a change that a peer would misread is not made in place (%#)", (before, after, reason) => {
  const update = () => version(object(after), version(object(before)));
  expect(update).toThrow(Breaking);
  expect(update).toThrow(reason);
});

test("two places that share a type go on sharing an enum, and may grow apart", () => {
  const side = (members, extra) => object({ side: enumOf(members), ...extra });
  const first = version(object({ a: side(["x"]), b: side(["x"]) }));
  const second = version(
    object({ a: side(["x"], { "n?": bool }), b: side(["x", "y"], { "n?": string }) }),
    first,
  );
  expect(second.proto.match(/SIDE_\w+ = \d/g)).toEqual([
    "SIDE_UNSPECIFIED = 0",
    "SIDE_X = 1",
    "SIDE_Y = 2",
  ]);
  const message = { a: { side: "x", n: true }, b: { side: "y", n: "" } };
  expect(second.decode(second.encode(message))).toEqual(message);
});

test("any schema.proto is its own update, and given back it takes the same messages", async () => {
  const lines = (proto) => proto.split("\n").sort();
  const property = fc.property(schemasWithValues, ({ schema: drawn, values }) => {
    const schema = JSON.parse(JSON.stringify(drawn));
    const proto = writeProto(schema);
    const updated = version(schema, { proto });
    expect(lines(updated.proto)).toEqual(lines(proto));

    const read = JSON.parse(JSON.stringify(readProto({ "schema.proto": proto })));
    const givenBack = wire.create({ schema: read });
    for (const value of values) {
      expect(findMisfit(read, value)).toBeUndefined();
      expect(judgeFidelity(read, value, updated.decode(givenBack.encode(value))).level).not.toBe(
        "lossy",
      );
      expect(judgeFidelity(read, value, givenBack.decode(updated.encode(value))).level).not.toBe(
        "lossy",
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a schema.proto that is given back keeps its numbers in a batch", () => {
  const schema = readProto({ "schema.proto": week2.proto });
  const batch = wire.create({ schema: { ...schema, root: array(schema.root) } });
  const bytes = week2.encode(SHIELDED);
  expect([...batch.encode([SHIELDED])]).toEqual([10, bytes.length, ...bytes]);
});
