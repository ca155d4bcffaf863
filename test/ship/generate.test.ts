import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { fingerprint } from "../../src/codec/schema/fingerprint.ts";
import { readZodSchema } from "../../src/codec/schema/zod/from-zod.ts";
import { seededRandom } from "../../src/support/random.ts";
import { BIN, execute, INPUTS } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { messagesIn, snapshot, useWire, WEEK_1, WEEK_2 } from "./folders.ts";

allowSlowTests();

const ODD_KEYS = join(INPUTS, "odd-keys.ndjson");
const newWire = useWire();

test("it writes the codec and the schemas, and says what the codec adds to a page", async () => {
  const wire = newWire();
  const { written } = await wire.generate(WEEK_1, {
    out: wire.path("a/b"),
    onProgress: wire.onProgress,
  });
  const names = ["codec.ts", "schema.zod.ts", "schema.proto", "mapping.js", "mapping.d.ts"];
  expect(written.toSorted()).toEqual(names.map((name) => wire.path(`a/b/${name}`)).sort());
  const { encode, decode } = await wire.load("a/b/codec.ts");
  const message = ["chat", { from: "a", text: "b" }];
  expect(decode(encode(message))).toEqual(message);
  expect(wire.said("note")).toMatch(/codec\.ts adds [\d.]+ kB to a page/);
  expect(wire.said("warning")).toBe("");
  expect(wire.read("a/b/schema.zod.ts")).toContain('from "zod/v4"');
});

test("a codec that would add much to a page gets a warning", async () => {
  const random = seededRandom(1);
  const keys = Array.from({ length: 60 }, () =>
    Array.from({ length: 80 }, () => random().toString(36).slice(2)).join(""),
  );
  const fields = keys.map((key) => `"${key}": z.null().optional()`);
  const wire = newWire({
    "big.ts": `import { z } from "zod"; export default z.object({ ${fields} });`,
  });
  await wire.generate([{}], { schema: wire.path("big.ts"), onProgress: wire.onProgress });
  expect(wire.said("warning")).toMatch(/to a page.* That is large/);
});

test("it lists the captured values that it wrote, and --private leaves a field's out", async () => {
  const wire = newWire();
  const path = "[1].players[].state";
  const { capturedValues } = await wire.generate(WEEK_1);
  expect(capturedValues).toContainEqual({ path, values: ["idle", "jump", "run"] });
  const again = await wire.generate(WEEK_1, { force: true, private: [path] });
  expect(again.capturedValues.map((field) => field.path)).not.toContain(path);
  expect(Object.values(snapshot(wire.out)).join()).not.toMatch(/jump/i);
  expect((await wire.update(WEEK_2)).capturedValues).toContainEqual({
    path: "[0]",
    values: ["emote"],
  });
});

test.each(["odd-keys", "big-integers", "absent-null-zero", "mixed-shapes", "numbers"])(
  "the zod schema for %s, given back unedited, makes the same codec",
  async (name) => {
    const [file, wire] = [join(INPUTS, `${name}.ndjson`), newWire()];
    await wire.generate(file);
    await wire.generate(file, { out: wire.path("again"), schema: wire.path("schema.zod.ts") });
    expect(wire.read("again/codec.ts")).toBe(wire.read("codec.ts"));
  },
);

test("the zod schema written from a .proto has its fingerprint", async () => {
  const [file, wire] = [join(INPUTS, "orders.ndjson"), newWire()];
  const options = { schema: join(INPUTS, "proto/shop/order.proto"), type: "shop.Order" };
  await wire.generate(file, options);
  const [{ schema }] = await loadFileWorkloads([file], options);
  const zod = await readZodSchema(wire.path("schema.zod.ts"));
  expect(fingerprint(zod.schema)).toBe(fingerprint(schema));
});

test("0, -0, NaN and the infinities differ as literals, and only 0 is given a protocol", async () => {
  const literals = ["0", "-0", "NaN", "Infinity", "-Infinity"];
  const schemaOf = (text) => ({ root: { kind: "literal", value: Number(text) }, definitions: {} });
  const fingerprints = literals.map((text) => fingerprint(schemaOf(text)));
  expect([fingerprints[0], new Set(fingerprints).size]).toEqual(["052d1374cc485f2f", 5]);
  for (const text of literals.slice(1)) {
    const source = `z.object({ a: z.literal(${text}).optional() })`;
    const wire = newWire({ "mine.ts": `import { z } from "zod"; export default ${source};` });
    const generating = wire.generate([{}], { schema: wire.path("mine.ts") });
    await expect(generating).rejects.toThrow("-0, NaN or Infinity as a literal");
  }
});

