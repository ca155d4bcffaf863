import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadFileWorkloads } from "../../../../src/capture/index.ts";
import { create } from "../../../../src/codec/formats/binary/index.ts";
import { generate } from "../../../../src/index.ts";
import { execute, ROOT, useFolders } from "../../../helpers/programs.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";

allowSlowTests();
const makeFolder = useFolders();

const fixture = (name) => join(ROOT, "test/fixtures/inference", `${name}.ndjson`);

async function codecFor(name) {
  const [workload] = await loadFileWorkloads([fixture(name)], {});
  return create(workload);
}

async function generateFrom(name) {
  const out = makeFolder();
  const { written } = await generate({ files: [fixture(name)], out });
  return { out, text: written.map((path) => readFileSync(path, "utf8")).join("\n") };
}

test.each([
  ["long-tag", { type: "workspace.document.background_spellcheck.completed_ok", count: 2 }],
  ["long-kind-names", { type: "workspace.document.background_spellcheck.start", n: 2 }],
])("a tag's length costs nothing in %s", async (name, message) => {
  const codec = await codecFor(name);
  expect(codec.encode(message)).toHaveLength(3);
});

test("a partial update may hold any of the fields", async () => {
  const codec = await codecFor("partial-updates");
  for (const patch of [{ speed: 3 }, { docked: true, speed: 3, heading: 1 }]) {
    expect(codec.decode(codec.encode({ robot: 1, patch }))).toEqual({ robot: 1, patch });
  }
});

test("a recursive type takes a deeper stack than any that was captured", async () => {
  const codec = await codecFor("recursive");
  let stack = { frames: [] };
  for (let line = 0; line < 40; line++) stack = { frames: [{ fn: "f", line }], parent: stack };
  expect(codec.decode(codec.encode({ id: 1, stack }))).toEqual({ id: 1, stack });
});

test("no credential reaches a generated file, but the states do", async () => {
  const { text } = await generateFrom("credentials");
  expect(text).not.toMatch(/PRIVATE(one|two|six)|private-three|privatefive|Authorization/);
  expect(text).toContain('["closed", "open"]');
});

test("no sender's name reaches a generated file", async () => {
  expect((await generateFrom("sender-names")).text).not.toMatch(/\b(ana|ben|cy)\b/i);
});

test("TypeScript narrows on the tags beside an acknowledgement", async () => {
  const { out } = await generateFrom("one-ack");
  const use = `import type { Message } from "./codec";
    export const x = (message: Message): number => (message[0] === "move" ? message[1].x : 0);`;
  writeFileSync(join(out, "use.ts"), use);
  const tsc = [
    process.execPath,
    join(ROOT, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "use.ts",
  ];
  expect(await execute(tsc, { cwd: out })).toMatchObject({ stdout: "", status: 0 });
});
