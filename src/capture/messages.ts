import type { Payload } from "../codec/formats/format.ts";
import { type Decoded, type Decoder, OverLimit } from "./decoders/decoder.ts";
import { chooseDecoder } from "./decoders/index.ts";
import type { Part } from "./envelopes/envelope.ts";
import { openEnvelopes } from "./envelopes/index.ts";
import type { Pacer } from "./pacer.ts";
import type { Quota } from "./quota.ts";
import { type Direction, type Frame, Recording } from "./recording.ts";

export interface Message {
  value: unknown;
  /** As captured, without its envelope. */
  bytes: number;
  /** Its share of its frames' bytes, envelope and attachments included. */
  frameBytes: number;
  /** The format that it was captured in. */
  format: string;
  frames: Part["frames"];
  recording: Recording;
}

export interface Decoding {
  direction?: Direction;
  /** Reads binary payloads by the user's schema. */
  declared?: Decoder;
  pacer: Pacer;
  quota: Quota;
}

const HEARTBEAT = /^\s*.?\s*$|^\W*(ping|pong|heartbeat|hb|keep[ _-]?alive)\b/i;
const MAX_HEARTBEAT_LENGTH = 40;
const MAX_EXAMPLES = 100;
const MAX_EXAMPLE_BYTES = 4_000_000;

/** Opens a recording's envelopes and decodes their payloads. */
export async function readMessages(recording: Recording, decoding: Decoding): Promise<Message[]> {
  const { direction, declared, pacer, quota } = decoding;
  const isWanted = ({ frames: [frame] }: Part): boolean =>
    !direction || (frame.direction ?? "receive") === direction;
  const hasDirections = recording.frames.some((frame) => frame.direction);
  if (direction && !hasDirections && !recording.socket) {
    recording.warnings.add("--direction was not applied, since the file records none.");
  }
  const decoder = chooseDecoder(binaryExamples(recording), declared);
  const messages: Message[] = [];
  const lastPosition = recording.frames.at(-1)?.position || 1;
  let hasRounded = false;
  for (const part of openEnvelopes(recording)) {
    const { payload, frames, restore } = part;
    const { position } = frames[0];
    await pacer.tick(position / lastPosition);
    if (quota.isExceeded) break;
    if (hasDirections && !isWanted(part)) continue;
    let decoded: Decoded[];
    try {
      decoded = decoder.decode(payload);
    } catch (error) {
      throw error instanceof OverLimit ? recording.errorAt(position, error.message) : error;
    }
    if (decoded.length === 0) skip(part, recording, declared);
    const format = typeof payload === "string" ? "json" : (decoder.binaryFormat as string);
    for (const { value, bytes, isRounded } of decoded) {
      if (!quota.admit(0)) break;
      messages.push({
        value: restore ? restore(value) : value,
        bytes,
        frameBytes: 0,
        format,
        frames,
        recording,
      });
      if (!isRounded || hasRounded) continue;
      hasRounded = true;
      recording.warnings.add(
        `numbers too large for 64 bits, the first on ${recording.place(position)}, were rounded to float64 as JSON.parse rounds them. No format is charged for that loss; send such numbers as strings.`,
      );
    }
  }
  // Prose and tables have the odd line that is a number, and are no capture for that.
  const isProse =
    (recording.skipped.get("non-JSON line") ?? 0) > messages.length &&
    messages.every(({ value }) => typeof value !== "object");
  if (isProse) for (const _ of messages.splice(0)) recording.skip("non-JSON line");
  shareFrames(messages);
  return messages;
}

/** Divides each frame's bytes among its messages, by their size. */
function shareFrames(messages: Message[]): void {
  const totals = new Map<Frame, number>();
  for (const { frames, bytes } of messages) {
    for (const frame of frames) totals.set(frame, (totals.get(frame) ?? 0) + bytes);
  }
  for (const message of messages) {
    for (const frame of message.frames)
      message.frameBytes += (frame.bytes * message.bytes) / (totals.get(frame) as number);
  }
}

function binaryExamples({ frames, file, form, place }: Recording): Uint8Array[] {
  const examples: Uint8Array[] = [];
  if (frames.every(({ payload }) => typeof payload === "string")) return examples;
  // Opening the envelopes counts what it skips, which must not be counted twice.
  const scratch = Object.assign(new Recording(file, form, place), { frames });
  let bytes = 0;
  for (const { payload } of openEnvelopes(scratch)) {
    if (typeof payload === "string" || isHeartbeat(payload)) continue;
    bytes += payload.length;
    if (examples.push(payload) === MAX_EXAMPLES || bytes > MAX_EXAMPLE_BYTES) break;
  }
  return examples;
}

function isHeartbeat(payload: Payload): boolean {
  if (payload.length > MAX_HEARTBEAT_LENGTH) return false;
  return typeof payload === "string"
    ? HEARTBEAT.test(payload)
    : payload.length <= 1 || /^p[io]ng$/i.test(String(payload));
}

function skip({ payload, frames: [frame] }: Part, recording: Recording, declared?: Decoder): void {
  const { socket, skipped, warnings } = recording;
  if (!socket && !skipped.has("non-JSON line") && !skipped.has("heartbeat")) {
    warnings.add(
      `lines that are not JSON were skipped; the first is ${recording.place(frame.position)}.`,
    );
  }
  const bytes = payload === frame.payload ? frame.bytes : Buffer.byteLength(payload);
  if (isHeartbeat(payload)) recording.skip("heartbeat");
  else if (typeof payload === "string")
    recording.skip(socket ? "non-JSON frame" : "non-JSON line", bytes);
  else {
    recording.skip("unreadable binary frame", bytes);
    recording.remedy ??= declared
      ? "The binary frames do not fit the schema. Check --type, and give --direction if each side sends its own type."
      : "The binary frames are not JSON, MessagePack or CBOR. If they are protobuf, give their schema: --schema FILE.proto --type NAME.";
  }
}
