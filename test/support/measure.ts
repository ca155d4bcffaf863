import { tmpdir } from "node:os";
import { join } from "node:path";
import { findRuntime, THIS_BUN } from "../../src/process/runtimes.ts";
import { chooseFormats } from "../../src/runner/formats.ts";
import { DEFAULT_SETTINGS } from "../../src/runner/plan.ts";
import { Session } from "../../src/runner/session.ts";
import { inferSchema } from "../../src/schema/infer/index.ts";

const optional = (name) => findRuntime(name).catch(() => undefined);
export const [NODE, DENO, CHROMIUM] = await Promise.all(["node", "deno", "chromium"].map(optional));
export const BUN = THIS_BUN;

export const SECRET = "hunter2-private";
export const SAMPLES = Array.from({ length: 40 }, (_, id) => ({
  id,
  note: `größe ${SECRET} number ${id * 7919} of a stream that repeats itself a good deal`,
}));

/** Runs real workers and servers. A plug-in is named by its file in fixtures/plugins. */
export async function measureCases({
  formats = [],
  plugins = [],
  scenario = "echo",
  connections = 1,
  samples = SAMPLES,
  ...settings
}) {
  const all = {
    ...DEFAULT_SETTINGS,
    runtimes: [BUN],
    messages: 200,
    runs: 1,
    seed: 1,
    ...settings,
  };
  await using session = new Session(tmpdir(), all);
  const loaded = plugins.map((name) => ({
    name,
    path: join(import.meta.dirname, `../fixtures/plugins/${name}.ts`),
  }));
  const workload = {
    name: "test",
    schema: inferSchema(samples),
    samples,
    schemaSource: "inferred",
  };
  // The baseline is left out unless it is named, which saves its processes.
  const chosen = chooseFormats(formats, loaded).filter(
    ({ name }) => name !== "json" || formats.includes("json"),
  );
  const { result } = await session.run([{ workload, formats: chosen, scenario, connections }]);
  const byFormat = Object.fromEntries(result.cases.map((one) => [one.format, one]));
  return { ...result, byFormat };
}
