import type { Timeline } from "../../capture/timeline/timeline.ts";
import type { Capture } from "../../capture/workload.ts";
import type { TimelineFacts } from "../../result/deployment.ts";
import { overheadOf } from "../../support/network.ts";
import { sum } from "../../support/statistics.ts";
import type { PlannedFormat } from "../plan/plan.ts";
import { flowOf } from "./flow.ts";
import type { Egress } from "./index.ts";
import { isHeartbeat, type Traffic } from "./traffic.ts";

/** What a result keeps of the timeline, for the advice. `today` is the captured format. */
export async function timelineFactsOf(
  { timeline }: Capture,
  egress: Egress,
  today: PlannedFormat,
): Promise<TimelineFacts> {
  const { frames, sockets, envelopes, side, showsCompression } = timeline;
  const wireBytes = await egress.todaysBytes(today);
  const repeats = new Map<number | bigint, number>();
  let heartbeatBytes = 0;
  for (const [at, frame] of frames.entries()) {
    if (!wireBytes[at] || !egress.traffic.isSteady(frame)) continue;
    const bytes = wireBytes[at] + overheadOf(wireBytes[at]).headerBytes;
    if (frame.samples.length > 0) {
      const key = Bun.hash(frame.payload);
      const seen = repeats.get(key);
      // The first of them is news, and only the others repeat it.
      repeats.set(key, seen === undefined ? 0 : seen + bytes);
    } else if (isHeartbeat(frame)) heartbeatBytes += bytes;
  }
  const { traffic } = egress;
  const bytesOf = (keep: Traffic["isSteady"]): number => {
    const flow = flowOf({ ...traffic, isSteady: keep }, wireBytes, []);
    return (flow.wireBytes + (flow.byTick[0]?.headerBytes ?? 0)) * traffic.messages;
  };
  const totalBytes = bytesOf(traffic.isSteady);
  const ackBytes =
    totalBytes - bytesOf((one) => traffic.isSteady(one) && one.direction === "receive");
  const repeatedBytes = repeats.values().reduce((most, bytes) => Math.max(most, bytes), 0);
  const received = frames.filter((one) => one.direction === "receive" && one.samples.length > 0);
  const compression = today.spec.compression && sockets.find((one) => one.compression)?.compression;
  const without = sockets.some((one) => one.negotiatedUnused) ? "unused" : "none";
  return {
    envelopes,
    envelopeBytes:
      sum(received.map(({ envelope }) => envelope.length)) /
      (sum(received.map(({ samples }) => samples.length)) || 1),
    compression: compression?.source ?? (showsCompression ? without : undefined),
    windowBits: compression?.windowBits,
    observed: egress.isObserved,
    side,
    connections: openAtOnce(timeline),
    ackShare: Math.max(0, ackBytes) / (totalBytes || 1),
    heartbeatShare: heartbeatBytes / (totalBytes || 1),
    repeatedShare: repeatedBytes / (totalBytes || 1),
  };
}

function openAtOnce({ frames, seconds }: Timeline): number {
  const spansMs = [...Map.groupBy(frames, ({ socket }) => socket).values()].map(
    (own) => (own.at(-1)?.timeMs ?? 0) - (own[0]?.timeMs ?? 0),
  );
  return Math.max(1, Math.round(sum(spansMs) / 1000 / (seconds ?? Infinity)));
}
