import type { FormatName } from "../formats/format-name.ts";
import { MIB } from "../limits.ts";
import type { ClientKind, Scenario } from "../result/result.ts";

/** A format's name, and the module that holds it when it is a plug-in. */
export interface FormatSpec extends FormatName {
  pluginPath?: string;
}

/** One case, as its worker and its server need it. */
export interface Job {
  /** The schema and the samples, as `input.ts` writes them. */
  inputPath: string;
  /** The samples to replay, when that is not all of them. */
  replayed?: number[];
  format: FormatSpec;
  scenario: Scenario;
  batch: number;
}

/** The most that is in flight: well under the queue at which a server drops a connection. */
export const WINDOW_BYTES = 4 * MIB;

export interface Peer {
  url: string;
  headers: Record<string, string>;
  /** Someone else's server, whose every reply is compared with what was sent. */
  foreign: boolean;
  client: ClientKind;
  connections: number;
  window: number;
  /** Messages a second, when paced. */
  rate?: number;
  /** How long to wait for a reply before the case fails. */
  stallMs: number;
}

export type Phase =
  "encode" | "decode" | "roundTrip" | "floor" | "latency" | "paced" | "post" | "get";

export function isCodecPhase(phase: Phase): boolean {
  return phase === "encode" || phase === "decode";
}

/** A run of consecutive messages in the endless replay of the samples. */
export interface Range {
  start: number;
  count: number;
}

/** One slice of one phase, which every case does before any goes on to the next. */
export interface Turn extends Range {
  phase: Phase;
  /** It only brings the process to its steady state, and its timing is thrown away. */
  settling?: boolean;
}

/** What the client put on the socket, for the server's count to be held against. */
export interface Tally {
  frames: number;
  binaryBytes: number;
  /** Messages that came back; in a broadcast, deliveries. */
  received: number;
}

export interface Timing {
  elapsedNs: number;
  cpuNs?: number;
  tally?: Tally;
}

export interface Call {
  method: string;
  args: unknown[];
}

export type Report =
  | { type: "alive" }
  | { type: "done"; value: unknown }
  | { type: "threw"; message: string; byTransport: boolean };

/** Starts each report's line on standard output, which a plug-in may also print to. */
export const REPORT_MARK = "\u001ewirebench:";

/** A frame is stored under the index of its first sample, at a fixed width. */
export function storeId(sampleIndex: number): string {
  return String(sampleIndex).padStart(9, "0");
}
