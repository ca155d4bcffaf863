import { BASELINE, type Case } from "../../result/result.ts";
import { median } from "../../support/statistics.ts";
import { listOf } from "../../support/words.ts";
import { isSameMix, meanBytesSent, meanOf } from "../plan/mix.ts";
import type { CasePlan, WorkloadPlan } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import { DEFAULT_MESSAGES } from "../plan/suites.ts";
import type { Slice } from "../protocol/case.ts";
import type { Check } from "./check.ts";
import type { Figures } from "./figures.ts";
import { shortOf } from "./pipeline.ts";
import type { Run } from "./schedule.ts";
import { byImportance, type Warning, wordWarning } from "./wording.ts";

/** What the runner chose to time for one workload. */
export interface TimedMix {
  messages: number;
  /** Of every sample, and of those that were timed. */
  sizes: number[];
  timedSizes: number[];
  /** The slices that counted. */
  slices: Slice[];
}

export interface TimedCase {
  plan: CasePlan;
  checked: Check;
  runs: Run[];
  figures: Figures;
  measured: Case;
}

const RATE_REACHED = 0.95;
const IDLE_BELOW_RATE = 100;
const NOISY_MARGIN = 0.15;
const DEFLATE_WINDOW_BYTES = 32 * 1024;

/** What a reader of one workload's figures must know, the most important first. */
export function findWarnings(
  plan: WorkloadPlan,
  cases: readonly TimedCase[],
  mix: TimedMix,
  settings: Settings,
): string[] {
  const { name } = plan.workload;
  const ofCases = cases.flatMap((one) =>
    caseWarnings(one, mix, settings).map((warning) => ({ warning, plan: one.plan })),
  );
  // Cases with the same warning share one.
  const shared = [...Map.groupBy(ofCases, ({ warning }) => JSON.stringify(warning)).values()].map(
    (group) => {
      const places = Map.groupBy(group, (one) => placeOf(one.plan));
      const names = [...places].map(
        ([place, here]) => `${listOf(here.map((one) => nameOf(one.plan)))} on ${place}`,
      );
      return { subject: `${name}, ${names.join("; ")}`, warning: group[0]?.warning as Warning };
    },
  );
  const ofWorkload = workloadWarnings(plan, cases, mix, settings);
  return [...shared, ...ofWorkload.map((warning) => ({ subject: name, warning }))]
    .sort((a, b) => byImportance(a.warning, b.warning))
    .map(({ subject, warning }) => wordWarning(subject, warning));
}

function nameOf({ format, server, library }: CasePlan): string {
  return server.external ? `${format.name} (${library})` : format.name;
}

function placeOf({ runtime, server }: CasePlan): string {
  return server.name === runtime.label ? runtime.label : `${runtime.label} with ${server.name}`;
}

function workloadWarnings(
  plan: WorkloadPlan,
  cases: readonly TimedCase[],
  { messages, sizes, timedSizes, slices }: TimedMix,
  { batch, rate, shortEcho }: Settings,
): Warning[] {
  const { capture } = plan.workload;
  const sent = slices.filter(({ phase }) => ["roundTrip", "paced", "post"].includes(phase));
  const timedMean = sent.length > 0 ? meanBytesSent(timedSizes, sent) : meanOf(timedSizes);
  const margins = cases.flatMap(({ measured: { format, codecNs } }) => {
    const ratio = format === BASELINE ? undefined : codecNs?.vsJson;
    return ratio?.high === undefined ? [] : [ratio.high / ratio.value - 1];
  });
  const margin = margins.length > 0 ? median(margins) : 0;

  const found: Warning[] = [];
  if (!shortEcho && !plan.messages && messages < DEFAULT_MESSAGES)
    found.push({ kind: "budget", messages });
  if (capture && timedSizes.length < sizes.length) {
    found.push({ kind: "subset", messages: timedSizes.length });
  }
  if (capture && !isSameMix(timedMean, sizes)) {
    found.push({ kind: "otherMix", timedMean, mean: meanOf(sizes) });
  }
  if (batch > sizes.length) found.push({ kind: "batchOverSamples" });
  if (batch > messages) found.push({ kind: "batchOverMessages" });
  if (rate && rate < IDLE_BELOW_RATE) found.push({ kind: "idle" });
  if (cases.some(({ checked }) => checked.verified.greetings)) found.push({ kind: "greeting" });
  if (!shortEcho && margin >= NOISY_MARGIN) found.push({ kind: "noisy", margin });
  return found;
}

function caseWarnings(
  { plan, measured, runs, checked: { verified, pipeline }, figures }: TimedCase,
  { timedSizes, slices }: TimedMix,
  { rate }: Settings,
): Warning[] {
  const { socketCompression: compression, paced, bytes, roundTripNs } = measured;
  const asked = plan.format.spec.compression;
  const found: Warning[] = [];
  const count = slices.find(({ phase }) => phase === "roundTrip")?.count ?? 0;
  const lacking = pipeline && roundTripNs && shortOf(pipeline, count, roundTripNs.value);
  if (lacking) found.push({ kind: "pipelineNotFull", raise: lacking });
  if (figures.drifts || runs.filter(({ steady }) => !steady).length > runs.length / 2) {
    found.push({ kind: "neverSteady" });
  }
  if (figures.pauses) found.push({ kind: "pauses" });
  if (rate && paced && paced.reachedRate < rate * RATE_REACHED) {
    found.push({ kind: "rateMissed", reached: paced.reachedRate, rate });
  }
  if (compression && !compression.sent) found.push({ kind: "uncompressed", end: "client" });
  if (compression && !compression.received) found.push({ kind: "uncompressed", end: "server" });
  if (compression && compression.contextTakeover !== (asked === "takeover")) {
    found.push({ kind: "otherTakeover", on: compression.contextTakeover });
  }
  const timedBytes = (bytes?.mean ?? 0) * timedSizes.length;
  if (compression?.contextTakeover && timedBytes < DEFLATE_WINDOW_BYTES) {
    found.push({ kind: "fitsCompressor" });
  }
  if (!asked && verified.extensions?.includes("permessage-deflate")) {
    found.push({ kind: "unaskedCompression" });
  }
  return found;
}
