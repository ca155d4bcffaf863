import type { Traffic } from "../result/result.ts";
import { sum } from "../support/statistics.ts";
import type { Message } from "./messages.ts";
import type { Frame, Recording, Socket } from "./recording.ts";
import type { Capture } from "./workload.ts";

/** A socket's handshake and close take about this long, and are not time that it sat idle. */
const HANDSHAKE_MS = 1000;

type Facts = Pick<
  Capture,
  "capturedFormat" | "traffic" | "receivedFrames" | "origins" | "messagesPerSecond"
>;

/** What a capture shows of the deployment. */
export function describeTraffic(all: Message[]): Facts {
  const isSent = (message: Message): boolean => message.frames[0].direction === "send";
  const measure = (messages: Message[]): Traffic => ({
    messages: messages.length,
    frames: new Set(messages.flatMap(({ frames }) => frames)).size,
    bytes: Math.round(sum(messages.map(({ frameBytes }) => frameBytes))),
    perSecond: rateOf(messages),
  });
  const receivedFrames: number[][] = [];
  let lastFrame: Frame | undefined;
  for (const [index, message] of all.entries()) {
    if (isSent(message)) continue;
    if (message.frames[0] === lastFrame) receivedFrames.at(-1)?.push(index);
    else receivedFrames.push([index]);
    lastFrame = message.frames[0];
  }
  const formats = [...Map.groupBy(all, ({ format }) => format)];
  const bytesIn = ([, messages]: (typeof formats)[number]): number =>
    sum(messages.map(({ bytes }) => bytes));
  const [format] = formats.reduce((a, b) => (bytesIn(b) > bytesIn(a) ? b : a));
  return {
    capturedFormat: format + compressionOf(all[0]?.recording.socket),
    traffic: {
      received: measure(all.filter((message) => !isSent(message))),
      sent: measure(all.filter(isSent)),
    },
    receivedFrames,
    origins: all.map(({ frames: [{ direction, timeMs }], recording }) => ({
      direction,
      timeMs,
      socket: recording.socket?.number,
    })),
    messagesPerSecond: rateOf(all),
  };
}

/** The socket option, such as `+ws-deflate`, that names what the server agreed to. */
export function compressionOf(socket: Socket | undefined): string {
  const extensions = socket?.extensions ?? "";
  if (!/permessage-deflate/i.test(extensions)) return "";
  return /server_no_context_takeover/i.test(extensions) ? "+ws-deflate-stateless" : "+ws-deflate";
}

/** With no times, it starts after it ends. */
export function timeSpanOf(frames: Frame[]): { startMs: number; endMs: number } {
  let [startMs, endMs] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { timeMs } of frames) {
    if (timeMs === undefined) continue;
    startMs = Math.min(startMs, timeMs);
    endMs = Math.max(endMs, timeMs);
  }
  return { startMs, endMs };
}

/** Messages per second on one socket: time between sockets is left out, and time shared counts for each. */
function rateOf(messages: Message[]): number | undefined {
  let [count, totalMs] = [0, 0];
  const timed = messages.filter(({ frames }) => frames[0].timeMs !== undefined);
  for (const [recording, own] of Map.groupBy(timed, (message): Recording => message.recording)) {
    const frames = own.map((message) => message.frames[0]);
    const { startMs, endMs } = timeSpanOf(frames);
    // N frames span N - 1 intervals.
    const frameCount = frames.filter((frame, index) => frame !== frames[index - 1]).length;
    const activeMs = frameCount > 1 ? ((endMs - startMs) * frameCount) / (frameCount - 1) : 0;
    // A burst on a socket that then sat idle is not its rate.
    const open = timeSpanOf(recording.frames);
    const ms = Math.max(activeMs, open.endMs - open.startMs - HANDSHAKE_MS);
    if (ms > 0) count += own.length;
    totalMs += ms;
  }
  return totalMs > 0 ? (count * 1000) / totalMs : undefined;
}
