import { expect, test } from "bun:test";
import { join } from "node:path";
import { INPUTS, wirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { messagesIn, snapshot, useWire } from "../folders.ts";

allowSlowTests();

const newWire = useWire();
const [FIRST, SECOND] = [1, 2].map((week) =>
  join(INPUTS, `privacy/update-private/w${week}.ndjson`),
);
const NAMES = /zelda|quentin|xiomara|\bann\b/i;
const PRIVATE = { private: ["read", "state"] };
const textIn = ({ out }) => Object.values(snapshot(out)).join();

test("an update keeps out what the first generate was told is private", async () => {
  const wire = newWire();
  const run = (...args) => wirebench(["generate", "--out", wire.out, ...args]);
  await run(FIRST, "--private", "read", "--private", "state");
  const { status, stdout } = await run(SECOND, "--update", "--format", "json+deflate-dict");
  expect([status, stdout]).toEqual([0, expect.stringContaining('new kind of message: "sync"')]);
  expect(textIn(wire)).not.toMatch(NAMES);
});

test("--force remembers too, with a schema or without", async () => {
  const wire = newWire();
  await wire.generate(FIRST, PRIVATE);
  await wire.generate(SECOND, { force: true });
  const options = { schema: wire.path("schema.zod.ts"), format: "json+deflate-dict" };
  await wire.generate(SECOND, { force: true, ...options });
  expect(textIn(wire)).not.toMatch(NAMES);
});

test("a path is saved though nothing else changes, and a capture need not have it", async () => {
  const wire = newWire();
  await wire.generate([{ a: 1 }], { private: ["read"] });
  const { written } = await wire.update([{ a: 1 }], {
    private: ["state"],
    onProgress: wire.onProgress,
  });
  expect(written).toEqual([wire.path("wirebench.json")]);
  expect(JSON.parse(wire.read("wirebench.json"))).toEqual(PRIVATE);
  expect(wire.said("warning").match(/--private \w+/g)).toEqual(["--private state"]);
});

test("each socket's folder remembers, updated with the others or alone", async () => {
  const wire = newWire();
  const captureOf = (file) => wire.har(["ws://a/", messagesIn(file)], ["ws://b/", [{ b: 1 }]]);
  for (const out of [wire.out, wire.path("socket-1")]) {
    await wire.generate(captureOf(FIRST), { ...PRIVATE, force: true });
    await wire.update(captureOf(SECOND), { out });
    expect(wire.read("socket-1/schema.zod.ts")).toContain("sync");
    expect(textIn(wire)).not.toMatch(NAMES);
  }
});

test("a file that is damaged stops the update, but a BOM does not", async () => {
  const wire = newWire();
  await wire.generate(FIRST, PRIVATE);
  for (const damage of ['"privat"', "<<<<<<<"]) {
    wire.edit("wirebench.json", '"private"', damage);
    await expect(wire.update(SECOND)).rejects.toThrow(/Cannot read .*wirebench\.json/);
    wire.edit("wirebench.json", damage, '"private"');
  }
  wire.edit("wirebench.json", /^/, "\ufeff");
  await wire.update(SECOND);
  expect(textIn(wire)).not.toMatch(NAMES);
});
