import { BUILT_IN_FORMATS } from "../../codec/formats/catalog.ts";
import type { Traits } from "../../codec/formats/format.ts";
import { SOCKET_OPTIONS } from "../../codec/formats/format-name.ts";
import { STAGES } from "../../codec/formats/stages/index.ts";
import { describePlugins } from "../../measure/plan/formats.ts";
import { choiceOptions } from "../../measure/plan/options.ts";
import { SUITES } from "../../measure/plan/suites.ts";
import {
  BunAsNodeError,
  findRuntime,
  RUNTIME_KINDS,
  SERVER_RUNTIMES,
} from "../../measure/process/runtimes.ts";
import { type Table, tabulate } from "../../report/table.ts";
import { terminalPen } from "../../report/terminal.ts";
import { builtInFolders } from "../../stacks/folders.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, usesColor } from "../print.ts";

interface Entry {
  name: string;
  description: string;
}

export const list: Command = {
  usage: "list",
  summary: "show the suites, workloads, formats, runtimes and servers",
  options: { "Formats:": { codec: choiceOptions.codec } },
  examples: ["list"],
  run: (_, { codec = [] }) => printLists(codec),
};

async function printLists(codec: string[]): Promise<number> {
  const { BUILT_IN_WORKLOADS } = await import("../../capture/built-in/index.ts");
  const plugins = (await describePlugins(codec)).map((one) => ({
    ...one,
    description: "a plug-in",
  }));
  const formats: (Entry & { traits?: Traits })[] = [
    ...BUILT_IN_FORMATS.filter(({ name }) => !plugins.some((plugin) => plugin.name === name)),
    ...plugins,
  ];
  const stages = [...STAGES, ...SOCKET_OPTIONS].map((one) => ({ ...one, name: `+${one.name}` }));
  const runtimes = await Promise.all(RUNTIME_KINDS.map(describeRuntime));
  const servers = [
    ...SERVER_RUNTIMES.map((name) => ({ name, description: "every format and scenario" })),
    ...builtInFolders().map((name) => ({ name, description: "standard formats; echo and decode" })),
  ];
  const suiteOf = ({ name }: Entry) =>
    SUITES.find(({ workloads }) => workloads.includes(name))?.name;

  const pen = terminalPen(usesColor(process.stdout));
  const tables = [
    listing("suite", SUITES),
    listing("workload", BUILT_IN_WORKLOADS, { suite: suiteOf }),
    listing("format", formats, {
      standard: ({ traits }) => (traits?.standard ? "yes" : "no"),
      needs: ({ traits }) => needsOf(traits),
    }),
    listing("stage", stages),
    listing("runtime", runtimes),
    listing("server", servers),
  ];
  const legend = pen.paragraph("A standard format is one that other languages can read.", "quiet");
  print(pen.page([...tables.map(pen.table), legend]));
  return EXIT.done;
}

function listing<Item extends Entry>(
  what: string,
  items: readonly Item[],
  facts: Record<string, (item: Item) => string | undefined> = {},
): Table {
  const cells = {
    [what]: ({ name }: Item) => name,
    ...facts,
    "": (item: Item) => item.description,
  };
  const columns = Object.entries(cells).map(([header, cell]) => ({ header, cell }));
  return tabulate(
    items,
    columns.map((column) => ({ ...column, align: "left", key: column.header === what })),
  );
}

function needsOf({ needsSchema, sharedState }: Traits = {}): string {
  const needs = [needsSchema && "a schema", sharedState && "shared state"].filter(Boolean);
  return needs.join(", ") || "nothing";
}

async function describeRuntime(name: string): Promise<Entry> {
  const description = await findRuntime(name).then(
    ({ version }) => version,
    (error) => (error instanceof BunAsNodeError ? "not found: Bun poses as Node" : "not found"),
  );
  return { name, description };
}
