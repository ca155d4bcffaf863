import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Workload } from "../../src/capture/workload.ts";
import type { Result, RunOptions } from "../../src/index.ts";
import { run } from "../../src/library/measure.ts";
import type { RawCase } from "../../src/measure/runner/figures.ts";
import type { SliceTimes } from "../../src/measure/stats/paired.ts";

/** One format's serialize plus deserialize on one runtime. */
export interface Entry {
  format: string;
  runtime: string;
  lossy: boolean;
  times: SliceTimes;
  ns: number;
  environment: Result["environment"];
}

/** The formats in a race. */
export interface Field {
  formats: string[];
  /** Modules to write into one folder. Each `NAME.plugin.ts` among them races too. */
  files?: Record<string, string>;
}

/** For a capture, which has no count of its own. */
const BUDGET_MS = 15_000;

/** The codec phases of the product's own paired run. A format that is unsupported sits out. */
export async function timeCodecs(
  options: RunOptions,
  workload: Workload,
  { formats, files = {} }: Field,
): Promise<Entry[]> {
  const dir = mkdtempSync(join(tmpdir(), "wirebench-race-"));
  for (const [name, source] of Object.entries(files)) writeFileSync(join(dir, name), source);
  const plugins = Object.keys(files).filter((name) => name.endsWith(".plugin.ts"));
  const codec = [...(options.codec ?? []), ...plugins.map((name) => join(dir, name))];
  const { cases, raw, environment } = await run(
    // A suite's own scenario may need Redis, which timing a codec does not.
    { ...options, scenario: "echo", format: ["json", ...formats], codec },
    { workloads: [workload], codecOnly: true, budgetMs: BUDGET_MS },
  ).finally(() => rmSync(dir, { recursive: true }));

  return cases.flatMap(({ id, status, reason, format, runtime, fidelity, codecNs }) => {
    if (status === "failed") throw new Error(`${id} failed: ${reason}`);
    if (!codecNs) {
      console.error(`  ${format} sits out on ${runtime}: ${reason}`);
      return [];
    }
    const times = (raw as Record<string, RawCase>)[id]?.runs.map(
      ({ elapsedNs: { encode = [], decode = [] } }) =>
        encode.map((ns, slice) => ns + (decode[slice] as number)),
    ) as SliceTimes;
    const lossy = fidelity?.level === "lossy";
    return { format, runtime, lossy, times, ns: codecNs.value, environment };
  });
}

/** A path from this folder, as a plug-in elsewhere would import it. */
export function specifier(path: string): string {
  return JSON.stringify(join(import.meta.dirname, path));
}
