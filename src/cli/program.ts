import { Command, Option } from "commander";
import { InputError } from "../errors.ts";
import { VERSION } from "../package.ts";
import { type Options, parseOptions } from "./options.ts";

/** A flag, its help, and whether it may be given more than once. */
type Flag = [syntax: string, help: string, repeatable?: true];

const CHOICE: Flag[] = [
  ["--suite <names>", "websocket (the default), shapes, logs, store, or all", true],
  ["--workload <names>", "built-in workloads; see `wirebench list`", true],
  ["--format <names>", "formats, with stages (json+gzip), or all", true],
  ["--codec <file>", "add a plug-in format; repeatable", true],
  ["--batch <n>", "messages a frame (default: 1)"],
];

const FILES: Flag[] = [
  ["--schema <file>", "a .proto, or a module that exports a zod schema (default: inferred)"],
  ["--type <name>", "the .proto's message, or the module's export"],
  ["--proto-path <dir>", "where a .proto's imports are; repeatable", true],
  ["--single", "a JSON array is one message, not a list of them"],
  ["--direction <side>", "of a HAR, only send or receive"],
  ["--kind <names>", "only these kinds of message", true],
];

const RUNTIME: Flag = [
  "--runtime <names>",
  "bun (the default), node, deno, chromium, or a path",
  true,
];
const SCENARIO: Flag = ["--scenario <name>", "echo (the default), decode, broadcast or store"];
const REDIS: Flag = ["--redis <url>", "for store, use this Redis instead of starting one"];
const JSON_OUTPUT: Flag = ["--json", "print the result, and nothing else, on standard output"];

const LOAD: Flag[] = [
  RUNTIME,
  ["--client <kind>", "ws (the default) or native"],
  ["--messages <n>", "messages a run (default: 100000, or what fits the time budget)"],
  ["--runs <n>", "runs (default: 5)"],
  ["--window <n>", "messages in flight (default: 1024)"],
  ["--quick", "one short run, for a look of about ten seconds"],
  SCENARIO,
  ["--connections <n>", "sockets, or subscribers (default: 1; 100 for store)"],
  ["--rate <n>", "messages a second in total (default: as fast as possible)"],
  ["--url <url>", "measure against this ws:// or wss:// server"],
  ["--header <line>", 'send "Name: value" with the handshake; repeatable', true],
  REDIS,
];

const DEPLOYMENT: Flag[] = [
  ["--link <speed>", "price a link of this speed, such as 10mbit"],
  ["--clients <n>", "price this many clients"],
  ["--client-rate <n>", "messages a second for each of them (default: a HAR's own)"],
];

interface CommandSpec {
  usage: string;
  summary: string;
  flags: Record<string, Flag[]>;
  examples: string[];
  /** Commands load on use, so that `--help` does not wait for a charting library. */
  run(args: string[], options: Options): Promise<void>;
}

const COMMANDS: CommandSpec[] = [
  {
    usage: "run [files...]",
    summary: "measure formats on your messages, or on the built-in ones",
    flags: {
      "What to measure:": CHOICE,
      "Your files (- is standard input):": FILES,
      "How:": LOAD,
      "What the verdict prices:": DEPLOYMENT,
      "Output:": [["--out <dir>", "where the result goes (default: results/<time>)"], JSON_OUTPUT],
    },
    examples: [
      "run capture.har",
      "run --quick --runtime bun,node",
      "run feed.ndjson --scenario broadcast --connections 300",
      "run --workload large --format json+gzip,cbor --codec ./my-codec.ts",
    ],
    run: async (files, options) => (await import("./run.ts")).run(files, options),
  },
  {
    usage: "sizes [files...]",
    summary: "bytes and fidelity only, with no socket and no timing",
    flags: {
      "What to measure:": [...CHOICE, RUNTIME],
      "Your files (- is standard input):": FILES,
      "Output:": [["--out <dir>", "also save the result there"], JSON_OUTPUT],
    },
    examples: ["sizes feed.ndjson --format all", "sizes orders.ndjson --schema order.proto"],
    run: async (files, options) => (await import("./sizes.ts")).sizes(files, options),
  },
  {
    usage: "generate <file>",
    summary: "write the schema and the binary codec for your messages",
    flags: {
      "Output:": [
        ["--out <dir>", "where the files go (required)"],
        ["--force", "overwrite files that exist"],
      ],
      "Your file (- is standard input):": FILES,
    },
    examples: ["generate feed.ndjson --out src/wire"],
    run: async ([file = ""], { out, ...options }) => {
      if (!out) throw new InputError("generate needs --out, the folder to write to.");
      await (await import("./generate.ts")).generate(file, { ...options, out });
    },
  },
  {
    usage: "serve [files...]",
    summary: "run the server alone, for `run --url` or another client",
    flags: {
      "Where:": [
        ["--host <address>", "the address to listen on (default: 127.0.0.1)"],
        ["--port <n>", "the port (default: 0, which picks one)"],
      ],
      "What to serve besides the echo at /:": [SCENARIO, ...CHOICE, REDIS],
      "Your files (- is standard input):": FILES,
    },
    examples: ["serve --port 9000", "serve feed.ndjson --scenario decode"],
    run: async (files, options) => (await import("./serve.ts")).serve(files, options),
  },
  {
    usage: "report <result>",
    summary: "draw a saved result again, on standard output",
    flags: {
      "Output:": [["--as <form>", "terminal (the default), html, markdown or csv"]],
      "What the verdict prices:": DEPLOYMENT,
    },
    examples: ["report results/reference --as markdown --clients 10000 --client-rate 20"],
    run: async ([path = ""], options) => (await import("./report.ts")).report(path, options),
  },
  {
    usage: "compare <old> <new>",
    summary: "show what changed between two results",
    flags: { "The gate:": [["--fail-above <percent>", "exit 1 for a regression beyond this"]] },
    examples: ["compare main/result.json branch/result.json --fail-above 10"],
    run: async ([old = "", next = ""], options) =>
      (await import("./compare.ts")).compare(old, next, options),
  },
  {
    usage: "list",
    summary: "show the suites, workloads, formats and runtimes",
    flags: { "Formats:": [["--codec <file>", "list this plug-in too; repeatable", true]] },
    examples: ["list"],
    run: async (_, options) => (await import("./list.ts")).list(options),
  },
];

export function buildProgram(): Command {
  const program = new Command("wirebench")
    .description("Measures which wire format your WebSocket messages should use.")
    .version(VERSION)
    .exitOverride()
    .addHelpText("after", examplesHelp(COMMANDS.flatMap(({ examples }) => examples.slice(0, 1))));

  for (const { usage, summary, flags, examples, run } of COMMANDS) {
    const command = program.command(usage).description(summary);
    for (const [heading, group] of Object.entries(flags)) {
      for (const flag of group) command.addOption(optionOf(flag).helpGroup(heading));
    }
    command
      .addHelpText("after", examplesHelp(examples))
      .action(() => run(command.args, parseOptions(command.opts())));
  }
  return program;
}

function optionOf([syntax, help, repeatable]: Flag): Option {
  const option = new Option(syntax, help);
  return repeatable
    ? option.argParser((value, earlier: string[] = []) => [...earlier, value])
    : option;
}

function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  wirebench ${example}`).join("\n")}`;
}
