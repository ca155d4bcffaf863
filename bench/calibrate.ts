import { Command, Option } from "commander";
import { type RunOptions, sizes } from "../src/index.ts";
import { scriptTrials } from "./calibration/against-scripts.ts";
import { countTrials } from "./calibration/counts.ts";
import { deploymentTrials } from "./calibration/deployment.ts";
import type { Finding } from "./calibration/finding.ts";
import { repeatedTrials, singleTrials } from "./calibration/known-formats.ts";
import { printTable, runBenchmark } from "./program.ts";

const GROUPS = ["quiet", "known", "counts", "scripts", "deployment", "busy"] as const;
type Group = (typeof GROUPS)[number];

const options = new Command("bun run calibrate")
  .description("Tests wirebench on cases whose truth is known.")
  .option("--runtime <name>", "one runtime; the trials against scripts choose their own", "bun")
  .option("--repeats <n>", "repeats of the quiet and busy trials", Number, 20)
  .addOption(new Option("--only <groups...>", "only these trials").choices(GROUPS))
  .parse()
  .opts();

const trials: Record<Group, (settings: RunOptions) => Promise<Finding[]>> = {
  quiet: (settings) => repeatedTrials(settings, options.repeats, false),
  known: singleTrials,
  counts: countTrials,
  scripts: scriptTrials,
  deployment: deploymentTrials,
  async busy(settings) {
    await using _spinner = Bun.spawn([process.execPath, "-e", "for (;;);"]);
    return await repeatedTrials(settings, options.repeats, true);
  },
};

await runBenchmark(async (signal) => {
  const settings = { runtime: [options.runtime], signal };
  const findings: Finding[] = [];
  for (const group of (options.only ?? GROUPS) as Group[]) {
    findings.push(...(await trials[group](settings)));
  }
  printTable(findings, [
    { header: "trial", align: "left", cell: ({ trial }) => trial },
    { header: "measured", align: "left", cell: ({ measured }) => measured },
    { header: "target", align: "left", cell: ({ target }) => target },
    { header: "", align: "left", cell: ({ met }) => (met ? "met" : "MISSED") },
  ]);
  return (await sizes({ ...settings, workload: ["small"], format: ["json"] })).environment;
});
