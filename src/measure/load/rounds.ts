import type { Interval } from "../../result/result.ts";
import { seededRandom, shuffled } from "../../support/random.ts";
import { geometricInterval, sum } from "../../support/statistics.ts";
import type { Egress } from "../egress/index.ts";
import { ChildError } from "../process/child.ts";
import { onEveryCore } from "../runner/schedule.ts";
import type { Session } from "../runner/session.ts";
import { TransportError } from "../transport/socket.ts";
import type { LoadedServer } from "./loaded-server.ts";
import { type Loop, type Schedule, writesUnder } from "./schedule.ts";

const CONNECTIONS = 200;
/** An allocator grows by tens of megabytes at a time, so memory takes more connections, up to one of these. */
const MAX_CONNECTIONS = 600;
const CLEAR_GROWTH_BYTES = 150e6;
/** For all connections together, at most. The capture's clock is sped up or slowed to give it. */
const BUSIEST = { framesPerSecond: 5000, bytesPerSecond: 10e6 };
/** A busier server would fall behind, and its writes would begin to share system calls. */
const MAX_CORE_SHARE = 0.6;
const ROUND_MS = 400;
const MAX_WARM_UPS = 3;
/** A round must be several ticks long. */
const TICKS_PER_ROUND = 4;

export interface Loaded {
  connections: number;
  /** Per message of the client's rate. */
  cpuNs: Interval;
  memoryBytes?: number;
  bytesFactor?: number;
  writesFactor?: number;
}

interface Subject {
  server: LoadedServer;
  framesPerSecond: number;
  connections: number;
  bytesFactor?: number;
  /** What a round costs when the server only wakes, for each time that it does. */
  wakeNs: number;
  rounds: { cpuNs: number; messages: number; reads: number; writes: number }[];
  memoryBytes?: number;
}

