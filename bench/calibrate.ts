import { Command, Option } from "commander";
import { claimInterrupt, listenForInterrupts } from "../src/cli/exit.ts";
import { Session } from "../src/runner/session.ts";
import { scriptTrials } from "./calibration/against-scripts.ts";
import type { Finding } from "./calibration/finding.ts";
import { repeatedTrials, singleTrials } from "./calibration/known-formats.ts";
import { printMachine, printTable, settingsFor } from "./rig.ts";

const GROUPS = ["quiet", "known", "scripts", "busy"] as const;
type Group = (typeof GROUPS)[number];

const options = new Command("bun run calibrate")
  .description("Tests wirebench on cases whose truth is known.")
  .option("--runtime <name>", "one runtime; the trials against scripts always use Bun", "bun")
  .option("--repeats <n>", "repeats of the quiet and busy trials", Number, 20)
  .addOption(new Option("--only <groups...>", "only these trials").choices(GROUPS))
  .parse()
  .opts();

listenForInterrupts();
const settings = await settingsFor(options.runtime);
const signal = claimInterrupt();
await using session = new Session(".", settings, signal);
const { launcher } = session;

const trials: Record<Group, () => Promise<Finding[]>> = {
  quiet: () => repeatedTrials(session, options.repeats, false),
  known: () => singleTrials(session),
  scripts: () => scriptTrials(session, { launcher, settings, signal }),
  async busy() {
    const spinner = launcher.nursery.spawn([process.execPath, "-e", "for (;;);"]);
    const findings = await repeatedTrials(session, options.repeats, true);
    await launcher.nursery.stop(spinner);
    return findings;
  },
};

const findings: Finding[] = [];
for (const group of (options.only ?? GROUPS) as Group[]) findings.push(...(await trials[group]()));

printTable(findings, [
  { header: "trial", align: "left", cell: ({ trial }) => trial },
  { header: "measured", align: "left", cell: ({ measured }) => measured },
  { header: "target", align: "left", cell: ({ target }) => target },
  { header: "", align: "left", cell: ({ met }) => (met ? "met" : "MISSED") },
]);
printMachine((await session.sizes([])).result);