test("one existing file stops every write, unless forced", async () => {
  const wire = newWire({ "schema.proto": "mine" });
  await expect(wire.generate(ODD_KEYS)).rejects.toThrow(/schema\.proto already exists.*--force/s);
  expect(snapshot(wire.out)).toEqual({ "schema.proto": "mine" });
  await wire.generate(ODD_KEYS, { force: true });
  expect(wire.read("schema.proto")).toContain("message ");
});

test("--force leaves the schema that was given back as it was edited", async () => {
  const wire = newWire();
  const schema = wire.path("schema.zod.ts");
  await wire.generate(ODD_KEYS);
  wire.edit("schema.zod.ts", /^/, "// Edited.\n");
  const { kept } = await wire.generate(ODD_KEYS, { schema, force: true });
  expect(wire.read("schema.zod.ts")).toStartWith("// Edited.");
  expect(kept).toEqual([schema]);
});

test("a write that runs out of room replaces no file", async () => {
  const wire = newWire();
  await wire.generate(WEEK_1);
  const before = snapshot(wire.out);
  const command = [process.execPath, BIN, "generate", WEEK_2, "--out", wire.out, "--force"];
  const { status, stderr } = await execute([
    "sh",
    "-c",
    'trap "" XFSZ; ulimit -f 16; exec "$@"',
    "sh",
    ...command,
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("No file was changed")]);
  expect(snapshot(wire.out)).toEqual(before);
});

test("an abort, even after the last check, writes nothing", async () => {
  const [wire, controller] = [newWire(), new AbortController()];
  const onProgress = ({ text }) => text?.includes("to a page") && controller.abort();
  await expect(wire.generate(WEEK_1, { onProgress, signal: controller.signal })).rejects.toThrow(
    /abort/,
  );
  expect(snapshot(wire.out)).toEqual({});
});

test("sockets to different addresses get a folder each, and a reconnection shares one", async () => {
  const socket = (url, message) => ({
    request: { url },
    _webSocketMessages: [{ type: "receive", time: 1, opcode: 1, data: JSON.stringify(message) }],
  });
  const entries = [socket("ws://a/", { a: 1 }), socket("ws://b/", { b: 1 })];
  const wire = newWire({
    "two.har": JSON.stringify({ log: { entries } }),
    "again.har": JSON.stringify({
      log: { entries: [entries[0], socket("ws://a/", { a: 1, c: 2 })] },
    }),
  });
  await wire.generate(wire.path("two.har"), { out: wire.path("two") });
  expect(readdirSync(wire.path("two")).sort()).toEqual(["socket-1", "socket-2"]);
  await wire.generate(wire.path("again.har"));
  expect(wire.read("schema.zod.ts")).toContain("c: z.uint32().optional()");
});

test("a dictionary is written only when asked, with a list of what it holds, and an update keeps it", async () => {
  const [wire, format] = [newWire(), "json+deflate-dict"];
  await wire.generate(WEEK_1, { format, onProgress: wire.onProgress });
  expect(wire.said("note")).toMatch(/Every client can read .*dictionary\.bin/);
  const dictionary = wire.read("dictionary.bin");
  expect(dictionary).toContain('"players"');
  expect(dictionary).not.toContain(messagesIn(WEEK_1)[1][1].players[0].id);
  await wire.update(WEEK_2, { format });
  expect(wire.read("dictionary.bin")).toBe(dictionary);
  await expect(wire.generate(WEEK_1, { format: "jsno" })).rejects.toThrow(/Unknown format "jsno"/);
});

test("--load-test writes the frames in the chosen format", async () => {
  const wire = newWire();
  await wire.generate(WEEK_1, { loadTest: true, format: "binary" });
  const { decode } = await wire.load("codec.ts");
  const frames = messagesIn(wire.path("frames.ndjson"));
  expect(frames.map(({ base64 }) => decode(Buffer.from(base64, "base64")))).toEqual(
    messagesIn(WEEK_1),
  );
  expect(wire.read("locustfile.py")).toContain("locust");
});

test("a file in the place of --out, or a folder in the place of a file, is a clear error", async () => {
  const wire = newWire();
  writeFileSync(wire.path("file"), "");
  await expect(wire.generate(ODD_KEYS, { out: wire.path("file") })).rejects.toThrow(
    /^Cannot write .*another --out/s,
  );
  mkdirSync(wire.path("codec.ts"));
  await expect(wire.generate(ODD_KEYS, { force: true })).rejects.toThrow(/codec\.ts is a folder/);
});
