import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readResult } from "../../src/result/read.ts";
import { FORMAT_VERSION } from "../../src/result/result.ts";
import { claimOutput } from "../../src/result/write.ts";
import { ROOT, useFolders } from "../helpers/programs.ts";

const folder = useFolders();
const fixtureOf = (version) => join(ROOT, `test/fixtures/results/v${version}.json`);
const TEXT = readFileSync(fixtureOf(FORMAT_VERSION), "utf8");

test.each(Array.from({ length: FORMAT_VERSION }, (_, at) => at + 1))(
  "a result of format version %d opens whole",
  (version) => {
    expect(readResult(fixtureOf(version))).toEqual(JSON.parse(readFileSync(fixtureOf(version))));
  },
);

test("a result never replaces an earlier one", () => {
  const dir = folder({ "result.json": "earlier" });
  expect(() => claimOutput(dir)).toThrow("holds an earlier result");
  expect(readFileSync(join(dir, "result.json"), "utf8")).toBe("earlier");
});

test.each([
  ["is not complete JSON", TEXT.slice(0, 500)],
  ["is not a wirebench result", "null"],
  ["newer than this wirebench", '{"formatVersion":99}'],
  ["damaged at cases.0.status", TEXT.replace('"status": "ok"', '"status": 7')],
])("a file is refused with: %s", (reason, text) => {
  expect(() => readResult(folder({ "result.json": text }))).toThrow(reason);
});

test("a result saved with a byte order mark opens", () => {
  for (const encoding of ["utf8", "utf16le"]) {
    const dir = folder({ "result.json": Buffer.from(`\ufeff${TEXT}`, encoding) });
    expect(readResult(dir).seed).toBe(JSON.parse(TEXT).seed);
  }
});
