import { expect, test } from "bun:test";
import { join } from "node:path";
import { execute, ROOT, useFolders } from "../helpers/programs.ts";

const folder = useFolders();

test("a race on the store suite's workload needs no Redis", async () => {
  const script = `
    import { builtInWorkload } from "./program.ts";
    import { timeCodecs } from "./race/codec-times.ts";
    const options = { runtime: ["bun"], runs: 1, messages: 200 };
    const entries = await timeCodecs(options, builtInWorkload("address-book"), { formats: ["binary"] });
    console.log(entries.map(({ format }) => format).join());`;
  const outcome = await execute([process.execPath, "--eval", script], {
    cwd: join(ROOT, "bench"),
    env: { PATH: folder() },
  });
  expect(outcome).toEqual({ stdout: "json,binary\n", stderr: "", status: 0 });
});
