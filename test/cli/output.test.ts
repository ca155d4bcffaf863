import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, execute, ROOT, startWirebench, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const saved = JSON.parse(readFileSync(join(ROOT, "test/fixtures/results/v1.json")));
const cases = Array.from({ length: 1000 }, (_, at) => ({ ...saved.cases[0], id: `case-${at}` }));
const cwd = folder({ "big.json": JSON.stringify({ ...saved, cases }) });
const piped = (tail) =>
  execute(
    [
      "bash",
      "-c",
      `set -o pipefail; "$0" "$1" report big.json --as csv ${tail}`,
      process.execPath,
      BIN,
    ],
    { cwd },
  );

describe.concurrent("output", () => {
  test("all of it reaches a slow pipe", async () => {
    const { status, stdout } = await piped("| (sleep 1; cat)");
    expect(status).toBe(0);
    expect(stdout.length).toBeGreaterThan(2 ** 17);
    expect(stdout.trimEnd().split("\n")).toHaveLength(1 + cases.length);
  });

  test("a reader that leaves early is no error", async () => {
    expect(await piped("| head -c 1")).toMatchObject({ status: 0, stderr: "" });
  });

  test.skipIf(!existsSync("/dev/full"))("a full disk is an error", async () => {
    const { status, stderr } = await piped("> /dev/full");
    expect(status).toBe(2);
    expect(stderr).toMatch(/Cannot write to standard output.*ENOSPC/);
  });

  test("a second run into one folder is refused before it measures", async () => {
    const out = folder();
    // At this rate the first run lasts far longer than the test.
    const args = [
      "run",
      "--workload",
      "small",
      "--format",
      "json",
      "--rate",
      "1",
      "--messages",
      "60",
      "--out",
      out,
    ];
    await using _first = await startWirebench(args, "stderr", /%/);
    const { status, stderr } = await wirebench(args);
    expect([status, readdirSync(out)]).toEqual([2, [".wirebench-run"]]);
    expect(stderr).toContain("Another run is using");
  });

  test("a fault exits 70, and --debug adds its stack", async () => {
    const faulty = folder({
      "feed.ndjson": "1\n",
      "schema.ts": `setTimeout(function later() { throw new Error("boom"); }); await Bun.sleep(5000);`,
    });
    const args = ["sizes", "feed.ndjson", "--schema", "schema.ts"];
    const [plain, debug] = await Promise.all(
      [args, [...args, "--debug"]].map((given) => wirebench(given, { cwd: faulty })),
    );
    expect([plain.status, debug.status]).toEqual([70, 70]);
    expect(plain.stderr).toMatch(/boom\nAdd --debug/);
    expect(debug.stderr).toMatch(/at later \(.*schema\.ts/);
  });

  test("--debug shows what a child prints", async () => {
    const plugin = `export default { name: "loud", create() { console.log("hello"); throw new Error("no"); } };`;
    const args = [
      "sizes",
      "--workload",
      "small",
      "--format",
      "loud",
      "--codec",
      "loud.ts",
      "--debug",
    ];
    const { stderr } = await wirebench(args, { cwd: folder({ "loud.ts": plugin }) });
    expect(stderr).toMatch(/worker: hello\n[\s\S]*worker: +at create \(.*loud\.ts/);
  });
});
