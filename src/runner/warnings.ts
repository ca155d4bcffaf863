import { BASELINE, type Case } from "../result/result.ts";
import { median } from "../stats/interval.ts";
import type { Check } from "./check.ts";
import type { Settings, Trial } from "./plan.ts";

const RATE_REACHED = 0.95;
const NOISY_HALF_WIDTH = 0.15;
const DEFLATE_WINDOW_BYTES = 32 * 1024;

/** What a reader of this case's figures must know. */
export function caseWarnings(
  trial: Trial,
  measured: Case,
  { crossing }: Check,
  withPauses: readonly string[],
  { rate }: Settings,
): string[] {
  const { socketCompression: compression, paced, bytes, samples } = measured;
  const asked = trial.format.spec.compression;
  const notes: string[] = [];
  if (withPauses.length > 0) {
    notes.push(
      `a few slices of ${withPauses.join(", ")} were far slower than the rest, here or in JSON, ` +
        "so ratio and rank come from total times, pauses included",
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
  if (compression?.contextTakeover && bytes && bytes.mean * samples < DEFLATE_WINDOW_BYTES) {
    notes.push(
      "all the samples fit in the compressor's window, so their replay flatters its time " +
        "(not its size); capture more messages",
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
