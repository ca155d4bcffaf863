import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeCodecModule } from "../../src/codecs/binary/module.ts";
import { seededRandom } from "../../src/random.ts";
import type { Interval } from "../../src/result/result.ts";
import { timesOf } from "../../src/runner/figures.ts";
import { jobOf } from "../../src/runner/outcome.ts";
import { Pair } from "../../src/runner/pair.ts";
import { CaseError, type Settings, type Study, type Trial } from "../../src/runner/plan.ts";
import { measure } from "../../src/runner/schedule.ts";
import type { Session } from "../../src/runner/session.ts";
import { mixOf, timetable, warmUps } from "../../src/runner/slices.ts";
import { sum } from "../../src/stats/interval.ts";
import { pairedRatio, type SliceTimes, timePerMessage } from "../../src/stats/paired.ts";
import { isCodecPhase } from "../../src/worker/protocol.ts";
import type { Workload } from "../../src/workloads/workload.ts";
import { echoStudy } from "../rig.ts";

export interface Heat {
  workload: string;
  runtime: string;
  ownNs: number;
  peer: string;
  peerNs: number;
  /** The peer's time over binary's. */
  lead: Interval;
}

export interface Variant {
  readAll?: boolean;
  generated?: boolean;
}

const OWN = "binary";
const PEERS = ["json", "fast-json", "protobuf", "msgpackr-records", "avro"];
/** A run is 100,000 messages, or as many as make this much JSON. */
const RUN_BYTES = 20e6;

/** The codec phases of the product's own paired run, on one workload: a heat for each runtime. */
export async function runHeats(
  { session, settings, signal }: { session: Session; settings: Settings; signal: AbortSignal },
  workload: Workload,
  variant: Variant,
): Promise<Heat[]> {
  const { launcher } = session;
  const study = withVariant(await echoStudy(session, workload, [OWN, ...PEERS]), variant, session);
  // A peer that cannot carry the workload sits out. One that loses data still races.
  const [sized] = (await session.sizes([study])).outcomes;
  const surveys = [...(sized?.surveys ?? [])];
  const sizes = surveys[0]?.[1].frameSizes ?? [];

  const meanBytes = sum(sizes) / sizes.length;
  const messages = Math.min(study.messages as number, Math.round(RUN_BYTES / meanBytes));
  const shape = { ...study, ...settings, paced: false, meanBytes };
  const amounts = { messages, codecMessages: messages, latencyMessages: 0 };
  const context = { launcher, settings, signal };
  const input = launcher.writeInput(workload);
  const steps = warmUps(shape, messages).filter(({ phase }) => isCodecPhase(phase));
  const outcomes = await measure({
    cases: surveys.map(([trial]) => trial),
    runs: settings.runs,
    timetable: timetable(amounts, shape, mixOf(sizes)).filter(({ phase }) => isCodecPhase(phase)),
    random: seededRandom(settings.seed),
    start: (trial) => new Pair(context, trial, jobOf(trial, input.path, 1), "failed").warmUp(steps),
    onProgress() {},
  });

  const timesFor = (trial: Trial): SliceTimes => {
    const runs = outcomes.get(trial) ?? [];
    if (runs instanceof CaseError) throw new Error(`${trial.id} failed: ${runs.message}`);
    return timesOf(runs, "encode", "decode");
  };
  return settings.runtimes.map((runtime) => {
    const field = surveys.filter(([trial]) => trial.runtime === runtime);
    const [own, survey] = field.find(([trial]) => trial.format.name === OWN) ?? [];
    if (!own || survey?.fidelity.level === "lossy") {
      throw new Error(`${OWN} cannot carry ${workload.name}`);
    }
    return field
      .filter(([trial]) => trial !== own)
      .map(([peer]) => ({
        workload: workload.name,
        runtime: runtime.label,
        ownNs: timePerMessage(timesFor(own), messages).value,
        peer: peer.format.name,
        peerNs: timePerMessage(timesFor(peer), messages).value,
        lead: pairedRatio(timesFor(peer), timesFor(own)),
      }))
      .reduce((closest, heat) => (heat.lead.value < closest.lead.value ? heat : closest));
  });
}

/** Puts plug-ins in the formats' places, where the variant calls for them. */
function withVariant(study: Study, { readAll, generated }: Variant, { launcher }: Session): Study {
  const dir = mkdtempSync(join(launcher.nursery.dir, "race-"));
  const from = (path: string): string => JSON.stringify(join(import.meta.dirname, path));
  if (generated) writeFileSync(join(dir, "codec.ts"), writeCodecModule(study.workload.schema));

  const formats = study.formats.map((format) => {
    const isGenerated = generated && format.name === OWN;
    if (!isGenerated && !readAll) return format;
    const source = isGenerated
      ? `import { decode, encode } from "./codec.ts";
         const format = { name: "${OWN}", create: () => ({ encode, decode }) };`
      : `import { BUILT_IN_FORMATS } from ${from("../../src/codecs/catalog.ts")};
         const format = BUILT_IN_FORMATS.find(({ name }) => name === "${format.name}");`;
    const exported = readAll
      ? `import { readingAll } from ${from("read-all.ts")}; export default readingAll(format);`
      : "export default format;";
    const pluginPath = join(dir, `${format.name}.ts`);
    writeFileSync(pluginPath, `${source}\n${exported}\n`);
    return { ...format, spec: { ...format.spec, pluginPath } };
  });
  return { ...study, formats };
}
