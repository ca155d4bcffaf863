import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readZodSchema } from "../../../../src/codec/schema/zod/from-zod.ts";
import { InputError } from "../../../../src/support/errors.ts";

// The folder has no node_modules, so each module here gets the zod that came with wirebench.
const folder = mkdtempSync(join(tmpdir(), "wirebench-zod-"));
afterAll(() => rmSync(folder, { recursive: true }));

function moduleOf(body, header = 'import { z } from "zod";') {
  const file = join(folder, `${Bun.hash(header + body)}.ts`);
  writeFileSync(file, `${header}\n${body}`);
  return file;
}

const kindOf = async (file, name) => (await readZodSchema(file, name)).schema.root.kind;
const TWO = "export const A = z.string(); export const B = z.boolean();";

test("it takes the named export, else the default, else the only schema", async () => {
  expect(await kindOf(moduleOf(`${TWO} export default z.null();`), "B")).toBe("bool");
  expect(await kindOf(moduleOf(`${TWO} export default z.null();`))).toBe("null");
  expect(await kindOf(moduleOf("export const A = z.string(); export const n = 1;"))).toBe("string");
});

test.each([
  'import z from "zod";',
  'import * as z from "zod/v4";',
  'import * as z from "zod/mini";',
  'import { z } from "zod/v3";',
  'const { z } = require("zod");',
])("it supplies zod to %s", async (header) => {
  expect(await kindOf(moduleOf("export default z.string();", header))).toBe("string");
});

test.each([
  ["exports several zod schemas. Pick one with --type: A, B.", TWO, undefined],
  ['"C". Choose from: A, B.', TWO, "C"],
  ["exports no zod schema", "export default { type: 'object' };", undefined],
  [": boom\n", "throw new Error('boom');", undefined],
  ["Cannot load", "export default z.object({", undefined],
  [".ts: tags is z.set()", "export default z.object({ tags: z.set(z.string()) });", undefined],
])("it refuses with %j", async (message, body, name) => {
  const error = await readZodSchema(moduleOf(body), name).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("it finds a breach of a check that the tree cannot hold", async () => {
  const file = moduleOf("export default z.object({ id: z.int64(), mail: z.email() });");
  const { findBreach } = await readZodSchema(file);
  expect(findBreach({ id: 1, mail: "a@example.com" })).toBeUndefined();
  expect(findBreach({ id: 1, mail: "a" })?.path).toBe("mail");
});

test("the known keys of a loose object are held to their types", async () => {
  const file = moduleOf("export default z.looseObject({ id: z.string() });");
  const { findBreach } = await readZodSchema(file);
  expect(findBreach({ id: "a", more: 1 })).toBeUndefined();
  expect([findBreach({ id: 5 })?.path, findBreach({})?.path]).toEqual(["id", "id"]);
});

test.each(["zod", "zod/v3"])(
  "%s holds tags, unions and a record's keys to their rules",
  async (entry) => {
    const file = moduleOf(
      `const loose = (t) => z.object({ t: z.literal(t), n: z.bigint() }).passthrough();
    export default z.object({
      one: loose("a"),
      tagged: z.discriminatedUnion("t", [loose("a"), loose("b")]),
      either: z.union([loose("a"), loose("b")]),
      byId: z.record(z.string().length(2), z.null()),
    }).partial();`,
      `import { z } from "${entry}";`,
    );
    const { findBreach } = await readZodSchema(file);
    const [good, bad] = [
      { t: "a", n: 1 },
      { t: "c", n: 1 },
    ];
    expect(
      findBreach({ one: good, tagged: good, either: good, byId: { ab: null } }),
    ).toBeUndefined();
    const misfits = [{ one: bad }, { tagged: bad }, { either: bad }, { byId: { abc: null } }];
    expect(misfits.map((misfit) => findBreach(misfit)?.path)).toEqual([
      "one.t",
      "tagged.t",
      "either",
      "byId.abc",
    ]);
  },
);
