import type { OptionGroup } from "../support/options.ts";

/** One command. Its file in `commands/` exports this, and `program.ts` lists it. */
export interface Command {
  usage: string;
  summary: string;
  /** By their heading in the help. */
  options: Record<string, OptionGroup>;
  examples: string[];
  /**
   * Gets the flags as they were typed, for the library to validate, and gives the exit status.
   * It imports what it needs here, so that `--help` does not wait for a charting library.
   */
  run(args: string[], flags: Record<string, never>, signal: AbortSignal): Promise<number>;
}
