import { meanOf, typicalStart } from "../plan/mix.ts";
import { WINDOW_BYTES } from "../protocol/case.ts";
import type { RunningCase } from "./schedule.ts";

/*
 * Over a link with latency, time per message measures the format only while enough messages are in
 * flight to keep the link, or the slower end, busy. With fewer, it is latency divided by count.
 */

/** What it takes to keep the way to someone else's server full. */
export interface Pipeline {
  /** Of one message alone. */
  latencyNs: number;
  /** Messages in flight. */
  window: number;
  /** A rough time per message, with the latency taken out. */
  messageNs: number;
}

const LATENCY_PROBES = 3;
/** A burst that takes this many latencies has a queue at the bottleneck for most of its time. */
const FULL_AT_LATENCIES = 3;
/** A window this long is enough, so that a slow server's answers do not wait behind a backlog. */
const LONG_BURST_NS = 0.2e9;
/** A full window takes at least this many latencies to go round, because its messages queue. */
const MIN_QUEUEING = 1.5;
/** The share of a slice's time that filling and draining the pipeline may take. */
const MAX_FILL_SHARE = 0.05;

/** Sends ever longer bursts until one fills the pipeline. `sizes` are those of the samples. */
export async function findPipeline(
  timer: Pick<RunningCase, "time">,
  sizes: readonly number[],
  { batch, usualWindow, maxWindow }: { batch: number; usualWindow: number; maxWindow: number },
): Promise<Pipeline> {
  const burstNs = async (count: number): Promise<number> => {
    const start = typicalStart(sizes, count);
    return (await timer.time({ phase: "roundTrip", start, count, warmUp: true })).elapsedNs;
  };
  let latencyNs = Infinity;
  for (let probe = 0; probe < LATENCY_PROBES; probe++) {
    latencyNs = Math.min(latencyNs, await burstNs(batch));
  }
  const limit = Math.min(maxWindow, Math.ceil(WINDOW_BYTES / (meanOf(sizes) || 1)));
  for (let frames = 4; ; frames *= 2) {
    const window = Math.min(limit, frames * batch);
    const elapsedNs = await burstNs(window);
    const isLong = window >= usualWindow || elapsedNs >= LONG_BURST_NS;
    if (window === limit || (isLong && elapsedNs >= FULL_AT_LATENCIES * latencyNs)) {
      const isFull = elapsedNs >= MIN_QUEUEING * latencyNs;
      return { latencyNs, window, messageNs: (elapsedNs - (isFull ? latencyNs : 0)) / window };
    }
  }
}

/**
 * How many messages to send untimed before a slice, and again after it, so that the window is full
 * from its first message to its last. Answers come in bursts, so a short slice is timed whole.
 */
export function paddingFor({ window }: Pipeline, count: number): number {
  return count >= 2 * window ? window : 0;
}

/** What kept the pipeline from being full while slices of `count` messages were timed. */
export function shortOf(
  pipeline: Pipeline,
  count: number,
  measuredNs: number,
): "window" | "messages" | undefined {
  const { latencyNs, window } = pipeline;
  if (paddingFor(pipeline, count) === 0 && latencyNs > MAX_FILL_SHARE * count * measuredNs) {
    return "messages";
  }
  return window * measuredNs < MIN_QUEUEING * latencyNs ? "window" : undefined;
}
