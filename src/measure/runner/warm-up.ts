import { isCodecPhase, type Phase, type Slice } from "../protocol/case.ts";
import type { Readiness, Timer } from "./schedule.ts";

interface Rule {
  /** A speed can stand still between an engine's tiers, so it goes on to the first of these. */
  messages: number;
  ms: number;
  /** Steps grow until they take this long. */
  stepMs: number;
  /** With this, it then goes on for up to so long, until it has stopped getting faster. */
  steadyWithinMs?: number;
}

/** An engine optimizes a function after thousands of calls, and a codec has one for each kind. */
const CODEC: Rule = { messages: 300_000, ms: 200, stepMs: 10, steadyWithinMs: 1000 };
const CODEC_OF_ONE_KIND: Rule = { ...CODEC, messages: 200_000, ms: 50, stepMs: 5 };
/** Two processes make a socket's steps too noisy to judge. */
const SOCKET: Rule = { messages: 24_000, ms: 300, stepMs: 40 };
/** Node's zlib streams get three times as fast over their first thousands of messages. */
const COMPRESSING_SOCKET: Rule = { messages: 3000, ms: 1500, stepMs: 50 };
/** It runs the round trip's code, whose compiler only has to have seen the floor's branches. */
const FLOOR: Rule = { messages: 500, ms: 10, stepMs: 10 };
const LATENCY: Rule = { messages: 100, ms: 10, stepMs: 5 };
/** Only enough to tell a rough speed. */
const BRIEF = {
  codec: { messages: 30_000, ms: 10, stepMs: 10 },
  socket: { messages: 8000, ms: 100, stepMs: 100 },
};

const LONG_COMPILE_MS = 60;
const LED_IN: Phase[] = ["encode", "decode", "roundTrip"];
const FEW_SLICES = 10;
const GROWTH = 8;
/** A speed that has gained less than this, over as many steps again, is steady. */
const TOLERANCE = 0.05;
const MIN_STEPS = 6;
const MAX_STEPS = 500;
/** A step is whole passes over the samples, unless one pass takes longer than this. */
const MAX_PASS_MS = 30;

export interface Subject {
  /** The length of a pass. */
  samples: number;
  batch: number;
  socketCompresses?: boolean;
  /** The run is long and the codec has one kind to compile, so the compiler need not be waited for. */
  compilesSoon?: boolean;
  /** Stop at a rough speed, and in a socket's phase at about this many messages. */
  brief?: { messages: number };
}

export interface Warmed extends Readiness {
  /** A rough time per message, at the end. */
  messageNs: number;
}

interface Step {
  /** The messages that went before it. */
  after: number;
  count: number;
  messageNs: number;
}

/** Runs a phase untimed, in ever larger steps. */
export async function warmUp(timer: Timer, phase: Phase, subject: Subject): Promise<Warmed> {
  const time = async (start: number, count: number): Promise<number> => {
    const slice = { phase, start, count, warmUp: true };
    // A GET needs its message to have been saved.
    if (phase === "get") await timer.time({ ...slice, phase: "post" });
    return (await timer.time(slice)).elapsedNs;
  };
  const warmed = await repeat(time, ruleFor(phase, subject), subject);
  if (subject.brief || subject.compilesSoon) return warmed;
  return { ...warmed, compiledLong: (await timer.settle()) >= LONG_COMPILE_MS };
}

/**
 * A process that waited for the others to warm up is slow for its first slice. Where a phase has
 * too few slices to outweigh that, its first is run twice.
 */
export function withLeadIns(slices: readonly Slice[]): Slice[] {
  const byPhase = Map.groupBy(slices, ({ phase }) => phase);
  return slices.flatMap((slice) => {
    const own = byPhase.get(slice.phase) as Slice[];
    const leads = slice === own[0] && own.length <= FEW_SLICES && LED_IN.includes(slice.phase);
    return leads ? [{ ...slice, warmUp: true }, slice] : slice;
  });
}

function ruleFor(phase: Phase, { brief, socketCompresses, compilesSoon }: Subject): Rule {
  if (isCodecPhase(phase)) return brief ? BRIEF.codec : compilesSoon ? CODEC_OF_ONE_KIND : CODEC;
  const rule = phase === "latency" ? LATENCY : phase === "floor" ? FLOOR : undefined;
  if (!brief) return rule ?? (socketCompresses ? COMPRESSING_SOCKET : SOCKET);
  const short = rule ?? BRIEF.socket;
  return { ...short, messages: Math.min(short.messages, brief.messages) };
}

async function repeat(
  time: (start: number, count: number) => Promise<number>,
  { messages, ms, stepMs, steadyWithinMs }: Rule,
  { samples, batch }: Subject,
): Promise<Warmed> {
  const countFor = (messageNs: number): number => {
    const wanted = Math.min(messages / MIN_STEPS, (stepMs * 1e6) / messageNs);
    const unit = steadyWithinMs && samples * messageNs < MAX_PASS_MS * 1e6 ? samples : 1;
    return Math.ceil((Math.ceil(wanted / unit) * unit) / batch) * batch;
  };
  const steps: Step[] = [];
  for (let [count, done, spentMs, lastNs] = [batch, 0, 0, Infinity]; ; ) {
    // Steps that are compared hold the same messages.
    const elapsedNs = await time(steadyWithinMs ? 0 : done, count);
    // The first call compiles, and a pause can fall in any step, so no one step gives the speed.
    const messageNs = Math.min(lastNs, elapsedNs / count);
    lastNs = elapsedNs / count;
    if (done > 0) spentMs += elapsedNs / 1e6;
    steps.push({ after: done, count, messageNs: lastNs });
    done += count;
    if (done >= messages || spentMs >= ms) {
      const isWhole = (length: number): boolean => length >= samples && length % samples < batch;
      const alike = steps.filter(
        (step) => step.count === count || (isWhole(step.count) && isWhole(count)),
      );
      if (!steadyWithinMs || hasStoppedGaining(alike, done)) return { messageNs, steady: true };
      if (spentMs >= steadyWithinMs || steps.length >= MAX_STEPS) {
        // Steps that take so long are loops over large messages, which an engine optimizes at once.
        return { messageNs, steady: alike.length < MIN_STEPS && elapsedNs > MAX_PASS_MS * 1e6 };
      }
    }
    const wanted = countFor(messageNs);
    if (wanted >= 2 * count) count = wanted < 2 * GROWTH * count ? wanted : GROWTH * count;
  }
}

/** Sets the later half of the work against the earlier. Other programs only add time, so each gives its best. */
function hasStoppedGaining(steps: readonly Step[], done: number): boolean {
  const { early = [], late = [] } = Object.groupBy(steps, ({ after }) =>
    after < done / 2 ? "early" : "late",
  );
  const best = (half: Step[]): number => Math.min(...half.map(({ messageNs }) => messageNs));
  const areEnough = Math.min(early.length, late.length) >= MIN_STEPS / 2;
  return areEnough && best(late) > best(early) * (1 - TOLERANCE);
}
