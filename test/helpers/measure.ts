import { join } from "node:path";
import { inferSchema } from "../../src/codec/schema/infer/index.ts";
import { run } from "../../src/library/measure.ts";
import { findRuntime } from "../../src/measure/process/runtimes.ts";

const optional = (name) => findRuntime(name).catch(() => undefined);
export const [NODE, DENO, CHROMIUM] = await Promise.all(["node", "deno", "chromium"].map(optional));

export const SECRET = "hunter2-private";
export const SAMPLES = Array.from({ length: 40 }, (_, id) => ({
  id,
  note: `größe ${SECRET} number ${id * 7919} of a stream that repeats itself a good deal`,
}));

/**
 * A short `run` on these samples. A plug-in is named by its file in fixtures/plugins. The baseline
 * is left out unless it is named, which saves its processes.
 */
export async function measureCases({
  plugins = [],
  samples = SAMPLES,
  stallMs = 5000,
  cold = true,
  ...options
}) {
  const codec = plugins.map((name) => join(import.meta.dirname, `../fixtures/plugins/${name}.ts`));
  const schema = inferSchema(samples);
  const result = await run(
    { messages: 200, runs: 1, format: plugins, codec, ...options },
    {
      workloads: [{ name: "test", schema, samples, schemaSource: "inferred" }],
      stallMs,
      cold,
      keepsFormat: (name) => name !== "json" || options.format?.includes(name),
    },
  );
  const byFormat = Object.fromEntries(result.cases.map((one) => [one.format, one]));
  return { ...result, byFormat };
}
