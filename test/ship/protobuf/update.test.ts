import { describe, expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../src/support/errors.ts";
import { ROOT } from "../../helpers/programs.ts";
import { HAS_PROTOC, protoc } from "../../helpers/proto-files.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { messagesIn, snapshot, useWire } from "../folders.ts";
import { peerOf } from "./peers.ts";

allowSlowTests();

const newWire = useWire();
const protobufOf = (wire) => ["schema.proto", "mapping.js", "mapping.d.ts"].map(wire.read);

async function deployed(messages, options, files) {
  const wire = newWire(files);
  await wire.generate(messages, options?.(wire));
  return { wire, old: peerOf(wire.read("mapping.js")) };
}

test.each([
  ["pb-widen", /^(cents|balance|pos): /, "cents is now"],
  ["pb-frac", /^ts: /, "ts may now be a float64"],
  ["pb-map", /^online\.\*: /, "online.* may now be null"],
])(
  "%s starts a second version, and the first gives no value that was not sent",
  async (name, path, reason) => {
    const [week1, week2] = ["w1", "w2"].map((week) =>
      join(ROOT, `test/fixtures/inputs/safety/${name}/${week}.ndjson`),
    );
    const { wire, old } = await deployed(week1);
    const before = protobufOf(wire);
    const { changes, written } = await wire.update(week2);
    expect(protobufOf(wire)).toEqual(before);
    expect(written).toContain(wire.path("codec.ts"));
    expect(changes.at(-1)).toContain(
      `version 2, in v2/ with the package messages.v2, since ${reason}`,
    );

    const next = peerOf(wire.read("v2/mapping.js"));
    expect([old.typeName, next.typeName]).toEqual(["messages.Payload", "messages.v2.Payload"]);
    const refused = messagesIn(week2).filter((message) => {
      expect(next.decode(next.encode(message))).toEqual(message);
      let frame = null;
      try {
        frame = old.encode(message);
      } catch (error) {
        expect(error.message).toMatch(path);
        return true;
      }
      expect(old.decode(frame)).toEqual(message);
      return false;
    });
    expect(refused).toContainEqual(messagesIn(week2)[Number(name === "pb-map")]);
  },
);

describe("a folder with a second version", () => {
  async function secondVersion() {
    const { wire } = await deployed([{ n: 1 }]);
    await wire.update([{ n: -1 }]);
    return wire;
  }

  test("updates that one in place, and then starts a third", async () => {
    const wire = await secondVersion();
    const [first, second] = [protobufOf(wire), peerOf(wire.read("v2/mapping.js"))];
    await wire.update([{ n: -1, on: true }]);
    expect(second.decode(peerOf(wire.read("v2/mapping.js")).encode({ n: -1, on: true }))).toEqual({
      n: -1,
    });
    await wire.update([{ n: null }]);
    expect(wire.read("v3/schema.proto")).toContain(
      'package messages.v3;\n\noption go_package = "./messages/v3";',
    );
    expect(protobufOf(wire)).toEqual(first);
    expect(await wire.update([{ n: null }])).toMatchObject({ written: [], changes: [] });
    const names = ["schema.proto", "v2/schema.proto", "v3/schema.proto"];
    if (HAS_PROTOC)
      protoc(Object.fromEntries(names.map((name) => [name, wire.read(name)])), ["-o", "all.pb"]);
  });

  test("is refused without it, and goes on without the first", async () => {
    const [lost, retired] = [await secondVersion(), await secondVersion()];
    rmSync(lost.path("v2"), { recursive: true });
    await expect(lost.update([{ n: 1, on: true }])).rejects.toThrow(
      /Restore that file or the folder v2/,
    );
    for (const name of ["schema.proto", "mapping.js"]) rmSync(retired.path(name));
    await retired.update([{ n: 1, on: true }]);
    expect(retired.read("v2/schema.proto")).toContain("optional bool on = 2;");
  });

  test("loses it when it is generated afresh", async () => {
    const wire = await secondVersion();
    await wire.generate([{ n: 1 }], { force: true });
    expect(existsSync(wire.path("v2/schema.proto"))).toBe(false);
  });
});

describe("an edit to schema.proto", () => {
  const MESSAGES = [
    ["hit", { "a-b": 1, hp: 2, by: null }],
    ["hit", { "a-b": 3, hp: 4, by: "x" }],
    ["say", { text: "hi" }],
  ];
  const NEWER = ["hit", { crit: true, "a-b": 1, hp: 2, by: null }];
  const SCHEMA = `import { z } from "zod/v4";
    export default z.union([
      z.tuple([z.literal("hit"), z.strictObject({ "a-b": z.uint32(), hp: z.uint32(), by: z.string().nullable() })]),
      z.tuple([z.literal("say"), z.strictObject({ text: z.string() })]),
    ]);`;
  const deploy = () =>
    deployed(MESSAGES, (wire) => ({ schema: wire.path("mine.ts") }), { "mine.ts": SCHEMA });

  test.each([
    ["a field's name", "uint32 hp", "uint32 health", '// The key "hp".\n  uint32 health = 2;'],
    ["a type's name", /HitData/g, "Blow", "message Blow {"],
    ["a kind's name", "Hit hit", "Hit strike", "Hit strike = 1;"],
    ["no comments", / *\/\/.*\n/g, "", '// The key "a-b".\n  uint32 a_b = 1;'],
    ["a field that is left out", "uint32 hp = 2;", "", "uint32 hp = 2;"],
    ["a comment", "  uint32 hp", "  // Points.\n  uint32 hp", "// Points.\n  uint32 hp = 2;"],
    ["a package", /messages/g, "game", 'package game;\n\noption go_package = "./game";'],
    [
      "a reserved number",
      "  uint32 hp",
      "  reserved 4 to 8;\n  uint32 hp",
      "optional bool crit = 9;",
    ],
    [
      "a new field's number",
      "  uint32 hp",
      "  optional bool crit = 12;\n  uint32 hp",
      "optional bool crit = 12;",
    ],
    ["a BOM and CRLF", /^|\n/g, (end) => (end ? "\r\n" : "\ufeff"), "optional bool crit = 4;"],
  ])("moves no number: %s", async (_, from, to, result) => {
    const { wire, old } = await deploy();
    wire.edit("schema.proto", from, to);
    await wire.update([NEWER]);
    expect(wire.read("schema.proto")).toContain(result);
    expect(wire.read("mapping.js")).not.toMatch(/Points|go_package/);
    const next = peerOf(wire.read("mapping.js"));
    for (const message of MESSAGES) expect(next.encode(message)).toEqual(old.encode(message));
    expect(old.decode(next.encode(NEWER))).toEqual(MESSAGES[0]);
  });

  test.each([
    ["hp = 2", "hp = 7", "HitData.hp had the number 2, and now has 7"],
    ["hp = 2", "health = 7", "HitData.health is new, but older peers cannot skip it"],
    [/a_b(.*\n.*)hp/, "hp$1a_b", "HitData.hp had the number 2, and now has 1"],
    ["uint32 hp", "fixed32 hp", "HitData.hp has another type or label"],
    ["optional string", "string", "HitData.by has another type or label"],
    ["message Hit {", "message {", "Cannot read"],
  ])("is refused if peers would misread it: %s to %s", async (from, to, problem) => {
    const { wire } = await deploy();
    wire.edit("schema.proto", from, to);
    const before = snapshot(wire.out);
    for (const schema of to === "hp = 7" ? [undefined, wire.path("schema.proto")] : [undefined]) {
      const error = await wire.update(MESSAGES, { schema, force: true }).catch((error) => error);
      expect([error instanceof InputError, error.message]).toEqual([
        true,
        expect.stringContaining(problem),
      ]);
    }
    expect(snapshot(wire.out)).toEqual(before);
  });

  test("that adds a field is the next version when it is given back", async () => {
    const { wire, old } = await deploy();
    wire.edit("schema.proto", "  uint32 hp", "  optional bool crit = 12;\n  uint32 hp");
    const { kept } = await wire.update([NEWER], { schema: wire.path("schema.proto") });
    expect(kept).toEqual([wire.path("schema.proto")]);
    const frame = peerOf(wire.read("mapping.js")).encode(NEWER);
    expect([[...frame.slice(-2)], old.decode(frame)]).toEqual([[12 << 3, 1], MESSAGES[0]]);
  });
});

describe("a person's own .proto", () => {
  const OWN = `syntax = "proto3"; package shop.v1; enum Side { BUY = 0; SELL = 1; }
    message M { Side side = 4; int32 unit_count = 5; oneof body { string text = 7; int32 code = 9; } }`;
  const SELL = { side: "SELL", unitCount: 2, text: "a" };
  const own = (wire) => ({ schema: wire.path("own.proto") });
  const deploy = () => deployed([SELL, { code: -1 }], own, { "own.proto": OWN });

  test("keeps its bytes through two updates", async () => {
    const { wire, old } = await deploy();
    await wire.update([{ ...SELL, a: 1 }]);
    await wire.update([{ side: "HOLD", b: 1 }]);
    const next = peerOf(wire.read("mapping.js"));
    expect([...next.encode(SELL)]).toEqual([32, 1, 40, 2, 58, 1, 97]);
    expect(next.decode(old.encode({ code: -1 }))).toEqual({ side: "BUY", unitCount: 0, code: -1 });
    expect(old.decode(next.encode({ side: "HOLD" }))).toBeUndefined();
    expect(() => next.encode({ text: "a", code: 1 })).toThrow("one field of the oneof body");
  });

  test("in proto2 keeps a group in place, but not a new member, which peers would drop", async () => {
    const proto = `syntax = "proto2"; enum Side { BUY = 3; }
      message M { required Side side = 1; optional group Note = 2 { optional string text = 3; } }`;
    const message = { side: "BUY", note: { text: "a" } };
    const { wire, old } = await deployed([message], own, { "own.proto": proto });
    await wire.update([{ ...message, rush: true }]);
    expect(old.decode(peerOf(wire.read("mapping.js")).encode({ ...message, rush: true }))).toEqual(
      message,
    );
    expect((await wire.update([{ side: "SELL" }])).changes.at(-1)).toContain("which proto2 drops");
  });

  test("is followed when it grows, refused when a number moves, and else starts a version", async () => {
    const { wire } = await deploy();
    const update = (text) => {
      writeFileSync(wire.path("own.proto"), text);
      return wire.update([SELL, { code: -1 }], own(wire));
    };
    const grown = OWN.replace("oneof", "bool rush = 30; oneof");
    await update(grown);
    expect([...peerOf(wire.read("mapping.js")).encode({ rush: true })]).toEqual([240, 1, 1]);
    await expect(update(grown.replace("= 5", "= 6"))).rejects.toThrow("had the number 5");
    await update(grown.replace("int32 unit", "int64 unit"));
    expect(wire.read("v2/schema.proto")).toMatch(/package shop\.v2;.*int64 unit_count = 5;/s);
    await update(grown.replace("int32 unit", "bool late = 31; int64 unit"));
    expect(wire.read("v2/schema.proto")).toMatch(/package shop\.v2;.*bool late = 31;/s);
  });
});
