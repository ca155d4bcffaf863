import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { probe } from "./runtime-probe.ts";

allowSlowTests();

const entrypoints = [join(import.meta.dirname, "runtime-probe.ts")];
const folder = mkdtempSync(join(tmpdir(), "wirebench-codecs-"));
afterAll(() => rmSync(folder, { recursive: true }));

const WORKING = { utf8: "ok", json: "ok", msgpack: "ok", deflateDict: "ok" };

test("text, base64 and slabs work on Bun", async () => {
  expect(await probe()).toEqual({ ...WORKING, gzip: "ok", zstd: "ok", zstdDict: "ok" });
});

test.skipIf(!Bun.which("node"))("they work on Node, where zstd may be missing", async () => {
  await Bun.build({
    entrypoints,
    outdir: folder,
    target: "node",
    packages: "external",
    naming: "probe.mjs",
  });
  symlinkSync(join(import.meta.dirname, "../../../node_modules"), join(folder, "node_modules"));
  writeFileSync(
    join(folder, "main.mjs"),
    'import { probe } from "./probe.mjs"; console.log(JSON.stringify(await probe()));',
  );
  const { stdout } = Bun.spawnSync(["node", join(folder, "main.mjs")]);
  expect(JSON.parse(stdout.toString())).toEqual({
    ...WORKING,
    gzip: "ok",
    zstd: expect.stringMatching(/^ok$|^\+zstd needs a node:zlib that has zstd/),
    zstdDict: expect.stringMatching(/^ok$|^\+zstd-dict needs Bun, or Node/),
  });
});

test("they work with only a browser's globals, where compression says why it cannot", async () => {
  const { outputs } = await Bun.build({ entrypoints, target: "browser", format: "cjs" });
  const module = { exports: {} };
  runInNewContext(await outputs[0].text(), { module, TextEncoder, TextDecoder });
  const reason = (name) => `+${name} needs node:zlib; a browser has no synchronous compression`;
  expect({ ...(await module.exports.probe()) }).toEqual({
    ...WORKING,
    gzip: reason("gzip"),
    zstd: reason("zstd"),
    zstdDict: reason("zstd-dict"),
  });
});
