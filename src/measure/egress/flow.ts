import type { TimelineFrame } from "../../capture/timeline/timeline.ts";
import type { Flow } from "../../result/deployment.ts";
import { type Overhead, overheadOf, PACKET_HEADER_BYTES } from "../../support/network.ts";
import { sum } from "../../support/statistics.ts";
import { PacketCounter } from "./packets.ts";
import { isHeartbeat, type Traffic } from "./traffic.ts";

/** A saved result can be priced at any pace and delay, between these. */
export const SAVED_TICKS_MS = [5, 10, 20, 50, 100, 200, 500, 1000, 5000];

/**
 * What the traffic puts on the network. `wireBytes` has each received frame's size by its index,
 * and 0 for one that this format does not send.
 */
export function flowOf(traffic: Traffic, wireBytes: Float64Array, ticksMs: number[]): Flow {
  const { timeline, timesMs, isSteady, messages } = traffic;
  const { frames, sessions } = timeline;
  const bytesIn = (keep: (frame: TimelineFrame) => boolean): number =>
    wireBytes.reduce(
      (total, bytes, at) => total + (keep(frames[at] as TimelineFrame) ? bytes : 0),
      0,
    );
  const overhead = (keep: (frame: TimelineFrame) => boolean, tickMs: number): Overhead =>
    timesMs
      ? timedOverhead(traffic, wireBytes, keep, tickMs)
      : untimedOverhead(frames, wireBytes, keep);
  const isOpening = (frame: TimelineFrame): boolean => !isSteady(frame);
  const sent = frames.filter((frame, at) => isSteady(frame) && wireBytes[at]);
  const beats = sent.filter(isHeartbeat).length;
  return {
    wireBytes: bytesIn(isSteady) / messages,
    ...(beats > 0 && {
      heartbeats: {
        wireBytes: bytesIn((frame) => isSteady(frame) && isHeartbeat(frame)) / messages,
        share: beats / sent.length,
      },
    }),
    maxBytes: wireBytes.reduce((a, b) => Math.max(a, b), 0),
    openingBytes: (bytesIn(isOpening) + overhead(isOpening, 0).headerBytes) / sessions,
    byTick: [0, ...(timesMs ? ticksMs : [])].map((tickMs) => {
      const { packets, headerBytes } = overhead(isSteady, tickMs);
      return { tickMs, packets: packets / messages, headerBytes: headerBytes / messages };
    }),
  };
}

function timedOverhead(
  { timeline: { frames, sockets }, timesMs, sharedMs }: Traffic,
  wireBytes: Float64Array,
  keep: (frame: TimelineFrame) => boolean,
  tickMs: number,
): Overhead {
  const counters = sockets.map(() => new PacketCounter(sharedMs, tickMs));
  for (let at = 0; at < frames.length; at++) {
    const frame = frames[at] as TimelineFrame;
    if (!keep(frame)) continue;
    const counter = counters[frame.socket] as PacketCounter;
    if (frame.direction === "send") counter.receive(timesMs?.[at] as number);
    else if (wireBytes[at]) counter.send(timesMs?.[at] as number, wireBytes[at] as number);
  }
  return total(counters.map((counter) => counter.end()));
}

/** With no times, each frame is a write, and carries the acknowledgement of one upload. */
function untimedOverhead(
  frames: TimelineFrame[],
  wireBytes: Float64Array,
  keep: (frame: TimelineFrame) => boolean,
): Overhead {
  const writes = frames.flatMap((frame, at) =>
    keep(frame) && wireBytes[at] ? overheadOf(wireBytes[at]) : [],
  );
  const uploads = frames.filter((frame) => keep(frame) && frame.direction === "send").length;
  const acks = Math.max(0, uploads - writes.length);
  return total([...writes, { packets: acks, headerBytes: acks * PACKET_HEADER_BYTES }]);
}

function total(parts: Overhead[]): Overhead {
  return {
    packets: sum(parts.map(({ packets }) => packets)),
    headerBytes: sum(parts.map(({ headerBytes }) => headerBytes)),
  };
}
