import { once } from "node:events";
import { CommanderError } from "commander";
import { InputError, messageOf } from "../support/errors.ts";
import { EXIT, interruptSignal } from "./exit.ts";
import { flushOutput, isDebugging, printError } from "./print.ts";
import { runProgram } from "./program.ts";

/** How long output may wait for its reader after Ctrl-C. */
const LAST_OUTPUT_MS = 500;

const signal = interruptSignal();
const givenUp = once(signal, "abort");
for (const event of ["uncaughtException", "unhandledRejection"]) {
  process.on(event, (error) => exit(report(error)));
}
await exit(await runProgram(signal).catch(report));

/** Exits even if a user's schema module or plug-in has left a timer running. */
async function exit(status: number): Promise<void> {
  void givenUp.then(() => setTimeout(() => process.exit(EXIT.interrupted), LAST_OUTPUT_MS));
  const failure = await flushOutput().catch(report);
  await flushOutput();
  process.exit(failure ?? status);
}

function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (signal.aborted && !(error instanceof InputError)) return EXIT.interrupted;
  const text = isDebugging() ? Bun.inspect(error) : messageOf(error);
  if (error instanceof InputError) {
    printError(text);
    return EXIT.badInput;
  }
  const hint = isDebugging()
    ? ""
    : "\nAdd --debug to see the stack and what child processes print.";
  printError(`This is a fault in wirebench: ${text}${hint}`);
  return EXIT.internal;
}
