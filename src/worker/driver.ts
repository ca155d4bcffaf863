import type { Codec } from "../formats/format.ts";
import type { Schema } from "../schema/tree.ts";
import type { LatencyLog } from "../stats/latency.ts";
import type { WireBytes } from "../transport/socket.ts";
import type { Job, Peer, Phase, Tally } from "./protocol.ts";
import type { Frame } from "./replay.ts";

/** What a worker sends its messages through: WebSockets, or HTTP in the store scenario. */
export interface Driver {
  send(phase: Phase, frames: readonly Frame[]): Promise<Tally>;
  /** Sends the frames at full load, and throws unless `decoder` reads back what was sent. */
  verify(frames: readonly Frame[], decoder: Codec): Promise<Crossing>;
  close(): void;
}

export interface Crossing {
  wireBytes?: WireBytes;
  extensions?: string;
  greetings?: number;
}

export type LogName = "latency" | "lateness" | "post" | "get";

export interface DriverContext {
  job: Job;
  peer: Peer;
  codec: Codec;
  /** Of a frame's value, so an array when messages are batched. */
  schema: Schema;
  isText: boolean;
  /** After this many frames, the replay repeats itself. */
  passFrames: number;
  log(name: LogName): LatencyLog;
}

export function messagesIn(frames: readonly Frame[]): number {
  return frames.reduce((total, frame) => total + frame.sampleIndexes.length, 0);
}
