import type { Traffic } from "../result/result.ts";
import { sum } from "../support/statistics.ts";
import type { Message } from "./messages.ts";
import type { Direction } from "./recording.ts";
import { suffixOf } from "./timeline/compression.ts";
import type { Timeline } from "./timeline/timeline.ts";
import type { Capture } from "./workload.ts";

type Facts = Pick<Capture, "capturedFormat" | "traffic" | "origins" | "messagesPerSecond">;

/** What a capture shows of the deployment. */
export function describeTraffic(all: Message[], timeline: Timeline): Facts {
  const { frames, sockets, seconds } = timeline;
  const going = (direction: Direction): Message[] =>
    all.filter((message) => (message.frames[0].direction ?? "receive") === direction);
  const rateOf = (direction?: Direction): number | undefined => {
    const steady = frames.filter(
      (one) => !one.opening && one.direction === (direction ?? one.direction),
    );
    return seconds ? sum(steady.map(({ samples }) => samples.length)) / seconds : undefined;
  };
  const measure = (messages: Message[], direction: Direction): Traffic => ({
    messages: messages.length,
    frames: new Set(messages.flatMap((message) => message.frames)).size,
    bytes: Math.round(sum(messages.map(({ frameBytes }) => frameBytes))),
    perSecond: messages.length > 0 ? rateOf(direction) : undefined,
  });
  const [received, sent] = [going("receive"), going("send")];

  const origins: Capture["origins"] = all.map(({ frames: [{ direction, timeMs }], recording }) => ({
    direction,
    timeMs,
    socket: recording.socket?.number,
  }));
  // A log numbers no sockets, but each of its sessions was one.
  for (const { samples, socket } of sockets.length > 1 ? frames : []) {
    for (const index of samples)
      (origins[index] as Capture["origins"][number]).socket ??= socket + 1;
  }
  return {
    capturedFormat:
      mainFormat(received.length > 0 ? received : sent) + suffixOf(sockets[0]?.compression),
    traffic: { received: measure(received, "receive"), sent: measure(sent, "send") },
    origins,
    messagesPerSecond: rateOf(),
  };
}

/** By count and by size together, so that one large text among small binary frames does not decide. */
function mainFormat(messages: Message[]): string {
  const meanBytes = sum(messages.map(({ bytes }) => bytes)) / messages.length;
  const weights = new Map<string, number>();
  for (const { format, bytes } of messages)
    weights.set(format, (weights.get(format) ?? 0) + bytes + meanBytes);
  return [...weights].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}
