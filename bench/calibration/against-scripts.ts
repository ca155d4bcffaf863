import { join } from "node:path";
import { type RunOptions, run } from "../../src/index.ts";
import type { Case, Interval } from "../../src/result/result.ts";
import { geometricInterval } from "../../src/support/statistics.ts";
import { formatMargin } from "../../src/support/units.ts";
import { builtInWorkload } from "../program.ts";
import type { Finding } from "./finding.ts";
import { startScript } from "./script.ts";

/* Trials that alternate wirebench's socket loop with a script that shares none of its code. */

const BIN = join(import.meta.dirname, "../../bin/wirebench.js");
const MESSAGES = 100_000;
/** A pair is not timed at the same moment, so it takes this many to outweigh the machine's drift. */
const ALTERNATIONS = 50;
const SMALL_BYTES = 14;

export async function scriptTrials(options: RunOptions): Promise<Finding[]> {
  console.error("against a bare loop and a naive script");
  const floor = await timeOverScript(options, "small", (own) => own.floorNs, [
    "bare.ts",
    String(SMALL_BYTES),
  ]);
  const large = JSON.stringify(builtInWorkload("large").samples[0]);
  const naive = await timeOverScript(options, "large", (own) => own.roundTripNs?.value, [
    "naive.ts",
    large,
  ]);
  const lead = 1 / naive.value;
  return [
    {
      trial: "the floor over a bare corked ws loop",
      measured: `${floor.value.toFixed(2)}× ${formatMargin(floor)}`,
      target: "within 15%",
      met: Math.abs(floor.value - 1) <= 0.15,
    },
    {
      trial: "binary on large, against the naive script",
      measured: `${lead.toFixed(1)}× ${formatMargin(naive)} faster`,
      target: "at least 4×",
      met: lead >= 4,
    },
  ];
}

/** wirebench's time for `binary` over the script's, on Bun. */
async function timeOverScript(
  { signal }: RunOptions,
  workload: string,
  figureOf: (own: Case) => number | undefined,
  [script = "", ...args]: string[],
): Promise<Interval> {
  const ratios: number[] = [];
  while (ratios.length < ALTERNATIONS) {
    const { cases } = await run({ workload: [workload], format: ["binary"], runs: 1, signal });
    await using server = startScript(process.execPath, BIN, "serve");
    const [url] = /ws:\S+/.exec(await server.nextLine()) as RegExpExecArray;
    await using client = startScript(
      process.execPath,
      join(import.meta.dirname, "scripts", script),
      url,
      ...args,
    );
    // The first count warms the script up.
    client.send(`${MESSAGES}\n${MESSAGES}\n`);
    await client.nextLine();
    const scriptNs = Number(await client.nextLine()) / MESSAGES;
    ratios.push((figureOf(cases.at(-1) as Case) as number) / scriptNs);
  }
  return geometricInterval(ratios);
}
