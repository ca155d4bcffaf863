import { BUILT_IN_WORKLOADS } from "../src/capture/built-in/index.ts";
import type { Workload } from "../src/capture/workload.ts";
import { EXIT, interruptSignal } from "../src/cli/exit.ts";
import { printError } from "../src/cli/print.ts";
import type { Result } from "../src/index.ts";
import { alignedTable } from "../src/report/aligned-table.ts";
import { type Column, tabulate } from "../src/report/table.ts";
import { messageOf } from "../src/support/errors.ts";

/** Runs a benchmark that Ctrl-C can stop, and then names the machine from one of its results. */
export async function runBenchmark(
  work: (signal: AbortSignal) => Promise<Result["environment"] | undefined>,
): Promise<void> {
  const signal = interruptSignal();
  try {
    const machine = await work(signal);
    if (!machine) return;
    const versions = Object.entries(machine.runtimes).map((pair) => pair.join(" "));
    console.log(`${machine.cpu}, ${machine.cores} cores; ${versions.join(", ")}`);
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

export function printTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): void {
  console.log(`${alignedTable(tabulate(rows, columns))}\n`);
}
