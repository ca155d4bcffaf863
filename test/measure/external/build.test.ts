import { afterEach, beforeEach, expect, test } from "bun:test";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { findServer } from "../../../src/measure/external/index.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { irregular, regular } from "./workloads.ts";

allowSlowTests();
const folder = useFolders();
const { XDG_CACHE_HOME } = process.env;
beforeEach(() => {
  process.env.XDG_CACHE_HOME = folder();
});
afterEach(() => {
  if (XDG_CACHE_HOME) process.env.XDG_CACHE_HOME = XDG_CACHE_HOME;
  else delete process.env.XDG_CACHE_HOME;
});

/** A server whose build copies src/main, and counts its runs in `log`. */
function copier(fields) {
  const manifest = {
    check: ["cat", "toolchain"],
    build: [["sh", "-c", 'printf . >> log; cp src/main "$0"', "{build}"]],
    start: ["{build}/main"],
    ...fields,
  };
  const dir = folder({
    "server.json": JSON.stringify(manifest),
    toolchain: "1",
  });
  mkdirSync(join(dir, "src"));
  writeFileSync(join(dir, "src/main"), "one");
  return {
    dir,
    builds: () => readFileSync(join(dir, "log"), "utf8").length,
    async prepare({ schema }) {
      const { command, schemaFiles } = await (await findServer(dir, {})).prepare(
        schema,
        folder(),
        {},
      );
      expect(existsSync(schemaFiles.protoPath)).toBe(true);
      return command[0];
    },
  };
}

test("a build is kept until its schema, its sources or the toolchain change", async () => {
  const { dir, builds, prepare } = copier({ sources: ["src"] });
  const first = await prepare(regular);
  expect(await prepare(irregular)).not.toBe(first);
  expect([await prepare(regular), builds()]).toEqual([first, 2]);
  writeFileSync(join(dir, "src/main"), "two");
  expect([readFileSync(await prepare(regular), "utf8"), builds()]).toEqual(["two", 3]);
  writeFileSync(join(dir, "toolchain"), "2");
  await prepare(regular);
  expect(builds()).toBe(4);
});

test("a server that names no sources is built each time, and nothing is kept", async () => {
  const { builds, prepare } = copier();
  await prepare(regular);
  await prepare(regular);
  expect([builds(), readdirSync(process.env.XDG_CACHE_HOME)]).toEqual([2, []]);
});

test("a failed build is not kept", async () => {
  const { prepare } = copier({ sources: ["src"], build: [["false"]] });
  await expect(prepare(regular)).rejects.toThrow("did not build");
  expect(readdirSync(join(process.env.XDG_CACHE_HOME, "wirebench/builds"))).toEqual([]);
});

test("a build that has gone unused for a month is removed, unless it is the one wanted", async () => {
  const { builds, prepare } = copier({ sources: ["src"] });
  const paths = [await prepare(regular), await prepare(irregular)];
  const longAgo = new Date(Date.now() - 31 * 24 * 60 * 60 * 1000);
  for (const path of paths) utimesSync(dirname(path), longAgo, longAgo);
  await prepare(regular);
  expect([paths.map((path) => existsSync(path)), builds()]).toEqual([[true, false], 2]);
});
