import { DEFAULT_MESSAGES } from "../inputs/suites.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { median } from "../stats/interval.ts";
import { counted } from "../words.ts";
import type { Turn } from "../worker/protocol.ts";
import type { Check } from "./check.ts";
import { isSameMix, meanBytesSent, meanOf } from "./mix.ts";
import type { Settings, Study, Trial } from "./plan.ts";
import type { Amounts } from "./slices.ts";

/** What the runner chose to time for one workload. */
export interface Choices {
  amounts: Amounts;
  budgeted: boolean;
  /** Of every sample, and of those that were timed. */
  sizes: number[];
  timedSizes: number[];
  /** The turns that counted. */
  timetable: Turn[];
}

const RATE_REACHED = 0.95;
const IDLE_BELOW_RATE = 100;
const NOISY_HALF_WIDTH = 0.15;
const DEFLATE_WINDOW_BYTES = 32 * 1024;

/** What a reader of any of this workload's figures must know. */
export function studyWarnings(
  { workload: { name, capture } }: Study,
  { amounts: { messages }, budgeted, sizes, timedSizes, timetable }: Choices,
  checks: readonly Check[],
  { batch, rate }: Settings,
): string[] {
  const load = timetable.filter(({ phase }) => ["roundTrip", "paced", "post"].includes(phase));
  const timedMean = meanBytesSent(timedSizes, load);
  const notes = [
    budgeted &&
      messages < DEFAULT_MESSAGES &&
      `each run sent ${counted(messages, "message")}, to fit the time budget; ` +
        "--messages sets another count",
    capture &&
      timedSizes.length < sizes.length &&
      `timing used a subset, ${counted(timedSizes.length, "message")} of all sizes in their order; ` +
        "bytes and fidelity cover every message",
    capture &&
      !isSameMix(timedMean, sizes) &&
      `the timed messages average ${counted(Math.round(timedMean), "byte")} but the capture's ` +
        `${Math.round(meanOf(sizes))}, so times and sizes describe different mixes; ` +
        "raise --messages, or measure the big messages apart with --kind",
    batch > sizes.length &&
      "a batch is longer than the samples, so timed frames repeat them, " +
        "and sizes are those of one shorter frame",
    batch > messages && "a batch is longer than --messages, so timed frames are shorter than it",
    rate !== undefined &&
      rate < IDLE_BELOW_RATE &&
      "at so low a rate, CPU a message is mostly what an idle process spends",
    checks.some(({ crossing }) => crossing.greetings) &&
      "the server sent a greeting before its first echo, which was skipped",
  ];
  return notes.filter(Boolean).map((note) => `${name}: ${note}.`);
}

/** What a reader of this case's figures must know. */
export function caseWarnings(
  trial: Trial,
  measured: Case,
  { crossing }: Check,
  { timedSizes }: Choices,
  withPauses: readonly string[],
  { rate }: Settings,
): string[] {
  const { socketCompression: compression, paced, bytes } = measured;
  const asked = trial.format.spec.compression;
  const notes: string[] = [];
  if (withPauses.length > 0) {
    notes.push(
      "pauses, its own or JSON's, set the total apart from the typical slice, " +
        `so the total decides: ${withPauses.join(", ")}`,
    );
  }
  if (rate && paced && paced.reachedRate < rate * RATE_REACHED) {
    notes.push(
      `the rate was not reached: ${Math.round(paced.reachedRate)} of ${rate} messages a second, ` +
        "so its latency is that of a growing backlog; lower --rate",
    );
  }
  if (compression && !(compression.sent && compression.received)) {
    const ends = [!compression.sent && "client", !compression.received && "server"];
    notes.push(
      `compression was negotiated, but the ${ends.filter(Boolean).join(" and the ")} ` +
        "did not compress every message",
    );
  }
  if (compression && compression.contextTakeover !== (asked === "takeover")) {
    notes.push(`the server turned context takeover ${compression.contextTakeover ? "on" : "off"}`);
  }
  if (
    compression?.contextTakeover &&
    bytes &&
    bytes.mean * timedSizes.length < DEFLATE_WINDOW_BYTES
  ) {
    notes.push(
      "all the timed samples fit in the compressor's window, so their replay flatters its time " +
        "(not its size); time more messages",
    );
  }
  if (!asked && crossing.extensions?.includes("permessage-deflate")) {
    notes.push("the client negotiated socket compression unasked; use --client ws to avoid that");
  }
  return notes.map(
    (note) => `${measured.workload}, ${measured.format} on ${measured.runtime}: ${note}.`,
  );
}

export function noiseWarning(workload: string, cases: readonly Case[]): string[] {
  const halfWidths = cases.flatMap(({ format, codecNs }) => {
    const ratio = format === BASELINE ? undefined : codecNs?.vsJson;
    return ratio?.high === undefined ? [] : [ratio.high / ratio.value - 1];
  });
  if (halfWidths.length === 0 || median(halfWidths) < NOISY_HALF_WIDTH) return [];
  return [
    `${workload}: the runs are noisy (ratios to JSON typically ±${Math.round(median(halfWidths) * 100)}%), ` +
      "so only large differences show. Close other programs, or raise --runs and --messages.",
  ];
}
