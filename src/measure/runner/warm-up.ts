import type { Pilot } from "../plan/budget.ts";
import { isCodecPhase, type Phase } from "../protocol/case.ts";
import type { RunningCase } from "./schedule.ts";

type Timer = Pick<RunningCase, "time">;

interface Limit {
  messages: number;
  ms: number;
}

/**
 * A pilot ends at whichever limit comes first. The round trip follows the floor, so that the socket
 * code is compiled for the phase that matters.
 */
const PILOT_LIMITS: [Phase, Limit][] = [
  ["encode", { messages: 30_000, ms: 10 }],
  ["decode", { messages: 30_000, ms: 10 }],
  ["serverEncode", { messages: 30_000, ms: 10 }],
  ["serverDecode", { messages: 30_000, ms: 10 }],
  ["latency", { messages: 100, ms: 10 }],
  ["floor", { messages: 2000, ms: 20 }],
  ["roundTrip", { messages: 8000, ms: 150 }],
  ["post", { messages: 8000, ms: 300 }],
  ["get", { messages: 8000, ms: 150 }],
];
const MAX_PILOT_STEP = 4096;

interface WarmUpRule {
  /** A speed can stand still between an engine's tiers, so it is not judged before either limit. */
  min: Limit;
  maxMs: number;
  stepMs: number;
  /** A speed that has moved by less than this, while the work done has doubled, is steady. */
  tolerance: number;
}

/** An engine optimizes a function after thousands of calls, and a codec has one for each kind. */
const CODEC_WARM_UP: WarmUpRule = {
  min: { messages: 200_000, ms: 80 },
  maxMs: 2000,
  stepMs: 4,
  tolerance: 0.04,
};
/** A step is several windows long, and two processes make it noisier. */
const SOCKET_WARM_UP: WarmUpRule = {
  min: { messages: 50_000, ms: 400 },
  maxMs: 1000,
  stepMs: 40,
  tolerance: 0.1,
};
/** Node's zlib streams are slow, and yet get three times as fast over their first thousands of messages. */
const COMPRESSING_SOCKET_WARM_UP: WarmUpRule = {
  min: { messages: 3000, ms: 3000 },
  maxMs: 3000,
  stepMs: 100,
  tolerance: 0.2,
};
const MIN_STEPS = 8;
const MAX_STEPS = 500;
/** A step is whole passes over the samples, unless one pass takes longer than this. */
const MAX_PASS_MS = 30;

/**
 * Runs each phase in ever larger steps, and tells how fast it was in the last one. No socket phase
 * goes far past `maxMessages`.
 */
export async function runPilot(
  timer: Timer,
  phases: readonly Phase[],
  batch: number,
  maxMessages = Infinity,
): Promise<Pilot> {
  const pilot: Pilot = {};
  for (const [phase, { messages, ms }] of PILOT_LIMITS.filter(([one]) => phases.includes(one))) {
    const limit = isCodecPhase(phase) ? messages : Math.min(messages, maxMessages);
    let [start, spentNs] = [0, 0];
    for (let frames = 1; start < limit && spentNs < ms * 1e6; frames *= 2) {
      const count = batch * Math.min(frames, Math.ceil(MAX_PILOT_STEP / batch));
      const slice = { phase, start, count, warmUp: true };
      // A GET needs its message to have been saved.
      if (phase === "get") await timer.time({ ...slice, phase: "post" });
      const { elapsedNs } = await timer.time(slice);
      start += count;
      spentNs += elapsedNs;
      pilot[phase] = elapsedNs / count;
    }
  }
  return pilot;
}

interface Subject {
  /** A rough time per message. */
  pilotNs: number;
  /** The length of a pass. */
  samples: number;
  batch: number;
  socketCompresses?: boolean;
}

/** Repeats the same messages until their speed has stopped changing, and tells whether it did. */
export async function warmUntilSteady(
  timer: Timer,
  phase: Phase,
  { pilotNs, samples, batch, socketCompresses }: Subject,
): Promise<boolean> {
  const socketRule = socketCompresses ? COMPRESSING_SOCKET_WARM_UP : SOCKET_WARM_UP;
  const { min, maxMs, stepMs, tolerance } = isCodecPhase(phase) ? CODEC_WARM_UP : socketRule;
  const countFor = (messageNs: number): number => {
    const unit = samples * messageNs < MAX_PASS_MS * 1e6 ? samples : 1;
    const wanted = Math.min(min.messages / MIN_STEPS, (stepMs * 1e6) / messageNs);
    return Math.ceil((Math.ceil(wanted / unit) * unit) / batch) * batch;
  };
  let count = countFor(pilotNs);
  let steps: number[] = [];
  let [done, spentMs] = [0, 0];
  while (spentMs < maxMs && steps.length < MAX_STEPS) {
    const { elapsedNs } = await timer.time({ phase, start: 0, count, warmUp: true });
    done += count;
    spentMs += elapsedNs / 1e6;
    steps.push(elapsedNs);
    // The pilot was cold, or met a pause or a huge message, so the steps start again at their length.
    const rightCount = countFor(elapsedNs / count);
    if (rightCount > 2 * count) [count, steps] = [rightCount, []];
    const isEarly = done < min.messages && spentMs < min.ms;
    const coversMost = steps.length >= MIN_STEPS && steps.length * count > done / 2;
    if (!isEarly && coversMost && changeOver(steps) < tolerance) return true;
  }
  // Steps that take so long are loops over large messages, which an engine optimizes at once.
  return steps.length < MIN_STEPS && Math.min(...steps) > MAX_PASS_MS * 1e6;
}

/** Sets the last half of the steps against the quarter before it. */
function changeOver(steps: readonly number[]): number {
  const [quarter, half] = [steps.length >> 2, steps.length >> 1];
  const change = lowerQuartile(steps.slice(half)) / lowerQuartile(steps.slice(quarter, half));
  return Math.abs(change - 1);
}

/** Other programs only ever add time, so a low quantile follows the code's own speed best. */
function lowerQuartile(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 2] as number;
}
