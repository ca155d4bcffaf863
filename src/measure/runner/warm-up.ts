import type { Pilot } from "../plan/budget.ts";
import { isCodecPhase, type Phase } from "../protocol/case.ts";
import type { RunningCase } from "./schedule.ts";

interface Rule {
  /** A speed can stand still between an engine's tiers, so it goes on to the first of these. */
  messages: number;
  ms: number;
  /** Steps double until they take this long. */
  stepMs: number;
  /** With this, it then goes on for up to so long, until the speed is steady. */
  steadyWithinMs?: number;
}

/** An engine optimizes a function after thousands of calls, and a codec has one for each kind. */
const CODEC: Rule = { messages: 200_000, ms: 80, stepMs: 4, steadyWithinMs: 1000 };
/** Two processes make a socket's steps too noisy to judge. */
const SOCKET: Rule = { messages: 30_000, ms: 200, stepMs: 20 };
/** Node's zlib streams get three times as fast over their first thousands of messages. */
const COMPRESSING_SOCKET: Rule = { messages: 3000, ms: 1500, stepMs: 50 };
const LATENCY: Rule = { messages: 100, ms: 10, stepMs: 10 };
/** Only enough to tell a rough speed. */
const BRIEF = {
  codec: { messages: 30_000, ms: 10, stepMs: 10 },
  socket: { messages: 8000, ms: 100, stepMs: 100 },
};

/** The round trip follows the floor, so that the socket's code is compiled for the phase that matters. */
const ORDER: Phase[] = [
  "encode",
  "decode",
  "serverEncode",
  "serverDecode",
  "latency",
  "floor",
  "roundTrip",
  "post",
  "get",
];

/** A speed that has moved by less than this, while the work done has doubled, is steady. */
const TOLERANCE = 0.04;
const MIN_STEPS = 8;
const MAX_STEPS = 500;
/** A step is whole passes over the samples, unless one pass takes longer than this. */
const MAX_PASS_MS = 30;

export interface Subject {
  /** The length of a pass. */
  samples: number;
  batch: number;
  socketCompresses?: boolean;
  /** Stop at a rough speed, and in a socket's phase at about this many messages. */
  brief?: { messages: number };
}

/** Runs each phase untimed. Tells how fast each was at the end, and whether the codec had settled. */
export async function warmUp(
  timer: Pick<RunningCase, "time">,
  phases: readonly Phase[],
  subject: Subject,
): Promise<{ pilot: Pilot; steady: boolean }> {
  const pilot: Pilot = {};
  let steady = true;
  for (const phase of ORDER.filter((one) => phases.includes(one))) {
    const time = async (start: number, count: number): Promise<number> => {
      const slice = { phase, start, count, warmUp: true };
      // A GET needs its message to have been saved.
      if (phase === "get") await timer.time({ ...slice, phase: "post" });
      return (await timer.time(slice)).elapsedNs;
    };
    const warmed = await repeat(time, ruleFor(phase, subject), subject);
    pilot[phase] = warmed.messageNs;
    steady &&= warmed.steady;
  }
  return { pilot, steady };
}

function ruleFor(phase: Phase, { brief, socketCompresses }: Subject): Rule {
  if (isCodecPhase(phase)) return brief ? BRIEF.codec : CODEC;
  if (phase === "latency") return LATENCY;
  // The floor has the round trip's socket code, which is warmed next.
  const messages = Math.min(BRIEF.socket.messages, brief?.messages ?? Infinity);
  if (phase === "floor")
    return { ...BRIEF.socket, messages: messages / 4, ms: BRIEF.socket.ms / 4 };
  if (brief) return { ...BRIEF.socket, messages };
  return socketCompresses ? COMPRESSING_SOCKET : SOCKET;
}

async function repeat(
  time: (start: number, count: number) => Promise<number>,
  { messages, ms, stepMs, steadyWithinMs }: Rule,
  { samples, batch }: Subject,
): Promise<{ messageNs: number; steady: boolean }> {
  const countFor = (messageNs: number): number => {
    const wanted = Math.min(
      messages / (steadyWithinMs ? MIN_STEPS : 2),
      (stepMs * 1e6) / messageNs,
    );
    const unit = steadyWithinMs && samples * messageNs < MAX_PASS_MS * 1e6 ? samples : 1;
    return Math.ceil((Math.ceil(wanted / unit) * unit) / batch) * batch;
  };
  let steps: number[] = [];
  for (let [count, done, spentMs, lastNs] = [batch, 0, 0, Infinity]; ; ) {
    // Steps that are compared hold the same messages.
    const elapsedNs = await time(steadyWithinMs ? 0 : done, count);
    // The first call compiles, and a pause can fall in any step, so no one step gives the speed.
    const messageNs = Math.min(lastNs, elapsedNs / count);
    lastNs = elapsedNs / count;
    if (done > 0) spentMs += elapsedNs / 1e6;
    done += count;
    steps.push(elapsedNs);
    if (done >= messages || spentMs >= ms) {
      const coversMost = steps.length >= MIN_STEPS && steps.length * count > done / 2;
      if (!steadyWithinMs || (coversMost && changeOver(steps) < TOLERANCE))
        return { messageNs, steady: true };
      if (spentMs >= steadyWithinMs || steps.length >= MAX_STEPS) {
        // Steps that take so long are loops over large messages, which an engine optimizes at once.
        return { messageNs, steady: steps.length < MIN_STEPS && elapsedNs > MAX_PASS_MS * 1e6 };
      }
    }
    const wanted = countFor(messageNs);
    if (wanted >= 2 * count) [count, steps] = [wanted < 4 * count ? wanted : 2 * count, []];
  }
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
