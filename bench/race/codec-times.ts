import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../src/random.ts";
import { timesOf } from "../../src/runner/figures.ts";
import { jobOf } from "../../src/runner/outcome.ts";
import { Pair } from "../../src/runner/pair.ts";
import { CaseError, type ChosenFormat, type Study } from "../../src/runner/plan.ts";
import { measure } from "../../src/runner/schedule.ts";
import { timetable, warmUps } from "../../src/runner/slices.ts";
import { sum } from "../../src/stats/interval.ts";
import { type SliceTimes, timePerMessage } from "../../src/stats/paired.ts";
import { isCodecPhase } from "../../src/worker/protocol.ts";
import type { Rig } from "../rig.ts";

/** One format's serialize plus deserialize on one runtime. */
export interface Entry {
  format: string;
  runtime: string;
  lossy: boolean;
  times: SliceTimes;
  ns: number;
}

/** A run is 100,000 messages, or as many as make this much JSON. */
const RUN_BYTES = 20e6;

/** The codec phases of the product's own paired run. A format that is unsupported sits out. */
export async function timeCodecs(rig: Rig, study: Study): Promise<Entry[]> {
  const { session, launcher, settings } = rig;
  const [sized] = (await session.sizes([study])).outcomes;
  const surveys = new Map(sized?.surveys);
  const sizes = [...surveys.values()][0]?.frameSizes ?? [];

  const meanBytes = sum(sizes) / sizes.length;
  const messages = Math.min(study.messages as number, Math.round(RUN_BYTES / meanBytes));
  const shape = { ...study, ...settings, paced: false, meanBytes };
  const amounts = { messages, codecMessages: messages, latencyMessages: 0 };
  const input = launcher.writeInput(study.workload);
  const steps = warmUps(shape, messages).filter(({ phase }) => isCodecPhase(phase));
  const outcomes = await measure({
    cases: [...surveys.keys()],
    runs: settings.runs,
    timetable: timetable(amounts, shape, sizes).filter(({ phase }) => isCodecPhase(phase)),
    random: seededRandom(settings.seed),
    start: (trial) => new Pair(rig, trial, jobOf(trial, input.path, 1), "failed").warmUp(steps),
    onProgress() {},
  });

  return [...outcomes].map(([trial, runs]) => {
    if (runs instanceof CaseError) throw new Error(`${trial.id} failed: ${runs.message}`);
    const times = timesOf(runs, "encode", "decode");
    return {
      format: trial.format.name,
      runtime: trial.runtime.label,
      lossy: surveys.get(trial)?.fidelity.level === "lossy",
      times,
      ns: timePerMessage(times, messages).value,
    };
  });
}

/** The format with a plug-in in its place, which is `plugin.ts` among these files. */
export function standIn(
  { launcher }: Rig,
  format: ChosenFormat,
  files: Record<string, string>,
): ChosenFormat {
  const dir = mkdtempSync(join(launcher.nursery.dir, "race-"));
  for (const [name, source] of Object.entries(files)) writeFileSync(join(dir, name), source);
  return { ...format, spec: { ...format.spec, pluginPath: join(dir, "plugin.ts") } };
}

/** A path from this folder, as a plug-in elsewhere would import it. */
export function specifier(path: string): string {
  return JSON.stringify(join(import.meta.dirname, path));
}
