import type { Schema } from "../codec/schema/tree.ts";
import type { Traffic } from "../result/result.ts";
import type { Direction } from "./recording.ts";
import type { Timeline } from "./timeline/timeline.ts";

/** Messages, in the order in which they are replayed, and their type. */
export interface Workload {
  /** Unique in a run. For a file it is made from the file's name, never from its content. */
  name: string;
  schema: Schema;
  /** Plain values, every one of which fits the schema. */
  samples: unknown[];
  schemaSource: "proto" | "zod" | "inferred";
  /** Present when the messages are the user's own. */
  capture?: Capture;
}

export interface Capture {
  /** The path as it was given, or "-" for standard input. */
  file: string;
  /** Where its socket went. It may hold a token, so it is never shown or saved. */
  address?: string;
  /** Sentences that say what was read and what was skipped. */
  summary: string[];
  /** Saved in the result, so they quote nothing from the messages. */
  warnings: string[];
  /** The kinds of message, by the names that `--kind` takes. Shown, but never saved. */
  kinds: { name: string; sampleIndexes: number[] }[];
  /** Of the last fifth of the messages, how many fit a schema inferred from the rest. */
  holdout?: { tested: number; fitted: number };
  /** Of both directions together, for one client. */
  messagesPerSecond?: number;
  /** The frames' format with the compression that they were sent with, such as `json+ws-deflate`. */
  capturedFormat: string;
  /** A message of unknown direction counts as received. */
  traffic: { received: Traffic; sent: Traffic };
  /** The share of the captured bytes that could not be read as messages. */
  skippedShare: number;
  /** How many of its own sockets' frames could not be read. Heartbeats and control packets do not count. */
  skippedFrames: number;
  timeline: Timeline;
  /** For each sample, what the capture tells of its frame. */
  origins: { direction?: Direction; timeMs?: number; socket?: number }[];
}
