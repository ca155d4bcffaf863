import { formatMargin } from "../../support/units.ts";
import { counted } from "../../support/words.ts";

/** Each kind of warning about a measurement, worded from its facts, the most important first. */
const WORDING = {
  pipelineNotFull: ({ raise }: { raise: "window" | "messages" }) =>
    "the pipeline to the server could not be filled, so the round trip shows the link's latency " +
    `more than the format; raise --${raise}`,
  rateMissed: ({ reached, rate }: { reached: number; rate: number }) =>
    `the rate was not reached: ${Math.round(reached)} of ${rate} messages per second, ` +
    "so its latency is that of a growing backlog; lower --rate",
  neverSteady: () =>
    "its speed never stopped changing, even after the warm-up, so its times depend on --messages",
  otherMix: ({ timedMean, mean }: { timedMean: number; mean: number }) =>
    `the timed messages average ${counted(Math.round(timedMean), "byte")} but the capture's ` +
    `${Math.round(mean)}, so times and sizes describe different mixes; ` +
    "raise --messages, or measure the big messages apart with --kind",
  uncompressed: ({ end }: { end: string }) =>
    `compression was negotiated, but the ${end} did not compress every message`,
  otherTakeover: ({ on }: { on: boolean }) =>
    `the server turned context takeover ${on ? "on" : "off"}`,
  unaskedCompression: () =>
    "the client negotiated socket compression unasked; use --client ws to avoid that",
  noisy: ({ margin }: { margin: number }) =>
    `the runs are noisy (ratios to JSON typically ${formatMargin({ value: 1, low: 1, high: 1 + margin })}), so only large ` +
    "differences in speed show. Close other programs, or raise --runs and --messages",
  fitsCompressor: () =>
    "the samples fit in the compressor's window, so their replay compresses faster than real " +
    "traffic (sizes are not affected)",
  batchOverSamples: () =>
    "a batch is longer than the samples, so timed frames repeat them, " +
    "and sizes are those of one shorter frame",
  batchOverMessages: () => "a batch is longer than --messages, so timed frames are shorter than it",
  idle: () => "at so low a rate, CPU per message is mostly what an idle process spends",
  pauses: () =>
    "it or JSON had occasional long pauses, so a ratio uses total time instead of the median",
  greeting: () => "the server sent a greeting before its first echo, which was skipped",
  subset: ({ messages }: { messages: number }) =>
    `timing used a subset, ${counted(messages, "message")} of all sizes in their order; ` +
    "bytes and fidelity cover every message",
  budget: ({ messages }: { messages: number }) =>
    `each run sent ${counted(messages, "message")}, to fit the time budget; ` +
    "--messages sets another count",
};

type Wording = typeof WORDING;

export type Warning = {
  [Kind in keyof Wording]: { kind: Kind } & (Parameters<Wording[Kind]> extends [infer Facts]
    ? Facts
    : unknown);
}[keyof Wording];

export function byImportance(a: Warning, b: Warning): number {
  const kinds = Object.keys(WORDING);
  return kinds.indexOf(a.kind) - kinds.indexOf(b.kind);
}

export function wordWarning(subject: string, warning: Warning): string {
  return `${subject}: ${WORDING[warning.kind](warning as never)}.`;
}
