import type { FormatName } from "../../codec/formats/format-name.ts";
import { MIB } from "../../support/limits.ts";

/** A format's name, and the module that holds it when it is a plug-in. */
export interface FormatSpec extends FormatName {
  pluginPath?: string;
}

/** One case, as a JavaScript client or server needs it to build its codec. */
export interface CaseSpec {
  /** The schema and the samples, as `samples.ts` writes them. */
  samplesPath: string;
  /** The samples to replay, when that is not all of them. */
  replayed?: number[];
  format: FormatSpec;
  scenario: string;
  batch: number;
}

const CODEC_PHASES = ["encode", "decode", "serverEncode", "serverDecode"] as const;

type CodecPhase = (typeof CODEC_PHASES)[number];
export type Phase = CodecPhase | "roundTrip" | "floor" | "latency" | "paced" | "post" | "get";

export function isCodecPhase(phase: Phase): phase is CodecPhase {
  return CODEC_PHASES.includes(phase as CodecPhase);
}

/** Consecutive messages in the endless replay of the samples. */
export interface Range {
  start: number;
  count: number;
}

/** The most that is in flight: well under the queue at which a server drops a connection. */
export const WINDOW_BYTES = 4 * MIB;

/** A frame is stored under the index of its first sample, at a fixed width. */
export function storeId(sampleIndex: number): string {
  return String(sampleIndex).padStart(9, "0");
}

/** A part of one phase, which every case does before any goes on to the next. */
export interface Slice extends Range {
  phase: Phase;
  /** It only warms the process up, and its timing is thrown away. */
  warmUp?: boolean;
}
