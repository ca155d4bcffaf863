import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { judgeFidelity } from "../../../../src/codec/formats/fidelity.ts";
import { protobufFiles } from "../../../../src/codec/formats/protobuf/files.ts";
import * as wire from "../../../../src/codec/formats/protobuf/wire.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { schemasWithValues } from "../../../helpers/arbitraries.ts";
import {
  HAS_PROTOC,
  protoc,
  schemaOf as readProto,
  shippedCodec,
  writeProto,
} from "../../../helpers/proto-files.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";
import {
  array,
  bytes,
  enumOf,
  float64,
  int,
  literal,
  nothing,
  object,
  schemaOf,
  string,
  tuple,
  uint,
  union,
} from "../binary/schemas.ts";

allowSlowTests();

/** The files and the shipped codec of a schema, as an update of `earlier` if that is given. */
function version(root, earlier) {
  const warnings = [];
  const files = protobufFiles(schemaOf(root), earlier, (text) => warnings.push(text));
  return { ...shippedCodec(files), proto: files["schema.proto"], warnings };
}

const player = (extra) => object({ id: string, ...extra, state: enumOf(["idle", "run"]) });
const state = (extra) => tuple(literal("state"), object({ players: array(player(extra)) }));
const hit = tuple(literal("hit"), object({ "a-b": uint(8), side: enumOf(["L", "R"], true) }));
const emote = tuple(literal("emote"), object({ state: enumOf(["wave"]) }));
const WEEK_1 = union(state({}), hit);
// What is new stands first here, where designing afresh would move every number after it.
const WEEK_2 = union(emote, state({ "shield?": uint(8) }), hit);
const SHIELDED = ["state", { players: [{ id: "a", shield: 3, state: "run" }] }];
const UNSHIELDED = ["state", { players: [{ id: "a", state: "run" }] }];

/** As version 0.1 wrote it. */
const RELEASED = `// Each message on the wire is a messages.Envelope.
syntax = "proto3";

package messages;

message Envelope {
  oneof kind {
    State state = 1;
    Hit hit = 2;
  }
}

message State {
  // Item 1 is always "state".

  StateItem2 item2 = 1;
}

message StateItem2 {
  repeated Player players = 1;
}

message Player {
  string id = 1;
  State2 state = 2;
}

enum State2 {
  STATE2_UNSPECIFIED = 0;
  STATE2_IDLE = 1;
  STATE2_RUN = 2;
}

message Hit {
  // Item 1 is always "hit".

  HitItem2 item2 = 1;
}

message HitItem2 {
  // The key "a-b".
  uint32 a_b = 1;
  // The string holds what the enum does not list.
  Side side = 2;
  string side_other = 3;
}

enum Side {
  SIDE_UNSPECIFIED = 0;
  SIDE_L = 1;
  SIDE_R = 2;
}
`;

describe.each([
  ["this version", writeProto(schemaOf(WEEK_1))],
  ["version 0.1", RELEASED],
])("an update of a schema.proto from %s", (_, deployed) => {
  const week1 = version(WEEK_1);
  const week2 = version(WEEK_2, deployed);

  test("keeps every name and number, and has nothing to warn of", () => {
    const code = (text) =>
      text
        .replace(/ *\/\/.*/g, "")
        .split("\n")
        .filter(Boolean);
    expect(code(week2.proto)).toEqual(expect.arrayContaining(code(deployed)));
    expect(week2.proto).toContain("optional uint32 shield = 3;");
    expect(week2.proto).toContain("Emote emote = 3;");
    expect(week2.warnings).toEqual([]);
  });

  test("lets each week read the other, and week 1 tells the new kind apart", () => {
    expect(week1.decode(week2.encode(SHIELDED))).toEqual(UNSHIELDED);
    expect(week1.decode(week2.encode(["emote", { state: "wave" }]))).toBeUndefined();
    for (const side of ["R", "up"]) {
      const message = ["hit", { "a-b": 7, side }];
      expect(week2.decode(week1.encode(message))).toEqual(message);
    }
  });

  test.skipIf(!HAS_PROTOC)("gives bytes that protoc reads with week 1's file", () => {
    const options = ["--decode=messages.Envelope"];
    const text = protoc({ "schema.proto": deployed }, options, week2.encode(SHIELDED));
    expect(text.toString().replace(/\s+/g, " ")).toMatch(
      /^state { \w+ { players { id: "a" state: \w+_RUN 3: 3 } } } $/,
    );
  });
});

