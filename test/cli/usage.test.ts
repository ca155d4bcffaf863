import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { runOptions } from "../../src/library/measure.ts";
import { parseOptions } from "../../src/support/options.ts";
import { BIN, execute, INPUTS, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

test("flags are read as people write them", () => {
  const header = ["Cookie: a=1", "cookie:b=2"];
  const raw = { messages: "100,000", link: "1.5Mbit/s", format: ["a, b", "c"] };
  expect(parseOptions(runOptions, { ...raw, header })).toEqual({
    messages: 100_000,
    link: 1_500_000,
    format: ["a", "b", "c"],
    header: { cookie: "a=1; b=2" },
  });
});

test.each([
  [{ runs: "0" }, '--runs must be a whole number from 1 to 1,000 (got "0").'],
  [{ clientRate: "" }, '--client-rate must be a number above 0 (got "").'],
  [{ client: "curl" }, '--client must be one of: ws, native (got "curl").'],
  [{ url: "ws://host/?token=a#b" }, "--url must not hold a #; write it as %23."],
  [{ redis: "http://:secret@host" }, "--redis must start with redis:// or rediss://."],
])("%j is refused", (raw, message) => {
  expect(() => parseOptions(runOptions, raw)).toThrow(new Error(message));
});

describe.concurrent("the command line", () => {
  test("prints its version, and help with examples", async () => {
    expect((await wirebench(["--version"])).stdout).toBe(`${version}\n`);
    expect(await wirebench(["run", "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("wirebench run capture.har"),
    });
  });

  test.each([
    [["run", "--format", "protobuff"], /Unknown format "protobuff"\. Choose from: json, binary/],
    [["run", "--suite", "log"], /Choose from: websocket, shapes, logs, store, all/],
    [["run", "--runtime", "./nowhere"], /\.\/nowhere does not exist/],
    [["run", "--frobnicate"], /unknown option/],
    [["sizes", "--codec", "none.ts"], /none\.ts: no such file/],
    [["sizes", join(INPUTS, "broken.ndjson")], /line 2/],
  ])("%j exits 2, with a short reason and no litter", async (args, reason) => {
    const cwd = folder();
    const { status, stdout, stderr } = await wirebench(args, { cwd });
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(reason);
    expect(stderr.trim().split("\n").length).toBeLessThanOrEqual(2);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("Bun posing as Node, a missing Node and a missing Redis are each named", async () => {
    const [posing, empty] = [folder(), folder()];
    symlinkSync(process.execPath, join(posing, "node"));
    const errorOn = async (PATH, ...args) =>
      (await wirebench(["run", ...args], { cwd: empty, env: { PATH } })).stderr;
    expect(await errorOn(posing, "--runtime", "node")).toContain("Bun posing as Node");
    expect(await errorOn(empty, "--runtime", "node")).toContain("node is not on PATH");
    expect(await errorOn(empty, "--suite", "store")).toContain("apt install redis-server");
  });

  test("too few file descriptors are a clear error", async () => {
    const script = 'ulimit -n 200 && exec "$0" "$1" run --connections 1000';
    const { status, stderr } = await execute(["sh", "-c", script, process.execPath, BIN], {
      cwd: folder(),
    });
    expect(status).toBe(2);
    expect(stderr).toContain("1000 connections need about 1064 file descriptors");
  });

  test("without Bun, it says how to get it", async () => {
    const { status, stderr } = await execute([BIN], { env: { PATH: folder() } });
    expect(status).toBe(2);
    expect(stderr).toContain("npm install -g bun");
  });

  test("list says what each format needs", async () => {
    const { stdout } = await wirebench(["list"]);
    expect(stdout).toMatch(/^msgpackr-records +no +shared state/m);
    expect(stdout).toMatch(/^protobuf +yes +a schema/m);
  });
});
