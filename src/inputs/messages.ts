import { decodeJson } from "./decoders/json.ts";
import { openEnvelopes } from "./envelopes/index.ts";
import type { Direction, Frame, Recording } from "./recording.ts";

export interface Message {
  value: unknown;
  /** Its bytes as captured, without envelope or padding. */
  length: number;
  frame: Frame;
}

/** Opens the envelopes and decodes their payloads. */
export function readMessages(recording: Recording, direction?: Direction): Message[] {
  const { socket, warnings } = recording;
  const unread = socket ? "non-JSON frame" : "non-JSON line";
  const messages = openEnvelopes(recording).flatMap((frame) => {
    if (direction && frame.direction && frame.direction !== direction) return [];
    const decoded = decodeJson(frame, recording);
    if (decoded.length === 0 && !socket && !recording.skipped.has(unread)) {
      warnings.push(
        `lines that are not JSON were skipped; the first is ${recording.place(frame.position)}.`,
      );
    }
    if (decoded.length === 0) recording.skip(unread);
    return decoded.map((message) => ({ ...message, frame }));
  });
  if (direction && !socket)
    warnings.push("--direction was not applied, since the file records none.");
  // Prose and tables have the odd line that is a number, and are no capture for that.
  const isProse =
    (recording.skipped.get("non-JSON line") ?? 0) > messages.length &&
    messages.every(({ value }) => typeof value !== "object");
  if (isProse) for (const _ of messages.splice(0)) recording.skip(unread);
  return messages;
}
