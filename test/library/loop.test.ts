import { expect, test } from "bun:test";
import { join } from "node:path";
import { NODE } from "../helpers/measure.ts";
import { startPrinted } from "../helpers/printed-code.ts";
import { ROOT, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

/** The example's messages at 100 per second, each at its own time however late the last one was. */
const FEED = `async (send, close) => {
  const { readFileSync } = await import("node:fs");
  const lines = readFileSync(${JSON.stringify(join(ROOT, "examples/capture.ndjson"))}, "utf8").trim().split("\\n");
  lines.forEach((line, at) => setTimeout(() => send(JSON.parse(line)), 200 + at * 10));
  setTimeout(close, 200 + lines.length * 10);
}`;

test.skipIf(!NODE)(
  "the advice, applied to a real server, saves the egress that it promised",
  async () => {
    const cwd = folder();
    const run = async (...args) => {
      const { stdout, stderr, status } = await wirebench(args, { cwd });
      expect([args[0], status], stderr).toEqual([args[0], 0]);
      return stdout;
    };
    const record = async (out, code) => {
      await using server = await startPrinted(folder, "node", code, FEED);
      await run("record", `ws://127.0.0.1:${server.port}`, "--for", "30", "--out", out);
    };

    await record("before.har", {});
    const deployment = ["--clients", "300", "--server", "node", "--delay", "50", "--worth", "50"];
    await run("sizes", "before.har", ...deployment, "--out", "advice");
    const [advice] = JSON.parse(await run("report", "advice", "--as", "json")).advice;
    expect(advice).toMatchObject({ today: "json", use: "json+ws-deflate", tickMs: 50 });

    const [, setting, ...tick] = advice.notes
      .find((note) => note.startsWith("To start"))
      .split("\n");
    await record("after.har", { setting: [setting], tick });
    const command = advice.notes.at(-1).replace(/.*\n/, "").replaceAll("\\\n  ", "");
    const { bills } = JSON.parse(await run(...command.split(" ").slice(1), "--as", "json"));

    const [{ before, after }] = bills;
    expect([before.format, after.format]).toEqual(["json", "json+ws-deflate"]);
    const chosen = advice.options.find(
      ({ format, tickMs }) => format === advice.use && tickMs === 50,
    );
    const promisedGb = advice.options[0].gbAMonth - chosen.gbAMonth;
    const savedGb =
      ((before.bytesPerClientSecond - after.bytesPerClientSecond) * 300 * 30 * 86_400) / 1e9;
    expect(savedGb / promisedGb).toBeWithin(0.9, 1.1);
  },
  120_000,
);
