import { sum } from "../../support/statistics.ts";
import type { Recording } from "../recording.ts";
import type { Session } from "./sessions.ts";

/** With fewer, the frames that lack a time cannot be placed among the rest. */
const MIN_TIMED_SHARE = 0.9;
/** A log's times are those of its writing, which a script can do all at once. */
const MIN_SESSION_MS = { socket: 100, log: 500 };
const MIN_CLOCK_STEPS = 3;
/** Several stays as short as this may as well be bursts on one socket that stayed open. */
const MIN_REPEATED_SESSION_MS = 5000;
const CLOCK_STEPS_MS = [1000, 100, 10, 1];
const FINEST_STEP_MS = 0.001;

/** Gives a frame with no time that of its neighbour, if nearly all have one. Tells whether it did. */
export function fillTimes(recordings: Recording[]): boolean {
  const isTimed = recordings.every(
    ({ frames }) =>
      frames.filter(({ timeMs }) => timeMs !== undefined).length >= MIN_TIMED_SHARE * frames.length,
  );
  for (const { frames } of isTimed ? recordings : []) {
    let timeMs = frames.find((frame) => frame.timeMs !== undefined)?.timeMs;
    for (const frame of frames) timeMs = frame.timeMs ??= timeMs;
  }
  return isTimed;
}

/** The largest round step of which every time is a multiple. */
export function clockStepOf(recordings: Recording[]): number {
  const fits = (stepMs: number): boolean =>
    recordings.every(({ frames }) =>
      frames.every(
        ({ timeMs = 0 }) =>
          Math.abs(timeMs - stepMs * Math.round(timeMs / stepMs)) < FINEST_STEP_MS,
      ),
    );
  return CLOCK_STEPS_MS.find(fits) ?? FINEST_STEP_MS;
}

/** Why these sessions give no rate that can be trusted, if they do not. */
export function doubtAbout(clients: Session[][], clockStepMs: number): string | undefined {
  const framesIn = (sessions: Session[]): number =>
    sum(sessions.flatMap(({ sockets }) => sockets.map(({ frames }) => frames.length)));
  const all = clients.flat();
  const isLog = all.some(({ sockets }) => !sockets[0]?.recording.socket);
  const lasting = all.filter(({ lengthMs }) => lengthMs > 0);
  const meanMs = sum(lasting.map(({ lengthMs }) => lengthMs)) / lasting.length;
  if (2 * framesIn(lasting) <= framesIn(all) || meanMs < MIN_SESSION_MS[isLog ? "log" : "socket"])
    return "the times span too short a while";
  const framesPerStep = (framesIn(lasting) / lasting.length) * (clockStepMs / meanMs);
  if (meanMs < MIN_CLOCK_STEPS * clockStepMs && framesPerStep > 1)
    return "the clock is too coarse for so short a while";
  if (isLog && all.length > 2 * clients.length && meanMs < MIN_REPEATED_SESSION_MS)
    return "the times come in short bursts, and the log does not say whether the socket stayed open";
  return undefined;
}
