import { join } from "node:path";
import { readLines, sendLine } from "../../src/process/nursery.ts";
import { THIS_BUN } from "../../src/process/runtimes.ts";
import { seededRandom } from "../../src/random.ts";
import type { Interval } from "../../src/result/result.ts";
import { timesOf } from "../../src/runner/figures.ts";
import { jobOf } from "../../src/runner/outcome.ts";
import { Pair } from "../../src/runner/pair.ts";
import { CaseError, type Trial, trialsOf } from "../../src/runner/plan.ts";
import { type LiveCase, measure } from "../../src/runner/schedule.ts";
import { warmUps } from "../../src/runner/slices.ts";
import { pairedRatio, type SliceTimes } from "../../src/stats/paired.ts";
import type { Phase } from "../../src/worker/protocol.ts";
import { builtInWorkload, echoStudy, type Rig } from "../rig.ts";
import type { Finding } from "./finding.ts";

/* Trials that pair wirebench's socket loop with a script that shares none of its code, on Bun. */

/** A script runs this many messages unbroken, so wirebench pays for stopping between its slices. */
const TURN_MESSAGES = 20_000;
const SLICE_MESSAGES = 4000;
const TURNS = 5;
const SMALL_BYTES = 14;

export async function scriptTrials(rig: Rig): Promise<Finding[]> {
  console.error("against a bare loop and a naive script");
  const floor = await duel(rig, "small", "floor", ["bare.ts", String(SMALL_BYTES)]);
  const large = JSON.stringify(builtInWorkload("large").samples[0]);
  const lead = 1 / (await duel(rig, "large", "roundTrip", ["naive.ts", large])).value;
  return [
    {
      trial: "the floor over a bare corked ws loop",
      measured: `${floor.value.toFixed(2)}×`,
      target: "within 15%",
      met: Math.abs(floor.value - 1) <= 0.15,
    },
    {
      trial: "binary on large, against the naive script",
      measured: `${lead.toFixed(1)}× faster`,
      target: "at least 4×",
      met: lead >= 4,
    },
  ];
}

/** wirebench's time for `binary` over the script's. */
async function duel(rig: Rig, workload: string, phase: Phase, script: string[]): Promise<Interval> {
  const study = await echoStudy(rig, builtInWorkload(workload), ["binary"]);
  const trial = trialsOf(study, { ...rig.settings, runtimes: [THIS_BUN] }).at(-1) as Trial;
  const input = rig.launcher.writeInput(study.workload);
  const starts = [() => startOwn(rig, trial, input.path), () => startScript(rig, script)];
  const turn = { phase, start: 0, count: TURN_MESSAGES };
  const outcomes = await measure({
    cases: starts,
    runs: rig.settings.runs,
    timetable: [{ ...turn, settling: true }, ...Array(TURNS).fill(turn)],
    random: seededRandom(rig.settings.seed),
    start: (start) => start(),
    onProgress() {},
  });
  const [own, other] = [...outcomes.values()].map((runs) => {
    if (runs instanceof CaseError) throw runs;
    return timesOf(runs, phase);
  });
  return pairedRatio(own as SliceTimes, other as SliceTimes);
}

async function startOwn(rig: Rig, trial: Trial, inputPath: string): Promise<LiveCase> {
  const steps = warmUps({ scenario: "echo", paced: false }, TURNS * TURN_MESSAGES);
  const pair = await new Pair(rig, trial, jobOf(trial, inputPath, 1), "failed").warmUp(steps);
  return {
    async time({ phase, count }) {
      let elapsedNs = 0;
      for (let start = 0; start < count; start += SLICE_MESSAGES) {
        elapsedNs += (await pair.time({ phase, start, count: SLICE_MESSAGES })).elapsedNs;
      }
      return { elapsedNs };
    },
    finish: () => pair.finish(),
    stop: () => pair.stop(),
  };
}

async function startScript({ launcher }: Rig, [name = "", ...args]: string[]): Promise<LiveCase> {
  const server = await launcher.server(THIS_BUN);
  const url = `ws://127.0.0.1:${(await server.call("echo")).port}/`;
  const path = join(import.meta.dirname, "scripts", name);
  const child = launcher.nursery.spawn([THIS_BUN.path, path, url, ...args]);
  let reply = Promise.withResolvers<string>();
  void readLines(child.stdout, (line) => reply.resolve(line)).then(() => {
    reply.reject(new CaseError("failed", `${name} exited`));
  });
  const echo = async (count: number): Promise<{ elapsedNs: number }> => {
    reply = Promise.withResolvers();
    sendLine(child, String(count));
    return { elapsedNs: Number(await reply.promise) };
  };
  await echo(TURN_MESSAGES);
  return {
    time: ({ count }) => echo(count),
    finish: async () => ({ peakRssBytes: {}, logs: {} }),
    stop: async () => void (await Promise.all([launcher.nursery.stop(child), server.stop()])),
  };
}
