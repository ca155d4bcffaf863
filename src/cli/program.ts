import { Option, Command as Program } from "commander";
import type { z } from "zod";
import { FLAGS, type Flag, flagName } from "../support/options.ts";
import { VERSION } from "../support/package.ts";
import { compare } from "./commands/compare.ts";
import { generate } from "./commands/generate.ts";
import { list } from "./commands/list.ts";
import { record } from "./commands/record.ts";
import { report } from "./commands/report.ts";
import { run } from "./commands/run.ts";
import { serve } from "./commands/serve.ts";
import { sizes } from "./commands/sizes.ts";
import { EXIT } from "./exit.ts";
import { print } from "./print.ts";

const COMMANDS = [run, sizes, record, generate, serve, report, compare, list];

/** Runs the command that the process's arguments name, and gives its exit status. */
export async function runProgram(signal: AbortSignal): Promise<number> {
  let status: number = EXIT.done;
  const program = new Program("wirebench")
    .description("Measures which wire format your WebSocket messages should use.")
    .version(VERSION)
    .option("--debug", "show an error's stack, and what child processes print")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
    .configureOutput({ writeOut: print, writeErr: (text) => print(text, process.stderr) })
    .addHelpText("after", examplesHelp(COMMANDS.flatMap(({ examples }) => examples.slice(0, 1))));

  for (const { usage, summary, options, examples, run } of COMMANDS) {
    const command = program.command(usage).description(summary);
    for (const [heading, group] of Object.entries(options)) {
      for (const [name, type] of Object.entries(group)) {
        command.addOption(optionOf(name, type).helpGroup(heading));
      }
    }
    command.addHelpText("after", examplesHelp(examples)).action(async () => {
      if (program.opts().debug) process.env.WIREBENCH_DEBUG = "1";
      status = await run(command.args, command.opts(), signal);
    });
  }
  await program.parseAsync();
  return status;
}

function optionOf(name: string, type: z.ZodType): Option {
  const { value, help, repeatable } = FLAGS.get(type) as Flag;
  const option = new Option(flagName(name) + (value ? ` <${value}>` : ""), help);
  return repeatable
    ? option.argParser((given, earlier: string[] = []) => [...earlier, given])
    : option;
}

function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  wirebench ${example}`).join("\n")}`;
}
