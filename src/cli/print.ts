import { paint } from "../report/aligned-table.ts";
import { printable } from "../report/text.ts";
import { InputError } from "../support/errors.ts";

const writes: Promise<void>[] = [];
let writeError: NodeJS.ErrnoException | undefined;

// A failed write also reaches its own callback.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

export function isDebugging(): boolean {
  return Boolean(process.env.WIREBENCH_DEBUG);
}

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(stream.isTTY) && TERM !== "dumb";
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  const { promise, resolve } = Promise.withResolvers<void>();
  writes.push(promise);
  stream.write(text, (error?: NodeJS.ErrnoException | null) => {
    if (error && stream === process.stdout) writeError ??= error;
    resolve();
  });
}

export function printNote(text: string): void {
  print(`${printable(text)}\n`, process.stderr);
}

export function printWarning(text: string): void {
  print(`${paint("warning:", "caution", usesColor(process.stderr))} `, process.stderr);
  printNote(text);
}

export function printError(text: string): void {
  print(`${paint("error:", "bad", usesColor(process.stderr))} `, process.stderr);
  text.split("\n").forEach(printNote);
}

/** Waits until all that was printed has been taken, since exiting would cut a pipe short. */
export async function flushOutput(): Promise<void> {
  await Promise.all(writes.splice(0));
  const error = writeError;
  writeError = undefined;
  // A reader that has seen enough, such as `head`, is no error.
  if (!error || error.code === "EPIPE") return;
  throw new InputError(`Cannot write to standard output: ${error.message}.`);
}
