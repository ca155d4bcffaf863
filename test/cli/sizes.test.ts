import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { INPUTS, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

describe.concurrent("sizes", () => {
  test("reports each awkward file's fidelity as a finding, and exits 0", async () => {
    const files = ["big-integers", "numbers", "odd-keys", "cut-off"].map(
      (name) => `${name}.ndjson`,
    );
    const paths = [...files, "capture.har"].map((name) => join(INPUTS, name));
    const cwd = folder();
    const { status, stdout, stderr } = await wirebench(["sizes", ...paths, "--json"], { cwd });
    const { cases, warnings } = JSON.parse(stdout);
    const find = (workload, format) =>
      cases.find((one) => one.workload.startsWith(workload) && one.format === format);

    expect(status).toBe(0);
    expect(cases).toHaveLength(6 * 10);
    expect(find("big-integers", "json").fidelity).toMatchObject({ level: "lossy", path: "order" });
    expect(find("numbers", "json").fidelity.level).toBe("rounded");
    expect(find("odd-keys", "msgpack").status).toBe("unsupported");
    const ownFormats = cases.filter(({ format }) => format === "binary" || format === "protobuf");
    expect(new Set(ownFormats.map(({ fidelity }) => fidelity.level))).toEqual(new Set(["exact"]));
    expect(warnings.join()).toContain("cut-off.ndjson");
    expect(stdout + stderr).not.toMatch(/EXAMPLE-(TOKEN|COOKIE)/);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("reads standard input, and shows the kinds in plain text under NO_COLOR", async () => {
    const stdin = readFileSync(join(INPUTS, "../../../examples/capture.ndjson"));
    const env = { NO_COLOR: "1", FORCE_COLOR: "1" };
    const { stdout } = await wirebench(["sizes", "-", "--format", "binary", "--details"], {
      stdin,
      env,
      cwd: folder(),
    });
    expect(stdout).toMatch(/^kind +count +share of bytes +json +binary$/m);
    expect(stdout).not.toContain("\u001b");
    expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(100);
  });

  test("a message that does not fit the user's schema exits 2 with its line and path", async () => {
    const schema = ["--schema", "proto/shop/order.proto", "--type", "shop.Order"];
    const { status, stderr } = await wirebench(["sizes", "orders-misfit.ndjson", ...schema], {
      cwd: INPUTS,
    });
    expect(status).toBe(2);
    expect(stderr).toMatch(/3 of 4 messages.*line 2.*quantity/);
  });
});
