import { paint } from "../report/aligned-table.ts";
import { printable } from "../report/text.ts";

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(stream.isTTY) && TERM !== "dumb";
}

export function print(text: string): void {
  process.stdout.write(text);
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

export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((flushed) => stream.write("", flushed));
  }
}
