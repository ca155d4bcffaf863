import { afterAll, describe, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { create } from "../../../../src/codec/formats/binary/index.ts";
import { writeCodecModule } from "../../../../src/codec/formats/binary/module.ts";
import { writeProgram } from "../../../../src/codec/formats/binary/program.ts";
import { schemas, taggedSchemas } from "../../../helpers/arbitraries.ts";
import {
  any,
  array,
  bool,
  bytes,
  decimal,
  enumOf,
  float32,
  float64,
  int,
  literal,
  map,
  nothing,
  object,
  ref,
  schemaOf,
  string,
  toHex,
  tuple,
  uint,
  union,
} from "./schemas.ts";

const PACKAGES = join(import.meta.dir, "../../../../node_modules");
const folder = mkdtempSync(join(tmpdir(), "wirebench-codec-"));
afterAll(() => rmSync(folder, { recursive: true }));

const HOSTILE = '*/ «x» `${"\u2028\\';
const SCHEMA = schemaOf(ref("Object"), {
  Object: object({
    [HOSTILE]: enumOf([HOSTILE, "b", "c", "d", "e"], true),
    numbers: tuple(int(8), uint(16), int(32), uint(64), int(64), float32, float64, decimal),
    text: string,
    "on=": bool,
    "extra?": map(any),
    "blob?": bytes,
    "children?": array(union(nothing, literal(HOSTILE), ref("Object"))),
  }),
});
const MESSAGE = {
  [HOSTILE]: HOSTILE,
  numbers: [-1, 300, -70000, 2 ** 40, -5, 0.5, Math.PI, 19.99],
  text: "\ufeffa string that is long enough for the native call, 😀",
  on: true,
  children: [null, HOSTILE],
};
const SOURCE = writeCodecModule(SCHEMA);

function save(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const codec = await import(save("codec.ts", SOURCE));

test("the module imports nothing and evaluates nothing", () => {
  expect(SOURCE).not.toMatch(/\b(import|require|eval|Function)\b/);
  expect(Object.keys(codec).sort()).toEqual(["decode", "encode", "encodeOrJson", "protocol"]);
});

test("it writes the bytes that were measured, and reads them from an ArrayBuffer", () => {
  const encoded = codec.encode(MESSAGE);
  expect(toHex(encoded)).toBe(toHex(create({ schema: SCHEMA }).encode(MESSAGE)));
  expect(codec.decode(encoded.slice().buffer)).toEqual(MESSAGE);
});

test.each([
  ["the DOM's typings", ["--lib", "es2020,dom", "--types", ""]],
  [
    "Node's typings",
    ["--lib", "es2020", "--types", "node", "--typeRoots", join(PACKAGES, "@types")],
  ],
])(
  "it passes the strictest tsc with only %s",
  async (_, typings) => {
    const drawn = await fc.sample(schemas, { seed: 1, numRuns: Number(process.env.RUNS ?? 20) });
    drawn.push(...(await fc.sample(taggedSchemas, { seed: 1, numRuns: 3 })));
    const files = drawn.map((schema, index) => save(`drawn${index}.ts`, writeCodecModule(schema)));
    const use = `import { decode, encode, type Message } from "./codec.js";
    const message: Message = decode(new ArrayBuffer(0));
    // @ts-expect-error
    encode({ ...message, text: 1 });`;
    const strictness =
      "strict noUncheckedIndexedAccess noUnusedLocals noUnusedParameters noImplicitReturns exactOptionalPropertyTypes noPropertyAccessFromIndexSignature erasableSyntaxOnly skipLibCheck noEmit";
    const flags = [
      ...strictness.split(" ").map((name) => `--${name}`),
      "--target",
      "es2020",
      ...typings,
    ];
    const command = [
      process.execPath,
      join(PACKAGES, ".bin/tsc"),
      ...flags,
      save("use.ts", use),
      ...files,
    ];
    const { stdout, exitCode } = Bun.spawnSync(command, { cwd: folder });
    expect(stdout.toString()).toBe("");
    expect(exitCode).toBe(0);
  },
  60_000,
);

test.skipIf(!Bun.which("node")).each([
  ["on Node", ""],
  [
    "without Buffer, as in a browser",
    "delete globalThis.Buffer; delete String.prototype.isWellFormed;",
  ],
])("it gives the same bytes and values %s", (_, setUp) => {
  const messages = [MESSAGE, { ...MESSAGE, text: `${MESSAGE.text}\ud800` }];
  save("codec.mjs", new Bun.Transpiler({ loader: "ts" }).transformSync(SOURCE));
  const script = `${setUp}
    const { encode, decode } = await import("./codec.mjs");
    const frames = ${JSON.stringify(messages)}.map(encode);
    console.log(JSON.stringify(frames.map((frame) => [[...frame], decode(frame)])));`;
  const { stdout } = Bun.spawnSync(["node", save("run.mjs", script)]);
  expect(JSON.parse(stdout)).toEqual(
    messages.map((message) => [[...codec.encode(message)], message]),
  );
});

test("kinds that differ only in their tags share their code, and so do types that repeat", () => {
  const fields = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, string]));
  const sizeOf = (count, kind) =>
    writeProgram(schemaOf(union(...Array.from({ length: count }, (_, at) => kind(at))))).length;
  const alike = (at) => object({ type: literal(`k${at}`), ...fields(20) });
  const holding = (at) => object({ type: literal(`k${at}`), [`own${at}`]: object(fields(20)) });
  expect((sizeOf(110, alike) - sizeOf(10, alike)) / 100).toBeLessThan(200);
  expect((sizeOf(110, holding) - sizeOf(10, holding)) / 100).toBeLessThan(800);
});

