import { z } from "zod";
import type { OptionsOut } from "./options.ts";

/** What the library tells its caller while it works. Later releases may add types of event. */
export type ProgressEvent =
  /** What is being done now, and how much of the whole is done, from 0 to 1. */
  | { type: "step"; step: string; share: number }
  /** Something that a person should read, such as what a file held. */
  | { type: "note"; text: string }
  /** A warning from a function that has no result to save it in. */
  | { type: "warning"; text: string }
  /** A capture's kinds of message. Their full names come from the messages, so no result holds them. */
  | { type: "kinds"; workload: string; kinds: KindSizes[] }
  /** A line that a child process printed. It may quote the messages. */
  | { type: "output"; text: string }
  /** The result is now in this file. */
  | { type: "saved"; path: string };

export interface KindSizes {
  name: string;
  count: number;
  /** Of all the capture's bytes as JSON. */
  shareOfBytes?: number;
  /** By format. */
  medianBytes: Record<string, number>;
  /** By format, how many of these messages it does not carry exactly. */
  lossyCount: Record<string, number>;
}

export type OnProgress = (event: ProgressEvent) => void;

/** The options of every slow function of the library. They are not flags. */
export const controlOptions = {
  /** Stops the work, and every child process, when it aborts. */
  signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal" }).optional(),
  onProgress: z
    .custom<OnProgress>((given) => typeof given === "function", "must be a function")
    .optional(),
};

export type Control = OptionsOut<typeof controlOptions>;

const PAUSE_EVERY_MS = 50;

/** A long loop that lets the event loop turn now and then, so that an abort is seen and thrown. */
export async function forEachPausing<T>(
  items: Iterable<T>,
  { signal }: Control,
  visit: (item: T, index: number) => void,
): Promise<void> {
  let [index, pausedMs] = [0, performance.now()];
  for (const item of items) {
    visit(item, index++);
    if (performance.now() - pausedMs < PAUSE_EVERY_MS) continue;
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    pausedMs = performance.now();
  }
}
