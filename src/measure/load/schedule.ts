import type { TimelineFrame } from "../../capture/timeline/timeline.ts";
import { seededRandom } from "../../support/random.ts";
import { PacketCounter } from "../egress/packets.ts";
import type { Traffic } from "../egress/traffic.ts";
import { EVERY_CONNECTION } from "../protocol/server.ts";

/** One frame for one connection. */
export interface Entry {
  dueMs: number;
  connection: number;
  frame: TimelineFrame;
}

/** A stretch of the load, in the order of its times. */
export interface Schedule {
  sends: Entry[];
  uploads: Entry[];
  /** How many WebSocket messages the clients are to get. */
  deliveries: number;
  /** Of the direction that the client's rate counts, for all connections. */
  messages: number;
}

export interface Pace {
  connections: number;
  /** How many times as fast as the capture's clock. */
  speed: number;
  durationMs: number;
  /** Each round starts every connection at another place. */
  round: number;
}

/** The steady messages of a capture as one endless loop, which each connection enters at its own place. */
export class Loop {
  readonly frames: TimelineFrame[] = [];
  readonly #timesMs: number[] = [];
  readonly #lengthMs: number;

  constructor(
    private readonly traffic: Traffic,
    private readonly shared: boolean,
  ) {
    const { timeline, timesMs, isSteady } = traffic;
    let [client, startMs] = [0, 0];
    for (const [at, frame] of timeline.frames.entries()) {
      if (frame.samples.length === 0 || !isSteady(frame)) continue;
      // The clients take turns, and with no times a frame comes each second.
      const own = timeline.sockets[frame.socket]?.client ?? 0;
      if (own !== client) [client, startMs] = [own, this.#timesMs.at(-1) ?? 0];
      this.#timesMs.push(timesMs ? startMs + (timesMs[at] as number) : this.frames.length * 1000);
      this.frames.push(frame);
    }
    const spanMs = (this.#timesMs.at(-1) ?? 0) + 1;
    this.#lengthMs = Math.max(spanMs, (timeline.seconds ?? this.frames.length) * 1000);
  }

  /** For one connection at the capture's own pace, in both directions. */
  get framesPerSecond(): number {
    return (this.frames.length * 1000) / this.#lengthMs;
  }

  /** Likewise, in the direction that the client's rate counts. */
  get messagesPerSecond(): number {
    return (this.traffic.messages * 1000) / this.#lengthMs;
  }

  schedule(pace: Pace): Schedule {
    const { connections, round } = pace;
    const random = seededRandom(round);
    const entries = Array.from({ length: connections }, (_, connection) =>
      this.#stretch(connection, (connection + random()) / connections, pace),
    ).flat();
    const isSent = ({ frame }: Entry): boolean => frame.direction === "receive";
    const byTime = (some: Entry[]): Entry[] => some.sort((a, b) => a.dueMs - b.dueMs);
    const feed = this.shared ? this.#stretch(EVERY_CONNECTION, random(), pace) : entries;
    const sends = byTime(feed.filter(isSent));
    const uploads = byTime(entries.filter((entry) => !isSent(entry)));
    const copies = this.shared ? connections : 1;
    const count = (some: Entry[]) => some.reduce((all, { frame }) => all + frame.samples.length, 0);
    const messages = this.traffic.counted === "receive" ? count(sends) * copies : count(uploads);
    return { sends, uploads, deliveries: sends.length * copies, messages };
  }

  /** `place` is from 0 to 1. */
  #stretch(connection: number, place: number, { speed, durationMs }: Pace): Entry[] {
    const times = this.#timesMs;
    const startMs = place * this.#lengthMs;
    let [low, high] = [0, times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((times[middle] as number) < startMs) low = middle + 1;
      else high = middle;
    }
    const entries: Entry[] = [];
    for (let at = low; ; at++) {
      const laps = Math.floor(at / times.length);
      const timeMs = (times[at % times.length] as number) + laps * this.#lengthMs;
      const dueMs = Math.floor((timeMs - startMs) / speed);
      if (dueMs >= durationMs) return entries;
      entries.push({ dueMs, connection, frame: this.frames[at % times.length] as TimelineFrame });
    }
  }
}

/** In the layout of `ReplayRequest`. */
export function packEntries(entries: readonly Entry[]): Uint32Array {
  return Uint32Array.from(
    entries.flatMap(({ dueMs, connection, frame: { samples } }) => [
      dueMs,
      connection,
      samples[0] as number,
      samples.length,
    ]),
  );
}

/** How many writes the schedule should take under a tick. */
export function writesUnder({ sends, deliveries }: Schedule, tickMs: number): number {
  let writes = 0;
  for (const own of Map.groupBy(sends, ({ connection }) => connection).values()) {
    const counter = new PacketCounter(0, tickMs);
    for (const { dueMs } of own) counter.send(dueMs, 1);
    writes += counter.end().writes;
  }
  return (writes * deliveries) / (sends.length || 1);
}
