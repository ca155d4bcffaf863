import type { Capture } from "../../capture/workload.ts";
import type { TimelineFacts } from "../../result/deployment.ts";
import { overheadOf } from "../../support/network.ts";
import { sum } from "../../support/statistics.ts";
import type { PlannedFormat } from "../plan/plan.ts";
import type { Egress } from "./index.ts";

/** What a result keeps of the timeline, for the advice. `today` is the captured format. */
export async function timelineFactsOf(
  { timeline }: Capture,
  egress: Egress,
  today: PlannedFormat,
): Promise<TimelineFacts> {
  const { frames, sockets, envelopes, side, showsCompression } = timeline;
  const wireBytes = await egress.todaysBytes(today);
  const repeats = new Map<number | bigint, number>();
  let [totalBytes, heartbeatBytes] = [0, 0];
  for (const [at, frame] of frames.entries()) {
    if (!wireBytes[at] || !egress.traffic.isSteady(frame)) continue;
    const bytes = wireBytes[at] + overheadOf(wireBytes[at]).headerBytes;
    totalBytes += bytes;
    if (frame.samples.length > 0) {
      const key = Bun.hash(frame.payload);
      const seen = repeats.get(key);
      // The first of them is news, and only the others repeat it.
      repeats.set(key, seen === undefined ? 0 : seen + bytes);
    } else if (!frame.attachment) heartbeatBytes += bytes;
  }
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
    heartbeatShare: heartbeatBytes / (totalBytes || 1),
    repeatedShare: repeatedBytes / (totalBytes || 1),
  };
}
