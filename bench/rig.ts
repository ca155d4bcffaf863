import { randomInt } from "node:crypto";
import { alignedTable } from "../src/report/aligned-table.ts";
import { machineOf, versionsOf } from "../src/report/notes.ts";
import { type Column, tabulate } from "../src/report/table.ts";
import type { Result } from "../src/result/result.ts";
import { chooseFormats, readPlugins } from "../src/runner/formats.ts";
import { DEFAULT_SETTINGS, type Settings, type Study } from "../src/runner/plan.ts";
import { findRuntimes } from "../src/runner/process/runtimes.ts";
import type { Session } from "../src/runner/session.ts";
import { BUILT_IN_WORKLOADS } from "../src/workloads/built-in/index.ts";
import type { Workload } from "../src/workloads/workload.ts";

/** The product's own defaults, on these comma-separated runtimes. */
export async function settingsFor(runtimes: string): Promise<Settings> {
  const found = await findRuntimes(runtimes.split(","));
  return { ...DEFAULT_SETTINGS, runtimes: found, seed: randomInt(2 ** 31) };
}

export function builtInWorkload(name: string): Workload {
  const found = BUILT_IN_WORKLOADS.find((workload) => workload.name === name);
  if (!found) throw new Error(`There is no workload "${name}".`);
  return found.load();
}

export async function echoStudy(
  { launcher }: Session,
  workload: Workload,
  formats: readonly string[],
  pluginFiles: readonly string[] = [],
): Promise<Study> {
  const chosen = chooseFormats(formats, await readPlugins(launcher, pluginFiles));
  return { workload, formats: chosen, scenario: "echo", connections: 1, messages: 100_000 };
}

export function printTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): void {
  console.log(`${alignedTable(tabulate(rows, columns))}\n`);
}

export function printMachine(result: Result): void {
  console.log(`${machineOf(result)}; ${versionsOf(result.environment.runtimes)}`);
}
