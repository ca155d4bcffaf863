import type { Codec } from "../../../codec/formats/format.ts";
import type { Schema } from "../../../codec/schema/tree.ts";
import type { CaseSpec, Phase } from "../../protocol/case.ts";
import type { ClientTraffic, ConnectOptions, LogName, Verified } from "../../protocol/client.ts";
import type { Scenario } from "../../scenarios/index.ts";
import type { LatencyLog } from "./latency-log.ts";
import type { EncodedFrame } from "./replay.ts";

/** What a client sends its messages through. There is one for each transport. */
export interface Driver {
  /** With `padding` frames at each end, `timedMs` and `received` cover only those between. */
  send(
    phase: Phase,
    frames: readonly EncodedFrame[],
    padding: number,
  ): Promise<ClientTraffic & { timedMs?: number }>;
  /** Sends the frames at full load, and throws unless `decoder` reads back what was sent. */
  verify(frames: readonly EncodedFrame[], decoder: Codec): Promise<Verified>;
  close(): void;
}

export interface DriverContext {
  spec: CaseSpec;
  scenario: Scenario;
  options: ConnectOptions;
  codec: Codec;
  /** Of a frame's value, so an array when messages are batched. */
  schema: Schema;
  isText: boolean;
  /** After this many frames, the replay repeats itself. */
  passFrames: number;
  log(name: LogName): LatencyLog;
}

export function messagesIn(frames: readonly EncodedFrame[]): number {
  return frames.reduce((total, frame) => total + frame.sampleIndexes.length, 0);
}
