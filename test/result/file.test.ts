import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { advise } from "../../src/index.ts";
import { readResult } from "../../src/result/read.ts";
import { claimOutput, formatResult } from "../../src/result/write.ts";
import { ROOT, useFolders } from "../helpers/programs.ts";

const folder = useFolders();
const TEXT = readFileSync(join(ROOT, "test/fixtures/results/v1.json"), "utf8");

const RELEASED = ["v1", "capture-first-release", "capture-second-release"];
const releasedPath = (name) => join(ROOT, `test/fixtures/results/${name}.json`);
const asSaved = (name) => JSON.parse(readFileSync(releasedPath(name), "utf8"));

test.each(RELEASED)("the released result %s opens whole", (name) => {
  const { warnings, ...saved } = asSaved(name);
  const result = readResult(releasedPath(name));
  expect(result).toMatchObject(saved);
  expect(result.warnings).toEqual(expect.arrayContaining(warnings));
  expect(readResult(folder({ "result.json": formatResult(result) }))).toEqual(result);
});

test.each(RELEASED)("the released result %s gets advice, from typical figures", (name) => {
  const scale = { clients: 100_000, clientRate: 10 };
  const saved = asSaved(name);
  const advice = advise(saved, scale);
  expect(advice).toEqual(advise(readResult(releasedPath(name)), scale));
  expect(saved).toEqual(asSaved(name));
  expect(advice[0].use).toBeString();
  expect(advice[0].notes.join()).toContain("CPU and memory are typical of Bun.serve");
  // An echo's CPU would give under two cores for a million messages per second.
  expect(advice[0].options[0].cores).toBeGreaterThan(4);
});

test("a released result keeps its envelope in the bill, and says what it lacks", () => {
  const [first, second] = RELEASED.slice(1).map((name) => readResult(releasedPath(name)));
  const { messages, bytes } = second.workloads[0].traffic.received;
  const [{ egress, flows }] = second.cases;
  const headers = egress.wireBytes - egress.payloadBytes;
  expect(flows.plain.wireBytes).toBeCloseTo(bytes / messages + headers);
  expect(first.warnings.join()).toContain("lacks the capture's directions and format");
  expect(second.warnings.join()).not.toContain("lacks");
});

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