test("an update keeps the package, the options and the comments that a person edited", () => {
  const edited = writeProto(schemaOf(object({ hp: uint(8) })))
    .replaceAll("messages", "game")
    .replace("./game", "example.com/game")
    .replace("  uint32 hp = 1;", "  reserved 8;\n  // Hit points.\n  fixed32 hp = 7;");
  const { proto } = version(object({ hp: uint(16), "name?": string }), edited);
  expect(proto).toContain('package game;\n\noption go_package = "example.com/game";');
  expect(proto).toContain("// Hit points.\n  fixed32 hp = 7;\n  optional string name = 9;");
});

test("a person's own .proto keeps its bytes through two updates and when given back", () => {
  const own = `syntax = "proto3"; enum Side { BUY = 0; SELL = 1; }
    message M { Side side = 4; oneof body { string text = 7; int32 code = 9; } }`;
  const root = object({ side: enumOf(["BUY", "SELL"]), "text?": string, "code?": int(32) });
  const second = version(root, version(root, own).proto);
  const givenBack = wire.create({ schema: readProto({ "schema.proto": second.proto }) });
  for (const codec of [second, givenBack]) {
    expect([...codec.encode({ side: "SELL", text: "a" })]).toEqual([32, 1, 58, 1, 97]);
    expect(codec.decode(Uint8Array.of(72, 5))).toEqual({ side: "BUY", code: 5 });
  }
  expect(second.warnings).toEqual([]);
});

test("the number of a kind that was removed is reserved, and goes to no other", () => {
  const { proto, warnings } = version(union(state({}), emote), version(WEEK_1).proto);
  expect(proto).toContain("reserved 2;");
  expect(proto).toContain("Emote emote = 3;");
  expect(warnings).toEqual([expect.stringContaining("hit is no longer used")]);
});

const move = object({ type: literal("move"), x: uint(8) });
const chat = object({ type: literal("chat"), text: string });
const MOVE = { type: "move", x: 4 };
const CHAT = { type: "chat", text: "hi" };
const [EMPTY, BLOB] = [Uint8Array.of(), Uint8Array.of(1, 2)];

test.each([
  ["a wider integer", uint(32), uint(64), [0, 7], [2n ** 60n], undefined],
  ["a new member", enumOf(["a"]), enumOf(["b", "a"]), ["a"], ["b"], undefined],
  ["an enum that opens", enumOf(["a"]), enumOf(["a"], true), ["a"], ["b"], undefined],
  ["an object in a union", move, union(move, chat), [MOVE], [CHAT], undefined],
  ["a number in a union", uint(8), union(uint(8), string), [0, 7], ["a"], undefined],
  ["a list in a union", array(move), union(array(move), chat), [[], [MOVE]], [CHAT], undefined],
  ["a null that gains a type", nothing, union(nothing, string), [null], ["", "a"], undefined],
  ["a sign", uint(32), int(64), [0, 7], [-1], "new field"],
  ["a fraction", uint(8), float64, [0, 7], [0.5], "new field"],
  ["a list of fractions", array(uint(8)), array(float64), [[], [1]], [[1, 0.5]], "new field"],
  ["a nullable string", string, union(nothing, string), ["", "a"], [null], undefined],
  ["nullable bytes", bytes, union(nothing, bytes), [EMPTY, BLOB], [null], undefined],
  ["bytes in a union", bytes, union(bytes, string), [BLOB], [EMPTY, "a"], "empty bytes"],
  ["a nullable list", array(string), union(nothing, array(string)), [[], ["a"]], [null], undefined],
  ["a constant that varies", literal("a"), enumOf(["a", "b"]), ["a"], ["b"], "the one value"],
  ["a new kind of item", array(move), array(union(move, chat)), [[MOVE]], [[CHAT]], "new kinds"],
  ["a nullable item", array(move), array(union(nothing, move)), [[MOVE]], [[null]], "new kinds"],
])("after %s, old and new peers share the old values", (_, before, after, olds, news, warning) => {
  const first = version(object({ v: before }));
  const second = version(object({ v: after }), first.proto);
  for (const v of olds) {
    expect(first.decode(second.encode({ v }))).toEqual({ v });
    expect(second.decode(first.encode({ v }))).toEqual({ v });
  }
  const givenBack = wire.create({ schema: readProto({ "schema.proto": second.proto }) });
  for (const v of [...olds, ...news]) {
    expect(second.decode(second.encode({ v }))).toEqual({ v });
    expect(givenBack.encode({ v })).toEqual(second.encode({ v }));
  }
  expect(second.warnings).toEqual(warning ? [expect.stringMatching(`^v: .*${warning}`)] : []);
  const third = version(object({ v: after }), second.proto);
  expect([third.proto, third.warnings]).toEqual([second.proto, []]);
});