/** Loads the servers in turns, so that the machine's drift touches all alike. An error ends one. */
export async function loadInTurns(
  { settings }: Session,
  servers: readonly LoadedServer[],
  { egress, loop, meanBytes }: { egress: Egress; loop: Loop; meanBytes: number },
): Promise<Map<LoadedServer, Loaded | Error>> {
  const rounds = settings.loadRounds;
  const warmUps = Math.min(rounds, MAX_WARM_UPS);
  const outcomes = new Map<LoadedServer, Loaded | Error>();
  const busiest = Math.min(BUSIEST.framesPerSecond, BUSIEST.bytesPerSecond / meanBytes);
  // The start is gentle, since nothing yet says how slow a server is.
  const subjects = servers.map(
    (server): Subject => ({
      server,
      framesPerSecond: busiest / 2,
      connections: 0,
      wakeNs: 0,
      rounds: [],
    }),
  );
  const attempt = (step: (subject: Subject) => Promise<void>) => async (subject: Subject) => {
    if (outcomes.has(subject.server)) return;
    await step(subject).catch((error) => {
      settings.signal?.throwIfAborted();
      if (!(error instanceof ChildError || error instanceof TransportError)) throw error;
      outcomes.set(subject.server, error);
    });
  };

  // What a tick joins depends on the pace, so there the pace stays and the connections give way.
  const realSpeed = (settings.clientRate ?? loop.messagesPerSecond) / loop.messagesPerSecond;
  const connectionsOf = ({ server, framesPerSecond }: Subject): number =>
    server.tickMs
      ? Math.min(CONNECTIONS, Math.ceil(framesPerSecond / (loop.framesPerSecond * realSpeed)))
      : CONNECTIONS;
  const scheduleOf = (
    { server, framesPerSecond }: Subject,
    round: number,
    ms = ROUND_MS,
  ): Schedule => {
    const { connections, tickMs = 0 } = server;
    const speed = tickMs ? realSpeed : framesPerSecond / (loop.framesPerSecond * connections);
    const durationMs = Math.max(ms, TICKS_PER_ROUND * tickMs);
    return loop.schedule({ connections, speed, durationMs, round });
  };
  const wakesIn = ({ sends }: Schedule): number => new Set(sends.map(({ dueMs }) => dueMs)).size;

  const age = ({ server, framesPerSecond }: Subject, first: number): Promise<unknown> => {
    const aged = Array.from({ length: server.connections - first }, (_, at) => first + at);
    return server.replay(loop.ageing(aged, server.messagesToFill, framesPerSecond));
  };

  const warmUp = async (subject: Subject): Promise<void> => {
    const { server } = subject;
    await server.start();
    if (!server.tickMs) subject.bytesFactor = await server.bytesFactor(egress, loop.frames);
    await server.connect(connectionsOf(subject));
    for (let round = -warmUps; round < 0; round++) {
      const schedule = scheduleOf(subject, round);
      const { cpuNs } = await server.replay(schedule);
      const frameNs = cpuNs / (schedule.deliveries + schedule.uploads.length || 1);
      subject.framesPerSecond = Math.min(busiest, (MAX_CORE_SHARE * 1e9) / frameNs);
    }
    await server.connect(connectionsOf(subject));
    subject.connections = server.connections;
    // A full window takes longer to search, and no longer fits the caches.
    if (server.messagesToFill > 1) await age(subject, 0);
    const schedule = scheduleOf(subject, 0, ROUND_MS / 2);
    subject.wakeNs = (await server.replay(schedule, true)).cpuNs / (wakesIn(schedule) || Infinity);
  };

  // Waking costs a stack the same in any format, and noise can only add to it.
  const wakeNsOf = ({ plan }: LoadedServer): number =>
    Math.min(
      ...subjects.flatMap((one) => (one.server.plan.stack === plan.stack && one.wakeNs) || []),
    );

  const measureRound = (round: number) => async (subject: Subject) => {
    const { server } = subject;
    const wakeNs = subject.wakeNs && wakeNsOf(server);
    const schedule = scheduleOf(subject, round);
    if (schedule.messages === 0) return;
    const { cpuNs, reads } = await server.replay(schedule);
    // A server that is busy anyway wakes for less than an idle one, so the timer is at most half.
    const timerNs = Math.min(cpuNs / 2, wakeNs * wakesIn(schedule));
    const writes = writesUnder(schedule, server.tickMs ?? 0);
    subject.rounds.push({ cpuNs: cpuNs - timerNs, messages: schedule.messages, reads, writes });
  };

  // By now the heap has grown to suit the pace, so what more connections add to it is their own.
  const measureMemory = async (subject: Subject): Promise<void> => {
    const { server } = subject;
    if (server.tickMs) return;
    const before = await server.residentBytes();
    let growth = 0;
    while (server.connections < MAX_CONNECTIONS && growth < CLEAR_GROWTH_BYTES) {
      const first = server.connections;
      await server.connect(first + CONNECTIONS);
      await age(subject, first);
      growth = ((await server.residentBytes()) ?? 0) - (before ?? Infinity);
    }
    if (growth > 0) subject.memoryBytes = Math.round(growth / (server.connections - CONNECTIONS));
  };

  try {
    await onEveryCore(subjects, attempt(warmUp));
    const random = seededRandom(settings.seed);
    for (let round = 0; round < rounds; round++) {
      for (const subject of shuffled(subjects, random)) await attempt(measureRound(round))(subject);
    }
    await onEveryCore(subjects, attempt(measureMemory));
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
  for (const subject of subjects) {
    if (!outcomes.has(subject.server)) outcomes.set(subject.server, figuresOf(subject));
  }
  return outcomes;
}

function figuresOf({ rounds, connections, memoryBytes, bytesFactor }: Subject): Loaded | Error {
  const total = (key: keyof Subject["rounds"][number]): number =>
    sum(rounds.map((one) => one[key]));
  if (total("cpuNs") === 0) return new Error("the capture has too few messages to time");
  const value = total("cpuNs") / total("messages");
  const timed = rounds.filter(({ cpuNs }) => cpuNs > 0);
  const spread = geometricInterval(timed.map(({ cpuNs, messages }) => cpuNs / messages));
  const factor = spread.high && spread.high / spread.value;
  return {
    connections,
    cpuNs: factor ? { value, low: value / factor, high: value * factor } : { value },
    memoryBytes,
    bytesFactor,
    writesFactor: total("writes") > 0 ? total("reads") / total("writes") : undefined,
  };
}
