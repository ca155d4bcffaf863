import { afterAll, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generate } from "../../src/generate/index.ts";
import { loadFileWorkloads } from "../../src/inputs/index.ts";
import { fingerprint } from "../../src/schema/fingerprint.ts";
import { readZodSchema } from "../../src/schema/zod/from-zod.ts";
import { INPUTS } from "../formats/formats.ts";
import { allowSlowTests } from "../support/timeout.ts";

allowSlowTests();

const CAPTURE = join(import.meta.dirname, "../../examples/capture.ndjson");
const ODD_KEYS = join(INPUTS, "odd-keys.ndjson");

const scratch = mkdtempSync(join(tmpdir(), "wirebench-generate-"));
const newFolder = () => mkdtempSync(join(scratch, "out-"));
const read = (...parts) => readFileSync(join(...parts), "utf8");
afterAll(() => rmSync(scratch, { recursive: true }));

test("it writes the codec and the schemas, and says so", async () => {
  const out = join(newFolder(), "a/b");
  const { written } = await generate({ files: [CAPTURE], out });
  const names = ["codec.ts", "schema.zod.ts", "schema.proto", "mapping.js"];
  expect(written).toEqual(names.map((name) => join(out, name)));
  const { encode, decode } = await import(join(out, "codec.ts"));
  const message = { type: "pong", at: 1767261600669, latencyMs: 38 };
  expect(decode(encode(message))).toEqual(message);
});

test.each([
  CAPTURE,
  ODD_KEYS,
  ...["big-integers", "absent-null-zero", "mixed-shapes", "numbers"].map((name) =>
    join(INPUTS, `${name}.ndjson`),
  ),
])("the zod schema, given back unedited, makes the same codec (%#)", async (file) => {
  const [first, second] = [newFolder(), newFolder()];
  await generate({ files: [file], out: first });
  await generate({ files: [file], out: second, schema: join(first, "schema.zod.ts") });
  expect(read(second, "codec.ts")).toBe(read(first, "codec.ts"));
});

test("the zod schema written from a .proto has its fingerprint", async () => {
  const [file, out] = [join(INPUTS, "orders.ndjson"), newFolder()];
  const options = { schema: join(INPUTS, "proto/shop/order.proto"), type: "shop.Order" };
  await generate({ files: [file], ...options, out });
  const [{ schema }] = await loadFileWorkloads([file], options);
  const zod = await readZodSchema(join(out, "schema.zod.ts"));
  expect(fingerprint(zod.schema)).toBe(fingerprint(schema));
});

test("one existing file stops every write, unless forced", async () => {
  const out = newFolder();
  writeFileSync(join(out, "schema.proto"), "mine");
  await expect(generate({ files: [ODD_KEYS], out })).rejects.toThrow(
    /schema\.proto already exists.*--force/s,
  );
  expect([readdirSync(out), read(out, "schema.proto")]).toEqual([["schema.proto"], "mine"]);
  await generate({ files: [ODD_KEYS], out, force: true });
  expect(read(out, "schema.proto")).toContain("message ");
});

test("--force leaves the schema that was given back as it was edited", async () => {
  const out = newFolder();
  const schema = join(out, "schema.zod.ts");
  await generate({ files: [ODD_KEYS], out });
  writeFileSync(schema, `// Edited.\n${read(schema)}`);
  const { kept } = await generate({ files: [ODD_KEYS], out, schema, force: true });
  expect(read(schema)).toStartWith("// Edited.");
  expect(kept).toEqual([schema]);
});

test("a mapping left from an earlier schema is pointed out", async () => {
  const out = newFolder();
  await generate({ files: [ODD_KEYS], out });
  writeFileSync(join(out, "flat.ndjson"), '{"text":"a"}');
  const said = [];
  const onProgress = ({ text }) => said.push(text);
  await generate({ files: [join(out, "flat.ndjson")], out, force: true, onProgress });
  expect(said.join()).toContain("need no mapping");
});

test("each socket of a HAR gets a folder", async () => {
  const out = newFolder();
  await generate({ files: [join(INPUTS, "capture.har")], out });
  expect(readdirSync(out).sort()).toEqual(["socket-1", "socket-2"]);
  expect(existsSync(join(out, "socket-2/codec.ts"))).toBe(true);
});

test("an --out that is a file is a clear error", async () => {
  const out = join(newFolder(), "file");
  writeFileSync(out, "");
  await expect(generate({ files: [ODD_KEYS], out })).rejects.toThrow(
    /^Cannot write .*another --out/s,
  );
});
