import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readResult } from "../../src/result/read.ts";
import {
  eventually,
  processesNaming,
  ROOT,
  startWirebench,
  useFolders,
  wirebench,
} from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const BRIEF = ["--format", "json", "--messages", "100"];

describe.concurrent("run", () => {
  test("saves a result and its reports, which report and compare then read", async () => {
    const cwd = folder();
    const args = ["run", "--workload", "small", ...BRIEF, "--runs", "2", "--out", "a", "--json"];
    const { status, stdout } = await wirebench(args, { cwd });
    const result = readResult(join(cwd, "a"));
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toEqual(result);
    expect(result.cases).toMatchObject([{ sent: 200, received: 200, roundTripNs: { rank: 1 } }]);
    expect(readdirSync(join(cwd, "a")).sort()).toEqual([
      "report.csv",
      "report.html",
      "report.md",
      "result.json",
    ]);
    expect((await wirebench(["report", "a", "--as", "csv"], { cwd })).stdout).toBe(
      readFileSync(join(cwd, "a/report.csv"), "utf8"),
    );

    result.cases[0].fidelity.level = "lossy";
    writeFileSync(join(cwd, "b.json"), JSON.stringify(result));
    const gate = async (...rest) => (await wirebench(["compare", "a", ...rest], { cwd })).status;
    expect(await gate("a", "--fail-above", "10")).toBe(0);
    expect(await gate("b.json", "--fail-above", "10")).toBe(1);
    expect(await gate("b.json")).toBe(0);
  });

  test("Ctrl-C saves the finished workloads, and exits 130", async () => {
    const out = folder();
    // Paced, a run lasts long enough to be logged, however fast the machine is.
    const paced = [...BRIEF, "--rate", "200", "--runs", "1"];
    const args = ["run", "--workload", "small,medium,large", ...paced, "--out", out];
    const { child } = await startWirebench(args, "stderr", /medium: /);
    child.kill("SIGINT");
    expect(await child.exited).toBe(130);
    const { cases, warnings } = readResult(out);
    expect(cases[0]).toMatchObject({ workload: "small", status: "ok" });
    expect(warnings.at(-1)).toMatch(/^Interrupted.*large/);
    expect(processesNaming(out)).toEqual([]);
  });

  test("no child outlives a parent that is killed, not even one that spins", async () => {
    const out = folder();
    const plugin = join(ROOT, "test/fixtures/plugins/spins.ts");
    const args = ["run", "--workload", "small", ...BRIEF, "--codec", plugin, "--out", out];
    const env = { ...process.env, SPIN_MARKER: join(folder(), "spinning") };
    const { child } = await startWirebench(args, "stderr", /checking/, { env });
    expect(await eventually(() => existsSync(env.SPIN_MARKER))).toBe(true);
    expect(processesNaming(out).join()).toContain("client.mjs");
    child.kill("SIGKILL");
    await eventually(() => processesNaming(out).length === 0);
    expect(processesNaming(out)).toEqual([]);
    expect(readdirSync(out)).toEqual([]);
  });
});
