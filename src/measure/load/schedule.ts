import type { TimelineFrame } from "../../capture/timeline/timeline.ts";
import { seededRandom } from "../../support/random.ts";
import { PacketCounter } from "../egress/packets.ts";
import type { Traffic } from "../egress/traffic.ts";
import { EVERY_CONNECTION } from "../protocol/server.ts";

/** One frame for one connection. */
export interface Entry {
  dueMs: number;
  connection: number;
  frame: Pick<TimelineFrame, "direction" | "samples">;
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

const AGEING_FRAMES = 16;
const MAX_AGEING_FRAMES = 100;
const MAX_AGEING_UPLOADS = 24;
const INFLATER_BYTES = 32 * 1024;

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

  /**
   * Makes these connections as old as real ones, since a compressor's costs grow
   * as its window fills. Each sends and gets a few frames, and those that it gets hold `messages` in all.
   */
  ageing(
    connections: number[],
    messages: number,
    framesPerSecond: number,
  ): Omit<Schedule, "messages"> {
    const { receive = [], send = [] } = Object.groupBy(this.frames, ({ direction }) => direction);
    const samples = this.frames.reduce((most, one) => Math.max(most, ...one.samples), 0) + 1;
    const count = Math.min(samples, Math.ceil(messages / AGEING_FRAMES));
    const joined = (turn: number): Entry["frame"] => {
      const first = (turn * count) % (samples - count + 1);
      return {
        direction: "receive",
        samples: Array.from({ length: count }, (_, at) => first + at),
      };
    };
    const turns = receive.length > 0 ? Math.max(AGEING_FRAMES, Math.ceil(messages / count)) : 0;
    const gapMs = 1000 / framesPerSecond;
    const spread = (length: number, frameAt: (turn: number) => Entry["frame"]): Entry[] =>
      Array.from({ length }, (_, turn) => frameAt(turn)).flatMap((frame, turn) =>
        connections.map((connection, at) => ({
          dueMs: Math.floor((turn * connections.length + at) * gapMs),
          connection,
          frame,
        })),
      );
    const sends = spread(Math.min(turns, MAX_AGEING_FRAMES), (turn) =>
      count > 1 ? joined(turn) : (receive[turn % receive.length] as TimelineFrame),
    );
    const uploads = spread(Math.min(send.length, 2), (turn) =>
      messages > 1 && turn === 0 ? this.#inflaterFill() : (send[turn] as TimelineFrame),
    );
    return { sends, uploads, deliveries: sends.length };
  }

  /** Uploads that fill a server's inflater. A client's own are often tiny, so these are the largest that fit. */
  #inflaterFill(): Entry["frame"] {
    const sizeOf = ({ payload, samples }: TimelineFrame): number =>
      payload.length > INFLATER_BYTES ? 0 : payload.length / samples.length;
    const largest = this.frames.reduce((most, one) => (sizeOf(one) > sizeOf(most) ? one : most));
    const length = Math.min(
      MAX_AGEING_UPLOADS,
      Math.ceil(INFLATER_BYTES / (sizeOf(largest) || INFLATER_BYTES)),
    );
    return {
      direction: "send",
      samples: Array.from({ length }, () => largest.samples[0] as number),
    };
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
