import { randomInt } from "node:crypto";
import { claimInterrupt, EXIT, listenForInterrupts } from "../src/cli/exit.ts";
import { printError } from "../src/cli/print.ts";
import { messageOf } from "../src/errors.ts";
import { BUILT_IN_WORKLOADS } from "../src/inputs/built-in/index.ts";
import type { Workload } from "../src/inputs/workload.ts";
import { findRuntimes } from "../src/process/runtimes.ts";
import { alignedTable } from "../src/report/aligned-table.ts";
import { machineOf, versionsOf } from "../src/report/notes.ts";
import { type Column, tabulate } from "../src/report/table.ts";
import { chooseFormats, readPlugins } from "../src/runner/formats.ts";
import type { Context } from "../src/runner/pair.ts";
import { DEFAULT_SETTINGS, type Study } from "../src/runner/plan.ts";
import { Session } from "../src/runner/session.ts";

export interface Rig extends Context {
  session: Session;
}

/** Runs `work` with the product's own runner and defaults, and then names the machine. */
export async function withRig(
  runtimeNames: string,
  runs: number,
  work: (rig: Rig) => Promise<void>,
): Promise<void> {
  listenForInterrupts();
  const signal = claimInterrupt();
  try {
    const runtimes = await findRuntimes(runtimeNames.split(","));
    const settings = { ...DEFAULT_SETTINGS, runtimes, runs, seed: randomInt(2 ** 31) };
    await using session = new Session(".", settings, signal);
    await work({ session, launcher: session.launcher, settings, signal });
    const { result } = await session.sizes([]);
    console.log(`${machineOf(result)}; ${versionsOf(result.environment.runtimes)}`);
  } catch (error) {
    if (!signal.aborted) printError(messageOf(error));
    process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.failed;
  }
}

export function builtInWorkload(name: string): Workload {
  const found = BUILT_IN_WORKLOADS.find((workload) => workload.name === name);
  if (!found) throw new Error(`There is no workload "${name}".`);
  return found.load();
}

export async function echoStudy(
  { launcher }: Rig,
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