test("a field that becomes optional warns of what older peers cannot say", () => {
  const first = version(object({ n: uint(8), list: array(string) }));
  const second = version(object({ "n?": uint(8), "list?": array(string) }), first.proto);
  expect(second.decode(first.encode({ n: 0, list: ["a"] }))).toEqual({ list: ["a"] });
  expect(first.decode(second.encode({}))).toEqual({ n: 0, list: [] });
  expect(second.warnings).toEqual([
    expect.stringMatching(/^n: .*leave out a zero/),
    expect.stringMatching(/^list: .*arrives as empty/),
  ]);
});

test("bytes that become optional warn that an older peer's empty value reads as absent", () => {
  const first = version(object({ blob: bytes }));
  const second = version(object({ "blob?": bytes }), first.proto);
  expect(second.decode(first.encode({ blob: BLOB }))).toEqual({ blob: BLOB });
  expect(second.decode(first.encode({ blob: EMPTY }))).toEqual({});
  expect(second.warnings).toEqual([expect.stringMatching(/^blob: .*empty bytes/)]);
});

test("two places that share an enum go on sharing it when one gains a member", () => {
  const side = (...members) => object({ side: enumOf(members) });
  const first = version(object({ a: side("x"), b: side("x") }));
  const { proto } = version(object({ a: side("x"), b: side("x", "y") }), first.proto);
  expect(proto.match(/SIDE_\w+ = \d/g)).toEqual([
    "SIDE_UNSPECIFIED = 0",
    "SIDE_X = 1",
    "SIDE_Y = 2",
  ]);
});

test("a root that becomes a union keeps the bytes of its first kind", () => {
  const first = version(move);
  const second = version(union(move, chat), first.proto);
  expect([...second.encode(MOVE)]).toEqual([8, 4]);
  expect([MOVE, CHAT].map((message) => second.decode(second.encode(message)))).toEqual([
    MOVE,
    CHAT,
  ]);
});

test("any schema.proto is its own update, and given back it takes the same messages", async () => {
  await fc.assert(
    fc.property(schemasWithValues, ({ schema, values }) => {
      const proto = writeProto(schema);
      const warnings = [];
      const updated = protobufFiles(schema, proto, (text) => warnings.push(text));
      expect([updated["schema.proto"], warnings]).toEqual([proto, []]);

      const read = JSON.parse(JSON.stringify(readProto({ "schema.proto": proto })));
      const [givenBack, shipped] = [wire.create({ schema: read }), shippedCodec(updated)];
      for (const value of values) {
        expect(findMisfit(read, value)).toBeUndefined();
        const { level } = judgeFidelity(read, value, shipped.decode(givenBack.encode(value)));
        expect(level).not.toBe("lossy");
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a schema.proto that is given back keeps its numbers in a batch", () => {
  const { proto, encode } = version(WEEK_2, RELEASED);
  const schema = readProto({ "schema.proto": proto });
  const batch = wire.create({ schema: { ...schema, root: array(schema.root) } });
  const bytes = encode(SHIELDED);
  expect([...batch.encode([SHIELDED])]).toEqual([10, bytes.length, ...bytes]);
});

test("a schema.proto that cannot be read is an input error", () => {
  expect(() => version(move, "message {")).toThrow("Cannot keep the field numbers of schema.proto");
});
