import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../src/support/errors.ts";
import { execute, INPUTS, ROOT, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { messagesIn, snapshot, useWire, WEEK_1, WEEK_2 } from "./folders.ts";

allowSlowTests();

const newWire = useWire();
const RELEASED = join(ROOT, "test/fixtures/released/fabd5ec/game");

const withoutShields = (message) =>
  JSON.parse(JSON.stringify(message, (key, value) => (key === "shield" ? undefined : value)));

function releasedWire() {
  const wire = newWire();
  cpSync(RELEASED, wire.out, { recursive: true });
  return wire;
}

async function freshWire(messages = WEEK_1) {
  const wire = newWire();
  await wire.generate(messages);
  return wire;
}

/** Generates for `before` and updates for `after`. `receive` gives what an old client gets. */
async function evolve(before, after) {
  const wire = await freshWire(before);
  const old = await wire.load("codec.ts");
  const { changes } = await wire.update(after);
  const server = (await wire.load("versions.ts")).codecFor(old.protocol);
  const receive = (message) => {
    const frame = server.encodeOrJson(message);
    return [typeof frame === "string" ? "text" : "binary", old.decode(frame)];
  };
  return { changes, server, receive };
}

describe.each([
  ["a folder of this release", freshWire],
  ["a folder of release 0.1.0", releasedWire],
])("%s", (_, makeWire) => {
  test("old clients get bytes without the new field, and the new kind as JSON", async () => {
    const wire = await makeWire();
    const old = await wire.load("codec.ts");
    const { changes } = await wire.update(WEEK_2);
    expect(changes).toEqual([
      '[1].players[].shield in "state": new optional field',
      'new kind of message: "emote"',
    ]);
    const newest = await wire.load("codec.ts");
    const { protocols, codecFor } = await wire.load("versions.ts");
    expect(protocols).toEqual([newest.protocol, old.protocol]);
    expect([codecFor("chat"), codecFor("__proto__")]).toEqual([undefined, undefined]);
    for (const message of messagesIn(WEEK_2)) {
      expect(newest.decode(codecFor(newest.protocol).encode(message))).toEqual(message);
      const frame = codecFor(old.protocol).encodeOrJson(message);
      const isNewKind = message[0] === "emote";
      expect(frame).toEqual(
        isNewKind ? JSON.stringify(message) : old.encode(withoutShields(message)),
      );
    }
    for (const message of messagesIn(WEEK_1)) {
      expect(codecFor(old.protocol).decode(old.encode(message))).toEqual(message);
    }
  });

  test.skipIf(!Bun.which("protoc"))(
    "protoc reads week 2's bytes with week 1's .proto",
    async () => {
      const wire = await makeWire();
      const protoc = (folder, direction, stdin) =>
        Bun.spawnSync(["protoc", `--${direction}=messages.Envelope`, "schema.proto"], {
          cwd: folder,
          stdin,
        }).stdout;
      const week1 = newWire({ "schema.proto": wire.read("schema.proto") });
      const encodeAll = async (messages) => {
        const { toMessage, typeName, parseOptions } = await wire.load("mapping.js");
        const { Root } = await import("protobufjs");
        const type = new Root()
          .loadSync(wire.path("schema.proto"), parseOptions)
          .lookupType(typeName);
        return messages.map((message) => type.encode(toMessage(message)).finish());
      };
      const messages = messagesIn(WEEK_2)
        .filter(([kind]) => kind !== "emote")
        .slice(0, 3);
      const before = await encodeAll(messages.map(withoutShields));
      await wire.update(WEEK_2);
      const read = (bytes) => protoc(week1.out, "decode", bytes).toString();
      const after = (await encodeAll(messages)).map(read);
      expect(after.join()).toMatch(/hp: 100/);
      // protoc shows a field that it does not know by its number.
      expect(after.map((text) => text.replace(/^ *\d+: \d+\n/gm, ""))).toEqual(before.map(read));
    },
  );
});

test("messages that already fit change nothing", async () => {
  const wire = releasedWire();
  const before = snapshot(wire.out);
  expect(await wire.update(WEEK_1)).toMatchObject({ written: [], changes: [] });
  expect(snapshot(wire.out)).toEqual(before);
});

test("a schema edited by hand becomes a version, and the deployed one is still served", async () => {
  const wire = releasedWire();
  const old = await wire.load("codec.ts");
  wire.edit(
    "schema.zod.ts",
    "hp: z.uint32(),",
    "hp: z.int().min(0).max(100), mana: z.uint32().optional(),",
  );
  await wire.update(WEEK_1);
  const server = (await wire.load("versions.ts")).codecFor(old.protocol);
  const player = { id: "a", x: 1, y: 2, angle: 3, hp: 4, state: "run" };
  const state = (players) => ["state", { tick: 1, t: 2, players }];
  expect(old.decode(server.encode(state([{ ...player, mana: 9 }])))).toEqual(state([player]));
});

describe("what an old client gets", () => {
  const move = { type: "move", id: 1, x: 5, y: 6 };

  test.each([
    ["a larger integer", { ...move, x: 2 ** 40 }, "x: uint32 is now uint64"],
    ["a negative integer", { ...move, x: -1 }, "x: uint32 is now int64"],
    ["a fraction", { ...move, x: 0.5 }, "x: uint32 is now float64"],
    ["a null", { ...move, x: null }, "x: may now be null"],
    ["a missing field", { type: "move", id: 1, y: 6 }, "x: now optional"],
  ])("%s goes as JSON, without the new field", async (_, message, change) => {
    const { changes, receive, server } = await evolve([move], [{ ...message, z: 7 }]);
    expect(changes).toContain(change);
    expect(receive({ ...message, z: 7 })).toEqual(["text", message]);
    expect(() => server.encode(message)).toThrow(/^x: /);
    expect(receive({ ...move, z: 7 })).toEqual(["binary", move]);
  });

  test.each([
    [move, { ...move, z: 1 }, { type: "emote", id: 1, z: 2 }],
    [
      ["move", { x: 1, y: 2 }],
      ["move", { x: 1, y: 2, z: 3 }],
      ["emote", { z: 2 }],
    ],
    [
      ["move", { x: 1, y: 2 }],
      ["move", { x: 1, y: 2, z: 3 }],
      ["chat", "hello"],
    ],
    [{ trade: { cents: 1 } }, { trade: { cents: 1, z: 3 } }, { ping: 1 }],
  ])("a second kind beside a lone one goes whole (%#)", async (first, widened, second) => {
    const { changes, receive } = await evolve([first], [widened, second]);
    expect(changes.join()).toContain("new kind of message");
    expect(receive(widened)).toEqual(["binary", first]);
    expect(receive(second)).toEqual(["text", second]);
  });

  test("an object that gains fields, loses fields and changes a type is a new variant", async () => {
    const depth = { stream: "a", data: { at: 1, id: 2, symbol: "b", asks: [1] } };
    const quote = { stream: "a", data: { id: 2, symbol: "b", asks: 1, size: 2 } };
    const { changes, receive } = await evolve([depth], [depth, quote]);
    expect([changes[0], receive(quote)]).toEqual(["data: new variant object", ["text", quote]]);
  });

  test("a field that no version has is refused, as the newest codec refuses it", async () => {
    const { server } = await evolve([move], [{ ...move, z: 7 }]);
    expect(() => server.encode({ ...move, zz: 7 })).toThrow(/^zz: /);
  });
});

test("an old client gets JSON text rather than bytes without a field that it knows", async () => {
  const wire = await freshWire(join(INPUTS, "bin-loss/w0.ndjson"));
  for (const week of [1, 2, 3]) await wire.update(join(INPUTS, `bin-loss/w${week}.ndjson`));
  const previous = await wire.load("codec.ts");
  await wire.update(join(INPUTS, "bin-loss/w4.ndjson"));
  const server = (await wire.load("versions.ts")).codecFor(previous.protocol);
  const message = { type: "move", total: 426, status: 738, min: null };
  expect(server.encodeOrJson({ ...message, height: [] })).toBe(JSON.stringify(message));
  for (const { height, ...known } of messagesIn(join(INPUTS, "bin-loss/w4.ndjson"))) {
    expect(previous.decode(server.encodeOrJson({ ...known, height }))).toEqual(known);
  }
});

/** The server's codec for an old client, and that client's, after the schema's text changed. */
async function evolveSchema(before, after, message) {
  const wire = newWire({ "mine.ts": `import { z } from "zod"; export default ${before};` });
  const options = { schema: wire.path("mine.ts") };
  await wire.generate([message], options);
  const old = await wire.load("codec.ts");
  wire.edit("mine.ts", before, after);
  await wire.update([message], options);
  return { old, server: (await wire.load("versions.ts")).codecFor(old.protocol) };
}

test("where kinds overlap, an old client keeps the fields that any of them knows", async () => {
  const kinds = (first, second) =>
    `z.union([z.object({ p: z.int32(), ${first} }), z.object({ q: z.int32(), ${second} })])`;
  const after = kinds("q: z.int32().optional(), r: z.null().optional()", "p: z.int32().optional()");
  const { old, server } = await evolveSchema(kinds("", ""), after, { p: 1 });
  expect(server.encodeOrJson({ p: 1, q: 2, r: null })).toBe('{"p":1,"q":2}');
  expect(server.encodeOrJson({ p: 1, r: null })).toEqual(old.encode({ p: 1 }));
});

test("an old float32 rounds only what the newest version rounds too", async () => {
  const type = (price) => `z.object({ x: z.float32(), prices: z.array(z.${price}()) })`;
  const exact = { x: 0.1, prices: [0.5] };
  const { old, server } = await evolveSchema(type("float32"), type("number"), exact);
  expect(server.encodeOrJson(exact)).toEqual(old.encode(exact));
  const message = { x: 0.1, prices: [0.5, 16777217] };
  expect(server.encodeOrJson(message)).toBe(JSON.stringify(message));
  expect(() => server.encode(message)).toThrow(/^prices\[1\]: .* exactly/);
});

test("an old client does not read a zero for a field that is now absent", async () => {
  const type = (rest) => `z.object({ hp: z.uint32()${rest} })`;
  const before = type(".meta({ zeroIsAbsent: true })");
  const { server } = await evolveSchema(before, type(".optional()"), { hp: 1 });
  expect(server.encodeOrJson({})).toBe("{}");
});

test("a change of type is refused by its path, and nothing is written", async () => {
  const wire = releasedWire();
  const before = snapshot(wire.out);
  const hit = ["hit", { from: "a", to: "b", damage: "lots", weapon: "rifle", critical: true }];
  const error = await wire.update([hit]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/\[1\]\.damage in "hit".* number.* string/);
  expect(snapshot(wire.out)).toEqual(before);
});

test.each([
  ["hp: z.uint32(),", "", "[1].players[].hp is gone"],
  ["hp: z.uint32(),", "hp: z.string(),", "[1].players[].hp has another type"],
  [
    "hp: z.uint32(),",
    "hp: z.uint32(), mana: z.uint32(),",
    "[1].players[].mana is new, but not optional",
  ],
  ['z.literal("hit")', 'z.literal("strike")', 'no longer takes "hit"'],
])(
  "an edit that old clients would break is refused until they are retired (%#)",
  async (from, to, problem) => {
    const wire = releasedWire();
    wire.edit("schema.zod.ts", from, to);
    const chat = [["chat", { from: "a", text: "b" }]];
    await expect(wire.update(chat)).rejects.toThrow(problem);
    await wire.update(chat, { keep: 1 });
    expect((await wire.load("versions.ts")).protocols).toHaveLength(1);
  },
);

test("every earlier version is served until --keep retires it, and none is in codec.ts", async () => {
  const wire = await freshWire([{ a: 1 }]);
  const pages = [await wire.load("codec.ts")];
  for (const message of [
    { a: 1, b: 2 },
    { a: 1, c: 3 },
  ]) {
    await wire.update([message]);
    pages.unshift(await wire.load("codec.ts"));
  }
  const { codecFor } = await wire.load("versions.ts");
  const received = pages.map((page) =>
    page.decode(codecFor(page.protocol).encode({ a: 1, b: 2, c: 3 })),
  );
  expect(received).toEqual([{ a: 1, b: 2, c: 3 }, { a: 1, b: 2 }, { a: 1 }]);
  expect(wire.read("codec.ts").match(/^import |wirebench\.1\./gm)).toHaveLength(1);

  const { removed } = await wire.update([{ a: 1 }], { keep: 2 });
  expect([removed, existsSync(removed[0])]).toEqual([[wire.path("versions/1.ts")], false]);
  expect((await wire.load("versions.ts")).protocols).toEqual([
    pages[0].protocol,
    pages[1].protocol,
  ]);
});

test("a schema of the user's own is the next version, but replaces no edited copy", async () => {
  const source = (fields) => `import { z } from "zod"; export default z.object({ ${fields} });`;
  const wire = newWire({ "mine.ts": source("a: z.uint32()") });
  const options = { schema: wire.path("mine.ts") };
  await wire.generate([{ a: 1 }], options);
  wire.edit("mine.ts", "a:", "b: z.string().optional(), a:");
  await wire.update([{ a: 1, b: "x" }], options);
  expect((await wire.load("versions.ts")).protocols).toHaveLength(2);
  wire.edit("schema.zod.ts", /$/, "// Mine.");
  wire.edit("mine.ts", "a:", "c: z.null().optional(), a:");
  await expect(wire.update([{ a: 1 }], options)).rejects.toThrow(/schema\.zod\.ts already exists/);
});

test("files that an editor saved with a BOM and CRLF are updated, and stay so", async () => {
  const wire = releasedWire();
  for (const name of ["codec.ts", "schema.zod.ts"]) {
    wire.edit(name, /\n/g, "\r\n");
    wire.edit(name, /^/, "\ufeff");
  }
  await wire.update(WEEK_2);
  expect(wire.read("schema.zod.ts")).toMatch(/^\ufeff.*shield/s);
  expect(wire.read("schema.zod.ts")).not.toMatch(/[^\r]\n/);
});

test("a schema.proto that was deleted stays deleted", async () => {
  const wire = releasedWire();
  rmSync(wire.path("schema.proto"));
  expect((await wire.update(WEEK_2)).written).not.toContain(wire.path("schema.proto"));
});

test("a folder with no codec, or with another codec.ts, is a clear error", async () => {
  await expect(newWire().update(WEEK_1)).rejects.toThrow(/--update needs .*codec\.ts/);
  const foreign = newWire({ "codec.ts": "export const encode = JSON.stringify;" });
  await expect(foreign.update(WEEK_1)).rejects.toThrow(/is not a codec as generate wrote it/);
});

test("the command prints what changed, and what it writes passes a strict tsc", async () => {
  const wire = releasedWire();
  const { stdout, status } = await wirebench(["generate", WEEK_2, "--out", wire.out, "--update"]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/shield.*"emote".*Wrote .*versions\.ts/s),
  ]);
  const flags =
    "--noEmit --strict --noUncheckedIndexedAccess --noUnusedLocals --allowImportingTsExtensions";
  const tsc = [join(ROOT, "node_modules/.bin/tsc"), ...flags.split(" "), "versions.ts"];
  expect(await execute(tsc, { cwd: wire.out })).toMatchObject({ stdout: "", status: 0 });
});
