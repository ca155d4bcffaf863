import type { Pilot } from "../plan/budget.ts";
import type { Phase } from "../protocol/case.ts";
import type { RunningCase } from "./schedule.ts";

/**
 * A phase is warm after this many messages or this much time, whichever comes first. The round trip
 * follows the floor, so that the socket code is compiled for the phase that matters.
 */
const LIMITS: [Phase, messages: number, ms: number][] = [
  ["encode", 30_000, 20],
  ["decode", 30_000, 20],
  ["latency", 100, 10],
  ["floor", 2000, 20],
  ["roundTrip", 8000, 150],
  ["post", 8000, 300],
  ["get", 8000, 150],
];
const MAX_STEP_MESSAGES = 4096;

/** Runs each phase in ever larger steps, and tells how fast it was in the last one. */
export async function warmUp(
  running: Pick<RunningCase, "time">,
  phases: readonly Phase[],
  batch: number,
): Promise<Pilot> {
  const pilot: Pilot = {};
  for (const [phase, messages, ms] of LIMITS.filter(([phase]) => phases.includes(phase))) {
    let [start, spentNs] = [0, 0];
    for (let frames = 1; start < messages && spentNs < ms * 1e6; frames *= 2) {
      const count = batch * Math.min(frames, Math.ceil(MAX_STEP_MESSAGES / batch));
      const slice = { phase, start, count, warmUp: true };
      // A GET needs its message to have been saved.
      if (phase === "get") await running.time({ ...slice, phase: "post" });
      const { elapsedNs } = await running.time(slice);
      start += count;
      spentNs += elapsedNs;
      pilot[phase] = elapsedNs / count;
    }
  }
  return pilot;
}
