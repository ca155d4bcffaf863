import { isSameMix, meanBytesSent, meanOf } from "../plan/mix.ts";
import type { CasePlan } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import { DEFAULT_MESSAGES } from "../plan/suites.ts";
import type { Slice } from "../protocol/case.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { median } from "../stats/interval.ts";
import type { WorkloadOutcome } from "./assemble.ts";
import type { Check } from "./check.ts";
import type { Figures } from "./figures.ts";
import { type Warning, wordWarning } from "./wording.ts";

/** What the runner chose to time for one workload. */
export interface TimedMix {
  messages: number;
  /** Of every sample, and of those that were timed. */
  sizes: number[];
  timedSizes: number[];
  /** The slices that counted. */
  slices: Slice[];
}

const RATE_REACHED = 0.95;
const IDLE_BELOW_RATE = 100;
const NOISY_MARGIN = 0.15;
const DEFLATE_WINDOW_BYTES = 32 * 1024;

/** What a reader of any of this workload's figures must know. */
export function workloadWarnings(
  { plan, cases }: WorkloadOutcome,
  { messages, sizes, timedSizes, slices }: TimedMix,
  checks: readonly Check[],
  { batch, rate }: Settings,
): string[] {
  const { name, capture } = plan.workload;
  const sent = slices.filter(({ phase }) => ["roundTrip", "paced", "post"].includes(phase));
  const timedMean = sent.length > 0 ? meanBytesSent(timedSizes, sent) : meanOf(timedSizes);
  const margins = cases.flatMap(({ format, codecNs }) => {
    const ratio = format === BASELINE ? undefined : codecNs?.vsJson;
    return ratio?.high === undefined ? [] : [ratio.high / ratio.value - 1];
  });
  const margin = margins.length > 0 ? median(margins) : 0;

  const found: Warning[] = [];
  if (!plan.messages && messages < DEFAULT_MESSAGES) found.push({ kind: "budget", messages });
  if (capture && timedSizes.length < sizes.length) {
    found.push({ kind: "subset", messages: timedSizes.length });
  }
  if (capture && !isSameMix(timedMean, sizes)) {
    found.push({ kind: "otherMix", timedMean, mean: meanOf(sizes) });
  }
  if (batch > sizes.length) found.push({ kind: "batchOverSamples" });
  if (batch > messages) found.push({ kind: "batchOverMessages" });
  if (rate && rate < IDLE_BELOW_RATE) found.push({ kind: "idle" });
  if (checks.some(({ verified }) => verified.greetings)) found.push({ kind: "greeting" });
  if (margin >= NOISY_MARGIN) found.push({ kind: "noisy", margin });
  return found.map((warning) => wordWarning(name, warning));
}

/** What a reader of this case's figures must know. */
export function caseWarnings(
  { format }: CasePlan,
  measured: Case,
  { verified }: Check,
  { timedSizes }: TimedMix,
  { withPauses }: Figures,
  { rate }: Settings,
): string[] {
  const { socketCompression: compression, paced, bytes } = measured;
  const asked = format.spec.compression;
  const found: Warning[] = [];
  if (withPauses.length > 0) found.push({ kind: "pauses", measures: withPauses });
  if (rate && paced && paced.reachedRate < rate * RATE_REACHED) {
    found.push({ kind: "rateMissed", reached: paced.reachedRate, rate });
  }
  for (const [end, direction] of [
    ["client", "sent"],
    ["server", "received"],
  ] as const) {
    if (compression && !compression[direction]) found.push({ kind: "uncompressed", end });
  }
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
  const subject = `${measured.workload}, ${measured.format} on ${measured.runtime}`;
  return found.map((warning) => wordWarning(subject, warning));
}
