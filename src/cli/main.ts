import { CommanderError } from "commander";
import { InputError, messageOf } from "../errors.ts";
import { EXIT, listenForInterrupts } from "./exit.ts";
import { flushOutput, printError } from "./print.ts";
import { buildProgram } from "./program.ts";

listenForInterrupts();

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
// A user's schema module or plug-in may have left a timer running.
await flushOutput();
process.exit();

function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof DOMException && error.name === "AbortError") return EXIT.interrupted;
  printError(messageOf(error));
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
