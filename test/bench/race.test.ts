import { expect, test } from "bun:test";
import { join } from "node:path";
import { manyKindsMessages } from "../../bench/race/many-kinds.ts";
import engineLimit from "../../bench/race/plug-ins/engine-limit.ts";
import { loadFileWorkloads } from "../../src/capture/index.ts";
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

test("the engine's limit builds every message anew, and whole", async () => {
  const file = join(folder(), "many-kinds.ndjson");
  const lines = manyKindsMessages(400).map((message) => JSON.stringify(message));
  await Bun.write(file, lines.join("\n"));
  const [{ schema, samples }] = await loadFileWorkloads([file], {});
  const { prepare, encode, decode } = engineLimit.create({ schema, samples });
  const build = () => samples.map((sample) => decode(encode(prepare(sample))));
  const [first, second] = [build(), build()];
  expect(first).toStrictEqual(samples);
  expect(second.filter((message, index) => message === first[index])).toEqual([]);
});
