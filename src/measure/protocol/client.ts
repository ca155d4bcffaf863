import type { Format } from "../../codec/formats/format.ts";
import type { ClientKind, Fidelity } from "../../result/result.ts";
import type { DeflateSettings } from "../egress/deflate.ts";
import type { WireBytes } from "../transport/socket.ts";
import type { CaseSpec, Slice } from "./case.ts";

/** The requests that a client answers. It is always JavaScript, in a process or a browser page. */
export type ClientApi = {
  describe: { request: object; answer: { protocol: number } };
  describePlugin: { request: { path: string }; answer: Pick<Format, "name" | "traits"> };
  /** One pass over the samples, with no socket and no clock. */
  size: { request: SizeRequest; answer: Sizes };
  load: { request: { spec: CaseSpec }; answer: unknown };
  /** Replaces any earlier connections. */
  connect: { request: ConnectOptions; answer: unknown };
  /** Sends `count` messages, or else every sample once, and compares what comes back. */
  verify: { request: { count?: number }; answer: Verified };
  /** `padding` messages go untimed before the slice, and as many after it. */
  time: { request: Slice & { padding?: number }; answer: ClientTiming };
  /** Waits for the engine's compiler, and answers how many milliseconds it was busy. */
  settle: { request: object; answer: number };
  finish: { request: object; answer: { peakRssBytes?: number; logs: [LogName, LatencyCounts][] } };
};

/** A worker that sizes frames with its runtime's own zlib. */
export type DeflateApi = {
  describe: ClientApi["describe"];
  deflate: { request: { framesPath: string; settings: DeflateSettings }; answer: number[] };
};

export interface SizeRequest {
  spec: CaseSpec;
  /** Where to write the encoded frames, as `frames.ts` packs them. */
  framesPath?: string;
  /** Only these samples. */
  indexes?: number[];
}

export interface Sizes {
  fidelity: Fidelity;
  /** The samples that the format loses something of. */
  lossyIndexes: number[];
  /** The payload of each frame, in bytes. */
  frameSizes: number[];
  isText: boolean;
  nativeAddon?: boolean;
}

export interface ConnectOptions {
  url: string;
  headers: Record<string, string>;
  /** Someone else's server, whose every reply is compared with what was sent. */
  foreign: boolean;
  client: ClientKind;
  connections: number;
  window: number;
  /** Messages per second, when paced. */
  rate?: number;
  /** How long to wait for a reply before the case fails. */
  stallMs: number;
}

export interface Verified {
  wireBytes?: WireBytes;
  /** The server's `Sec-WebSocket-Extensions` answer. */
  extensions?: string;
  /** How many frames the server sent before its first echo. */
  greetings?: number;
}

/** What the client put on the socket, which the server's own count must match. */
export interface ClientTraffic {
  frames: number;
  binaryBytes: number;
  /** Messages that came back; in a broadcast, deliveries. */
  received: number;
}

export interface ClientTiming {
  elapsedNs: number;
  cpuNs?: number;
  traffic?: ClientTraffic;
}

export type LogName = "latency" | "lateness" | "post" | "get";
export type LatencyCounts = [ns: number, count: number][];
