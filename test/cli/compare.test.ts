import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { compareFiles } from "../../src/library/compare.ts";
import { sizes } from "../../src/library/measure.ts";
import { formatResult } from "../../src/result/write.ts";
import { BIN, execute, INPUTS, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();
const folder = useFolders();
const cwd = join(INPUTS, "compare");
const GATE = ["--fail-above", "10"];
const compare = (...args) => wirebench(["compare", ...args], { cwd });

describe.concurrent("compare", () => {
  const whiteboard = ["whiteboard-before.har.gz", "whiteboard-after.har.gz", "--clients", "30000"];

  test("prices the whiteboard's compression, each side by its own today", async () => {
    const { stdout, status } = await compare(
      ...whiteboard,
      "--price",
      "egress=0.05",
      ...GATE,
      "--as",
      "json",
    );
    const [{ before, after }] = JSON.parse(stdout).bills;
    const egressCost = ({ bytesPerClientSecond }) =>
      (bytesPerClientSecond * 30_000 * 2_592_000 * 0.05) / 1e9;
    expect([status, before.format, after.format]).toEqual([0, "json", "json+ws-deflate"]);
    expect(Object.keys(after)).toEqual(["format", "bytesPerClientSecond", "monthlyCost"]);
    expect(Math.abs(egressCost(before) / 32_000 - 1)).toBeLessThan(0.1);
    expect(Math.abs(egressCost(after) / 11_700 - 1)).toBeLessThan(0.1);
  });

  test("opens with the dollars saved, and says that the bytes are calculated", async () => {
    const { stdout } = await compare(...whiteboard, "--price", "egress=0.05");
    expect(stdout).toMatch(/^Saves \$(19|20),\d00 per month in egress/);
    expect(stdout).toContain("Bytes are calculated");
  });

  test("fails a new kind that doubles the messages, and names it", async () => {
    const { stdout, status } = await compare("main.log", "chatty.log", ...GATE, "--as", "markdown");
    expect(status).toBe(1);
    expect(stdout).toMatch(/#### 1 regression .*\n\n- .*the new kind typing/);
    expect(stdout).toContain("At the same traffic, bytes per message: 0%");
  });

  test("fails a rare kind that tripled, and names its field, from results as from captures", async () => {
    const [main, grown] = [join(cwd, "main.log"), join(cwd, "rare-kind-grew.log")];
    const saved = async (file) => formatResult(await sizes({ files: [file], format: ["json"] }));
    const [result, other] = await Promise.all([main, grown].map(saved));
    const old = folder({
      "result.json": result,
      "new.json": other,
      "cut.json": result.slice(0, 300),
    });
    const next = join(old, "new.json");
    const all = await Promise.all(
      [
        [main, grown],
        [old, next],
        [old, grown],
      ].map((paths) => compareFiles(paths, { failAbove: 10 })),
    );
    const cause =
      "rare-kind-grew.log as json: the field avatar took join from 156 to 486 bytes (+212%).";
    expect(all.map(({ comparison }) => comparison.regressions)).toEqual([
      [cause],
      [cause],
      [cause],
    ]);
    await expect(compareFiles([join(old, "cut.json"), next])).rejects.toThrow("is damaged");
    await expect(compareFiles([old, next], { kind: ["chat"] })).rejects.toThrow(
      "--kind is for reading a capture",
    );
  });

  test("applies the file options to both captures, and reads a pipe", async () => {
    const script = '"$0" "$1" compare main.log <(cat chatty.log) --kind chat --fail-above 10';
    const { stdout, status } = await execute(["bash", "-c", script, process.execPath, BIN], {
      cwd,
    });
    expect([status, stdout]).toEqual([0, expect.stringContaining("No regression")]);
  });

  test.each([
    [["main.log", "absent.log"], "absent.log: no such file"],
    [["-", "-"], "only once"],
    [["main.log", "main.log", "--as", "html"], "--as must be one of: terminal, markdown, json"],
  ])("refuses %j", async (args, message) => {
    expect(await compare(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
