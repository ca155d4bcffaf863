import { join } from "node:path";
import { Command } from "commander";
import { claimInterrupt, listenForInterrupts } from "../src/cli/exit.ts";
import { formatNs } from "../src/report/units.ts";
import type { Interval } from "../src/result/result.ts";
import { Session } from "../src/runner/session.ts";
import { geometricInterval } from "../src/stats/interval.ts";
import { BUILT_IN_WORKLOADS } from "../src/workloads/built-in/index.ts";
import { loadFileWorkloads } from "../src/workloads/files/index.ts";
import { type Heat, runHeats } from "./race/heat.ts";
import { withNonAsciiText } from "./race/non-ascii.ts";
import { builtInWorkload, printMachine, printTable, settingsFor } from "./rig.ts";

const TARGET_MEAN = 2;
const EXAMPLE = join(import.meta.dirname, "../examples/capture.ndjson");

const command = new Command("bun run race")
  .description("Sets binary against its fastest peer, on serialize plus deserialize.")
  .argument("[files...]", "captures to race on as well")
  .option("--runtime <names>", "runtimes", "bun,node")
  .option("--workload <names>", "only these built-in workloads, and not the example capture")
  .option("--runs <n>", "runs", Number, 5)
  .option("--read-all", "the caller reads every decoded field, so lazy work counts")
  .option("--non-ascii", "put accents and CJK in the text of the workloads that have text")
  .option("--generated", "race the codec.ts that generate writes, in place of binary")
  .parse();
const options = command.opts();

const names: string[] =
  options.workload?.split(",").filter(Boolean) ?? BUILT_IN_WORKLOADS.map(({ name }) => name);
const files = [...(options.workload === undefined ? [EXAMPLE] : []), ...command.args];
const plain = [...names.map(builtInWorkload), ...(await loadFileWorkloads(files, {}))];
const workloads = options.nonAscii ? plain.flatMap(withNonAsciiText) : plain;

listenForInterrupts();
const settings = { ...(await settingsFor(options.runtime)), runs: options.runs };
const signal = claimInterrupt();
await using session = new Session(".", settings, signal);

const heats: Heat[] = [];
for (const workload of workloads) {
  console.error(`racing on ${workload.name}`);
  heats.push(...(await runHeats({ session, settings, signal }, workload, options)));
}

for (const [runtime, rows] of Map.groupBy(heats, (heat) => heat.runtime)) {
  printTable(rows, [
    { header: `on ${runtime}`, align: "left", cell: (heat) => heat.workload },
    { header: "binary", cell: (heat) => formatNs(heat.ownNs) },
    { header: "fastest peer", align: "left", cell: (heat) => heat.peer },
    { header: "its time", cell: (heat) => formatNs(heat.peerNs) },
    { header: "lead", cell: (heat) => `${heat.lead.value.toFixed(2)}×` },
    { header: "95% interval", cell: (heat) => bounds(heat.lead) },
  ]);
  const mean = geometricInterval(rows.map(({ lead }) => lead.value)).value;
  const behind = rows.filter(({ lead }) => lead.value < 1).map(({ workload }) => workload);
  console.log(
    `Geometric mean on ${runtime}: ${mean.toFixed(2)}× (target ${TARGET_MEAN}×). ` +
      `Slower than a peer on: ${behind.join(", ") || "none"}.\n`,
  );
}
printMachine((await session.sizes([])).result);

function bounds({ low, high }: Interval): string | undefined {
  return low === undefined ? undefined : `${low.toFixed(2)} to ${high?.toFixed(2)}`;
}
