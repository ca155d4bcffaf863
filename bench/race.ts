import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { BUILT_IN_WORKLOADS } from "../src/capture/built-in/index.ts";
import { loadFileWorkloads } from "../src/capture/index.ts";
import type { Workload } from "../src/capture/workload.ts";
import type { Result } from "../src/index.ts";
import { geometricInterval } from "../src/support/statistics.ts";
import { builtInWorkload, runBenchmark } from "./program.ts";
import { raceAdapters, UNCONVERTED_WORKLOADS } from "./race/adapters.ts";
import { manyKindsMessages } from "./race/many-kinds.ts";
import { type Matchup, printLimits, printMatchups } from "./race/matchup.ts";
import { withNonAsciiText } from "./race/non-ascii.ts";
import { racePeers } from "./race/peers.ts";

const EXAMPLE = join(import.meta.dirname, "../examples/capture.ndjson");

const command = new Command("bun run race")
  .description("Sets binary against its fastest peer, on serialize plus deserialize.")
  .argument("[files...]", "captures to race on as well")
  .option("--runtime <names>", "runtimes", "bun,node")
  .option("--workload <names>", 'only these built-in workloads, or with "" only the files')
  .option("--runs <n>", "runs", Number, 5)
  .option("--read-all", "the caller reads every decoded field, so lazy work counts")
  .option("--non-ascii", "put accents and CJK in the text of the workloads that have text")
  .option("--generated", "race the codec.ts that generate writes, in place of binary")
  .option("--adapters", "race each peer's adapter against a direct use of its library instead")
  .addOption(
    new Option(
      "--engine-limit",
      "also time code that only lists the keys and builds the same objects and strings",
    ).conflicts(["readAll", "adapters"]),
  )
  .parse();
const options = command.opts();

const chosen: string[] | undefined =
  options.workload?.split(",").filter(Boolean) ?? (options.adapters && UNCONVERTED_WORKLOADS);
const builtIn = (chosen ?? BUILT_IN_WORKLOADS.map(({ name }) => name)).map(builtInWorkload);
const captures = [
  ...(chosen ? [] : await loadManyKinds()),
  ...(await loadFileWorkloads([...(chosen ? [] : [EXAMPLE]), ...command.args], {})),
];
const race = options.adapters ? raceAdapters : racePeers;

/** Each group has its own targets: for the geometric mean of the leads, and for each lead. */
const groups = [
  { name: "built-in workloads", workloads: builtIn, mean: 2, each: 1 },
  { name: "captures", workloads: captures, mean: 2, each: 1.3 },
].map((group) => ({
  ...group,
  ...((options.readAll || options.nonAscii) && { mean: 1.75, each: 1 }),
  ...(options.nonAscii && { workloads: group.workloads.flatMap(withNonAsciiText) }),
  ...(options.adapters && { mean: 1 / 1.1, each: 1 / 1.1 }),
}));

/** Through a file, so that its schema is inferred as any capture's is. */
async function loadManyKinds(): Promise<Workload[]> {
  const dir = mkdtempSync(join(tmpdir(), "wirebench-race-"));
  const file = join(dir, "many-kinds.ndjson");
  writeFileSync(
    file,
    manyKindsMessages()
      .map((message) => JSON.stringify(message))
      .join("\n"),
  );
  return loadFileWorkloads([file], {}).finally(() => rmSync(dir, { recursive: true }));
}

await runBenchmark(async (signal) => {
  const settings = { runtime: [options.runtime], runs: options.runs, signal };
  let environment: Result["environment"] | undefined;
  for (const { name, workloads, ...targets } of groups) {
    const matchups: Matchup[] = [];
    for (const workload of workloads) {
      console.error(`racing on ${workload.name}`);
      matchups.push(...(await race(settings, workload, options)));
    }
    environment ??= matchups[0]?.own.environment;
    for (const [runtime, rows] of Map.groupBy(matchups, ({ own }) => own.runtime)) {
      printMatchups(runtime, rows);
      const mean = geometricInterval(rows.map(({ lead }) => lead.value)).value;
      const behind = rows
        .filter(({ lead }) => lead.value < targets.each)
        .map(({ workload, own }) => `${own.format} on ${workload.name}`);
      console.log(
        `Geometric mean of the ${name} on ${runtime}: ${mean.toFixed(2)}× (target ${targets.mean.toFixed(2)}×). ` +
          `Under ${targets.each.toFixed(2)}×: ${behind.join(", ") || "none"}.\n`,
      );
      if (options.engineLimit) printLimits(runtime, rows);
    }
  }
  return environment;
});
