import type { Workload } from "../inputs/workload.ts";
import { paint } from "../report/aligned-table.ts";
import { printable } from "../report/text.ts";
import { formatCount } from "../report/units.ts";

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(stream.isTTY) && TERM !== "dumb";
}

export function printNote(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printWarning(text: string): void {
  process.stderr.write(`${paint("warning:", "caution", usesColor(process.stderr))} `);
  printNote(text);
}

export function printError(text: string): void {
  process.stderr.write(`${paint("error:", "bad", usesColor(process.stderr))} `);
  text.split("\n").forEach(printNote);
}

/** What was read and skipped, and how well an inferred schema generalises. */
export function printSummary({ name, capture }: Workload): void {
  if (!capture) return;
  printNote(`${name}: ${capture.summary.join(" ")}`);
  if (!capture.holdout) return;
  const { fitted, tested } = capture.holdout;
  printNote(
    `A schema inferred from the first four fifths fits ${formatCount(fitted)} of the other ` +
      `${formatCount(tested)}.`,
  );
}

/** For a command that has no result to carry the capture's warnings. */
export function printCapture(workload: Workload): void {
  printSummary(workload);
  workload.capture?.warnings.forEach(printWarning);
}

export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((flushed) => stream.write("", flushed));
  }
}
