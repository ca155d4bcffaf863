import { CommanderError } from "commander";
import { InputError, messageOf } from "../errors.ts";
import { EXIT, interruptSignal } from "./exit.ts";
import { flushOutput, printError } from "./print.ts";
import { runProgram } from "./program.ts";

const signal = interruptSignal();
const status = await runProgram(signal).catch(report);
// A user's schema module or plug-in may have left a timer running.
await flushOutput();
process.exit(status);

function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (signal.aborted) return EXIT.interrupted;
  printError(messageOf(error));
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
