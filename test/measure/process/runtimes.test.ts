import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../../src/index.ts";
import { findRuntimes } from "../../../src/measure/process/runtimes.ts";
import { maxRssInBytes } from "../../../src/measure/worker/process-host.ts";
import { useFolders } from "../../helpers/programs.ts";

const folder = useFolders();

/** A program that only says what it is. */
function program(script) {
  const path = join(folder({ runtime: `#!/bin/sh\n${script}\n` }), "runtime");
  chmodSync(path, 0o755);
  return path;
}
const node = (version) => program(`echo bun undefined node ${version}`);

test("two builds with one version are two runtimes, and two paths to one build are one", async () => {
  const [first, second, link] = [node("22.1.0"), node("22.1.0"), join(folder(), "link")];
  symlinkSync(first, link);
  const labels = (await findRuntimes([first, second, link])).map(({ label }) => label);
  expect(labels).toEqual(["node-22.1.0", "node-22.1.0-2"]);
});

test.each([
  ["bun undefined node 20.9.0", /is node 20\.9\.0, and wirebench needs >=20\.10\.0\. Install/],
  ["bun 1.4.3 node 24.0.0", /is bun 1\.4\.3, and wirebench needs >=1\.4\.4\. Run `bun upgrade`/],
])("%s is refused, with the remedy", async (versions, message) => {
  await expect(findRuntimes([program(`echo ${versions}`)])).rejects.toThrow(message);
});

test.each(["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"])(
  "%s is a browser",
  async (name) => {
    const found = await findRuntimes([program(`echo ${name} 140.0.1`)]);
    expect(found).toMatchObject([{ kind: "chromium", version: "140.0.1" }]);
  },
);

test("a worker that cannot start fails its case with what it printed", async () => {
  const script = `[ "$1" = -e ] && exec echo bun undefined node 22.0.0; echo "bad option: $1" >&2; exit 9`;
  const { cases } = await run({
    workload: ["small"],
    format: ["json"],
    runtime: [program(script)],
  });
  expect(cases[0].reason).toBe("the worker exited with status 9: bad option: --expose-gc");
});

test("a peak of memory is in bytes, whichever unit the runtime gives", () => {
  const rss = 50 * 2 ** 20;
  expect([60 * 1024, 60 * 2 ** 20, undefined].map((peak) => maxRssInBytes(peak, rss))).toEqual([
    60 * 2 ** 20,
    60 * 2 ** 20,
    undefined,
  ]);
});
