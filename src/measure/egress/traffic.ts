import type { Timeline, TimelineFrame } from "../../capture/timeline/timeline.ts";
import { sum } from "../../support/statistics.ts";

/** A timeline, with what every format's bill needs of it. */
export interface Traffic {
  timeline: Timeline;
  /** By frame. Absent if the capture has no times that can be trusted. */
  timesMs?: Float64Array;
  /** Frames that are closer than this leave in one packet. */
  sharedMs: number;
  /** Whether a frame comes at a steady rate, and not once in a session. */
  isSteady(frame: TimelineFrame): boolean;
  /** The direction that the client's rate counts: `receive`, unless it receives no messages. */
  counted: TimelineFrame["direction"];
  /** The steady messages in that direction. */
  messages: number;
}

const SHARED_PACKET_MS = 1;

export function trafficOf(timeline: Timeline): Traffic {
  const { frames, seconds, clockStepMs = 0 } = timeline;
  // A capture of nothing but an opening can still be priced at a rate that the user gives.
  const hasSteady = frames.some(({ opening, samples }) => !opening && samples.length > 0);
  const isSteady = ({ opening }: TimelineFrame): boolean => !(opening && hasSteady);
  const messagesIn = (direction: TimelineFrame["direction"]): number =>
    sum(
      frames.map((one) => (one.direction === direction && isSteady(one) ? one.samples.length : 0)),
    );
  const counted = messagesIn("receive") > 0 ? "receive" : "send";
  const isCoarse = clockStepMs > SHARED_PACKET_MS;
  return {
    timeline,
    timesMs: seconds ? timesOf(timeline, isCoarse ? clockStepMs : 0) : undefined,
    sharedMs: isCoarse ? 0 : SHARED_PACKET_MS,
    isSteady,
    counted,
    messages: messagesIn(counted),
  };
}

/** Frames in one step of a coarse clock are spread over it, so that none is taken for a burst. */
function timesOf({ frames, sockets }: Timeline, stepMs: number): Float64Array {
  const times = Float64Array.from(frames, ({ timeMs = 0 }) => timeMs);
  const clientOf = (at: number) => sockets[frames[at]?.socket ?? -1]?.client;
  for (let first = 0, end = 1; stepMs > 0 && first < frames.length; first = end++) {
    const startMs = times[first] as number;
    while (times[end] === startMs && clientOf(end) === clientOf(first)) end++;
    for (let at = first; at < end; at++)
      times[at] = startMs + (stepMs * (at - first)) / (end - first);
  }
  return times;
}

/** Or any other frame that holds no part of a message. */
export function isHeartbeat({ samples, attachment }: TimelineFrame): boolean {
  return samples.length === 0 && !attachment;
}
