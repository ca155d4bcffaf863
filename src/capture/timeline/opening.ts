import { sum } from "../../support/statistics.ts";
import type { TimedFrame } from "../recording.ts";

/** A burst is this many times as busy as anything after it. */
const BURST_FACTOR = 3;
const MAX_BURST_MS = 30_000;
/** A longer burst must have larger frames too, or it is ordinary traffic that then slowed. */
const SHORT_BURST_MS = 2000;
/** A shorter burst is compared with what this much time holds later. */
const MIN_WINDOW_MS = 100;
/** With fewer frames and less time after it, a burst cannot be told from the traffic. */
const MIN_LATER_FRAMES = 5;
const MIN_LATER_MS = 20_000;

/** The last frame of what a socket carries only on opening, if there is any. */
export function endOfOpening(frames: TimedFrame[]): TimedFrame | undefined {
  const received = frames.filter(({ direction }) => direction !== "send");
  // A client that subscribes, and then only listens.
  const sends = frames.length - received.length;
  const onlySubscribes =
    sends > 0 && received.length >= MIN_LATER_FRAMES * sends && frames[sends] === received[0];
  // A client that is welcomed, and then only uploads.
  const [first, last] = [frames[0]?.timeMs ?? 0, received.at(-1)];
  const later = frames.slice(frames.indexOf(last as TimedFrame) + 1);
  const isWelcome =
    last !== undefined &&
    last.timeMs - first <= SHORT_BURST_MS &&
    later.length >= MIN_LATER_FRAMES * received.length &&
    (later.at(-1)?.timeMs ?? 0) - last.timeMs > BURST_FACTOR * SHORT_BURST_MS;
  if (isWelcome) return last;
  return endOfBurst(received) ?? (onlySubscribes ? frames[sends - 1] : undefined);
}

/**
 * The last frame of the burst that a socket received on opening, such as a snapshot or a history.
 * A burst that comes again later is steady traffic.
 */
function endOfBurst(received: TimedFrame[]): TimedFrame | undefined {
  const startMs = received[0]?.timeMs ?? 0;
  const halfMs = ((received.at(-1)?.timeMs ?? 0) - startMs) / 2;
  if (halfMs <= 0) return undefined;
  let laterBytes = 0;
  for (const { timeMs, bytes } of received) if (timeMs > startMs + halfMs) laterBytes += bytes;

  // The burst ends where the bytes so far are furthest ahead of a fast steady stream.
  const bytesPerMs = (BURST_FACTOR * laterBytes) / halfMs;
  let [count, burstBytes, lead, total] = [0, 0, 0, 0];
  for (const [index, { timeMs, bytes }] of received.entries()) {
    const elapsedMs = timeMs - startMs;
    if (elapsedMs > Math.min(halfMs, MAX_BURST_MS)) break;
    total += bytes;
    const ahead = total - bytesPerMs * elapsedMs;
    if (ahead > lead) [count, burstBytes, lead] = [index + 1, total, ahead];
  }
  const last = received[count - 1];
  const isFollowed = received.length - count >= MIN_LATER_FRAMES || 2 * halfMs >= MIN_LATER_MS;
  if (!last || !isFollowed) return undefined;
  const windowMs = Math.max(last.timeMs - startMs, MIN_WINDOW_MS);
  const laterMean =
    sum(received.slice(count).map(({ bytes }) => bytes)) / (received.length - count);
  if (windowMs > SHORT_BURST_MS && burstBytes / count < BURST_FACTOR * laterMean) return undefined;
  return burstBytes > BURST_FACTOR * mostBytesIn(windowMs, received, count) ? last : undefined;
}

function mostBytesIn(windowMs: number, frames: TimedFrame[], from: number): number {
  let [most, bytes, first] = [0, 0, from];
  for (let at = from; at < frames.length; at++) {
    const frame = frames[at] as TimedFrame;
    bytes += frame.bytes;
    while ((frames[first] as TimedFrame).timeMs <= frame.timeMs - windowMs)
      bytes -= (frames[first++] as TimedFrame).bytes;
    most = Math.max(most, bytes);
  }
  return most;
}
