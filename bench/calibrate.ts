import { Command, Option } from "commander";
import { DEFAULT_SETTINGS } from "../src/runner/plan.ts";
import { scriptTrials } from "./calibration/against-scripts.ts";
import type { Finding } from "./calibration/finding.ts";
import { repeatedTrials, singleTrials } from "./calibration/known-formats.ts";
import { printTable, type Rig, withRig } from "./rig.ts";

const GROUPS = ["quiet", "known", "scripts", "busy"] as const;
type Group = (typeof GROUPS)[number];

const options = new Command("bun run calibrate")
  .description("Tests wirebench on cases whose truth is known.")
  .option("--runtime <name>", "one runtime; the trials against scripts always use Bun", "bun")
  .option("--repeats <n>", "repeats of the quiet and busy trials", Number, 20)
  .addOption(new Option("--only <groups...>", "only these trials").choices(GROUPS))
  .parse()
  .opts();

const trials: Record<Group, (rig: Rig) => Promise<Finding[]>> = {
  quiet: (rig) => repeatedTrials(rig, options.repeats, false),
  known: singleTrials,
  scripts: scriptTrials,
  async busy(rig) {
    const spinner = rig.launcher.nursery.spawn([process.execPath, "-e", "for (;;);"]);
    const findings = await repeatedTrials(rig, options.repeats, true);
    await rig.launcher.nursery.stop(spinner);
    return findings;
  },
};

await withRig(options.runtime, DEFAULT_SETTINGS.runs, async (rig) => {
  const findings: Finding[] = [];
  for (const group of (options.only ?? GROUPS) as Group[]) {
    findings.push(...(await trials[group](rig)));
  }
  printTable(findings, [
    { header: "trial", align: "left", cell: ({ trial }) => trial },
    { header: "measured", align: "left", cell: ({ measured }) => measured },
    { header: "target", align: "left", cell: ({ target }) => target },
    { header: "", align: "left", cell: ({ met }) => (met ? "met" : "MISSED") },
  ]);
});
