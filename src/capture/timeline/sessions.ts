import type { Frame, Recording, TimedFrame } from "../recording.ts";
import { endOfOpening } from "./opening.ts";

/** One socket from its opening to its close, with every frame that the file has of it. */
export interface SocketLife {
  recording: Recording;
  /** In the order of their times, which all or none of them have. */
  frames: Frame[];
  /** So many of the first frames are the burst at its opening. */
  burst: number;
}

/** A client's stay: the sockets that it had open together. */
export interface Session {
  sockets: SocketLife[];
  /** When its steady traffic starts, and for how long it runs. */
  startMs: number;
  lengthMs: number;
}

/** A socket's handshake and close take about this long, and are not time that it sat idle. */
const HANDSHAKE_MS = 1000;
/** Proxies close a socket that is silent for this long, so a shorter pause never ends a session. */
const MIN_BREAK_MS = 60_000;
const LONG_BREAK_MS = 30 * 60_000;
/** Threads may log this far out of order. A clock that goes further back was set back. */
const MAX_DISORDER_MS = 5000;

/**
 * Gives each client's sessions. `isTraffic` is false of heartbeats and control packets, which show
 * only that a socket was open.
 */
export function findSessions(
  recordings: Recording[],
  isTimed: boolean,
  isTraffic: (frame: Frame) => boolean,
): Session[][] {
  const shared: SocketLife[] = [];
  const clients: SocketLife[][] = [];
  for (const recording of recordings) {
    const byClient = [...Map.groupBy(recording.frames, ({ client }) => client).values()];
    // A browser says when a socket ends. In a log, only a long silence does.
    const breakMs = isTimed && !recording.socket ? shortestBreak(byClient as TimedFrame[][]) : 0;
    for (const frames of byClient) {
      const runs = breakMs ? splitAtBreaks(frames as TimedFrame[], breakMs) : [frames];
      const lives = runs.map((run): SocketLife => {
        const burst = isTimed ? countBurst(run as TimedFrame[], isTraffic) : 0;
        return { recording, frames: run, burst };
      });
      if (recording.isOwnClient || !recording.socket) clients.push(lives);
      else shared.push(...lives);
    }
  }
  const stays = clients.map((lives) => lives.map((life) => [life]));
  if (shared.length > 0) stays.push(isTimed ? groupOverlapping(shared) : [shared]);
  return stays.map((client) =>
    client.map((sockets) =>
      isTimed ? measure(sockets, isTraffic) : { sockets, startMs: 0, lengthMs: 0 },
    ),
  );
}

/** A pause ends a session if it is far longer than nine in ten of the others. */
function shortestBreak(clients: TimedFrame[][]): number {
  const pauses = Float64Array.from(
    clients.flatMap((frames) =>
      frames.map(({ timeMs }, at) => timeMs - (frames[at - 1]?.timeMs ?? timeMs)),
    ),
  )
    .filter((pause) => pause > 0)
    .sort();
  const usual = pauses[Math.floor(0.9 * (pauses.length - 1))] ?? 0;
  return Math.max(MIN_BREAK_MS, 10 * usual, Math.min(100 * usual, LONG_BREAK_MS));
}

function splitAtBreaks(frames: TimedFrame[], breakMs: number): TimedFrame[][] {
  const runs: TimedFrame[][] = [];
  let previousMs = Number.NEGATIVE_INFINITY;
  for (const frame of frames) {
    const pause = frame.timeMs - previousMs;
    if (pause >= breakMs || pause < -MAX_DISORDER_MS) runs.push([]);
    runs.at(-1)?.push(frame);
    previousMs = frame.timeMs;
  }
  return runs;
}

/** Puts the frames in order, too. */
function countBurst(frames: TimedFrame[], isTraffic: (frame: Frame) => boolean): number {
  frames.sort((a, b) => a.timeMs - b.timeMs);
  const last = endOfOpening(frames.filter(isTraffic));
  return last ? frames.indexOf(last) + 1 : 0;
}

const startOf = ({ frames }: SocketLife): number => frames[0]?.timeMs ?? 0;
const endOf = ({ frames }: SocketLife): number => frames.at(-1)?.timeMs ?? 0;

function groupOverlapping(lives: SocketLife[]): SocketLife[][] {
  const groups: SocketLife[][] = [];
  let endMs = Number.NEGATIVE_INFINITY;
  for (const life of lives.toSorted((a, b) => startOf(a) - startOf(b))) {
    if (startOf(life) > endMs) groups.push([]);
    groups.at(-1)?.push(life);
    endMs = Math.max(endMs, endOf(life));
  }
  return groups;
}

function measure(sockets: SocketLife[], isTraffic: (frame: Frame) => boolean): Session {
  const times = Float64Array.from(
    sockets.flatMap(({ frames, burst }) =>
      frames.filter((frame, at) => at >= burst && isTraffic(frame)),
    ),
    ({ timeMs }) => timeMs as number,
  ).sort();
  const moments = times.filter((time, at) => time !== times[at - 1]).length;
  const [firstMs = 0, lastMs = 0] = [times[0], times.at(-1)];
  // N moments span N - 1 intervals.
  const activeMs = moments > 1 ? ((lastMs - firstMs) * moments) / (moments - 1) : 0;

  // Frames that come close together, on a socket that then sits idle, are not its rate.
  let [openMs, closeMs] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const life of sockets) {
    openMs = Math.min(openMs, life.frames[life.burst - 1]?.timeMs ?? startOf(life));
    closeMs = Math.max(closeMs, endOf(life), life.recording.socket?.closeMs ?? 0);
  }
  const idleMs = closeMs - openMs - HANDSHAKE_MS;
  if (activeMs >= idleMs) return { sockets, startMs: firstMs, lengthMs: activeMs };
  return { sockets, startMs: Math.min(firstMs, openMs + HANDSHAKE_MS), lengthMs: idleMs };
}
