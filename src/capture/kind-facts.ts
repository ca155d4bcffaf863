import { spread } from "../codec/schema/infer/column.ts";
import { Place } from "../codec/schema/infer/place.ts";
import { type KindFacts, SLICES } from "../result/kinds.ts";
import { MIB } from "../support/limits.ts";
import { sum } from "../support/statistics.ts";
import { describeFields, jsonBytes, meanSize, type Tag } from "./kind-fields.ts";
import { TypedPlace } from "./shareable/typed-place.ts";
import type { Timeline, TimelineFrame } from "./timeline/timeline.ts";
import type { Workload } from "./workload.ts";

/** A kind's fields are sized on so much of it, spread over the capture. */
const MESSAGES_EXAMINED = 2000;
const BYTES_EXAMINED = 2 * MIB;
const FIRST_FRAMES = 3;

interface Sent {
  value: unknown;
  frame: TimelineFrame;
  /** Its share of its frame, attachments included. */
  bytes: number;
  slice?: number;
}

/** What a result keeps of a capture's kinds of message. */
export function kindFactsOf(
  { capture, schema, samples }: Workload,
  privatePaths?: string[],
): KindFacts[] | undefined {
  if (!capture) return undefined;
  const { timeline } = capture;
  const root = new TypedPlace(schema, Place.start([], { private: privatePaths }));
  const all = messagesOf(timeline, samples);
  return capture.kinds.flatMap(({ name, sampleIndexes }) => {
    const own = sampleIndexes.flatMap((index) => all[index] ?? []);
    return [...Map.groupBy(own, ({ frame }) => frame.direction)].map(([direction, messages]) => {
      const size = meanSize(messages.map(({ bytes }) => bytes));
      const count = Math.max(SLICES, Math.floor(BYTES_EXAMINED / size.bytes));
      const examined = spread(messages, Math.min(count, MESSAGES_EXAMINED)).map(
        ({ value }) => value,
      );
      const { fields, tags } = describeFields(root, examined);
      return {
        name: publicName(name, tags),
        direction,
        messages: messages.length,
        ...size,
        fields,
        ...(direction === "receive" && timingOf(messages, timeline)),
      };
    });
  });
}

/** The parts of a name that generated code would hold too. */
function publicName(name: string, tags: Tag[]): string | undefined {
  // A name has `_` for what could not be typed after `--kind`.
  const letters = (text: string): string => text.replace(/[^\p{L}\p{M}\p{N}]/gu, "");
  const spellings = tags.flatMap(({ key, value }) => `${value}/${key}=${value}`.split("/"));
  const allowed = new Set(spellings.map(letters).filter(Boolean));
  const parts = name.split("/").filter((part) => allowed.has(letters(part)));
  return parts.join("/") || undefined;
}

function timingOf(messages: Sent[], { seconds, sessions }: Timeline): Partial<KindFacts> {
  const steady = messages.filter(({ frame }) => !frame.opening);
  const bySlice = Map.groupBy(steady, ({ slice }) => slice);
  const firstFrames = messages
    .slice(0, FIRST_FRAMES)
    .flatMap(({ frame: { clockMs, wireBytes } }) =>
      clockMs === undefined ? [] : { clockMs, wireBytes },
    );
  return {
    ...(seconds && {
      slices: Array.from({ length: SLICES }, (_, slice) => bySlice.get(slice)?.length ?? 0),
      perSession: (messages.length - steady.length) / sessions || undefined,
    }),
    ...(firstFrames.length > 0 && { firstFrames }),
  };
}

/** By the index of their samples. */
function messagesOf(timeline: Timeline, samples: readonly unknown[]): Sent[] {
  const sliceOf = slicer(timeline);
  const messages: Sent[] = [];
  const latest = new Map<string, Sent>();
  for (const frame of timeline.frames) {
    const stream = `${frame.socket} ${frame.direction}`;
    const owner = frame.attachment && latest.get(stream);
    if (owner) owner.bytes += frame.payload.length;
    const weights = frame.samples.map((at) =>
      frame.samples.length > 1 ? jsonBytes(samples[at]) : 1,
    );
    const perWeight = frame.payload.length / sum(weights);
    for (const [position, index] of frame.samples.entries()) {
      const bytes = perWeight * (weights[position] as number);
      messages[index] = { value: samples[index], frame, bytes, slice: sliceOf(frame) };
      latest.set(stream, messages[index]);
    }
  }
  return messages;
}

/** Lays the clients' times end to end, and tells in which slice of the whole a frame came. */
function slicer({ frames, sockets }: Timeline): (frame: TimelineFrame) => number {
  const clientOf = ({ socket }: TimelineFrame) => sockets[socket]?.client;
  const starts = new Map<number | undefined, number>();
  let totalMs = 0;
  for (const [client, own] of Map.groupBy(frames, clientOf)) {
    starts.set(client, totalMs);
    totalMs += own.at(-1)?.timeMs ?? 0;
  }
  return (frame) => {
    const atMs = (starts.get(clientOf(frame)) ?? 0) + (frame.timeMs ?? 0);
    return Math.min(SLICES - 1, Math.floor((SLICES * atMs) / (totalMs || 1)));
  };
}