test("a map keeps keys that are indexes apart from those that only look like one", () => {
  const { encode, decode } = create({ schema: schemaOf(map(any)) });
  const keys = ["0", "7", "00", "07", "-1", "1.5", "", "999999999", "4294967296", "1e3", "4a"];
  const message = Object.fromEntries(keys.map((key) => [key, { [key]: key }]));
  expect(Object.entries(decode(encode(message)))).toEqual(Object.entries(message));
});

describe("encodeOrJson", () => {
  test("gives bytes for a message that fits, and plain JSON for another", () => {
    expect(toHex(codec.encodeOrJson(MESSAGE))).toBe(toHex(codec.encode(MESSAGE)));
    expect(codec.encodeOrJson({ a: [1.5, "x", null], b: undefined })).toBe('{"a":[1.5,"x",null]}');
  });

  test("keeps BigInts, large numbers, the sign of zero and odd keys", () => {
    const numbers = [2n ** 53n, -(2n ** 70n), 2 ** 53, 1e20, -0, 0.12345678901234568];
    const message = { numbers, ["__proto__"]: 2n ** 60n, text: '\\" 12345678901234567890' };
    const frame = codec.encodeOrJson(message);
    expect(frame).toStartWith('{"numbers":[9007199254740992,');
    expect(Object.entries(codec.decode(frame))).toEqual(Object.entries(message));
  });

  test.each([
    ["bytes", Uint8Array.of(1)],
    ["NaN", Number.NaN],
    ["a Date", new Date(0)],
    ["undefined in an array", undefined],
  ])("throws on %s, which JSON would change", (_, value) => {
    expect(() => codec.encodeOrJson({ list: [value] })).toThrow("nor JSON. list[0]: ");
  });
});

describe("protocol", () => {
  const protocolOf = (...schema) =>
    /protocol = "(.*)"/.exec(writeCodecModule(schemaOf(...schema)))[1];

  test("is the same in every release with this layout", () => {
    expect(protocolOf(object({ id: uint(32) }))).toBe("wirebench.1.c1e92e0cb530b0c3");
  });

  test("changes with anything that changes the meaning of the bytes", () => {
    const types = [
      enumOf(["a", "b"]),
      enumOf(["b", "a"]),
      enumOf(["a", "b"], true),
      enumOf(["a,b"]),
      object({ a: bool }),
      object({ b: bool }),
      object({ "a?": bool }),
      object({ "a=": bool }),
      uint(32),
      int(32),
      uint(64),
      float64,
      decimal,
      literal(1),
      literal("1"),
    ];
    expect(new Set(types.map((type) => protocolOf(type))).size).toBe(types.length);
  });

  test("ignores proto hints and the names of definitions", () => {
    const hinted = { ...string, proto: { scalar: "string" } };
    expect(protocolOf(ref("A"), { A: hinted, Unused: bool })).toBe(
      protocolOf(ref("B"), { B: string }),
    );
  });
});
