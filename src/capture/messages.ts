import type { Payload } from "../codec/formats/format.ts";
import { type Decoded, OverLimit } from "./decoders/decoder.ts";
import { chooseReader, type Declared, type PayloadReader } from "./decoders/index.ts";
import type { Packing } from "./decoders/inflate.ts";
import { describeUnreadable } from "./decoders/unreadable.ts";
import { type Envelope, join, type Part } from "./envelopes/envelope.ts";
import { findEnvelopes, openEnvelopes } from "./envelopes/index.ts";
import type { Pacer } from "./pacer.ts";
import { type Room, Sampler } from "./quota.ts";
import type { Direction, Frame, Recording } from "./recording.ts";

/** A message or a packet, with its share of the envelope. A frame's pieces make up its payload. */
export interface Piece extends Pick<Part, "before" | "after" | "frames" | "quote" | "isHandshake"> {
  /** What `--direction` leaves out is `unwanted`, and what no decoder reads is `unreadable`. */
  role: "message" | "control" | "unwanted" | "unreadable";
  source: Payload;
  recording: Recording;
  /** What to count it as, if it is skipped. */
  noun?: string;
}

export interface Message extends Piece, Omit<Decoded, "separator"> {
  /** Its share of its frames' bytes, envelope and attachments included. */
  frameBytes: number;
  /** The format that it was captured in. */
  format: string;
  /** Its kind, where its envelope names one. */
  kind?: string;
}

/** One socket or log, and what its frames hold. */
export interface Connection {
  recording: Recording;
  envelopes: Envelope[];
  pieces: Piece[];
  messages: Message[];
  /** Only some of its frames were decoded, and the pieces are theirs. */
  isSampled: boolean;
}

export interface Decoding {
  direction?: Direction;
  declared: Declared;
  /** Those of the user's dictionary. */
  packings?: Packing[];
  pacer: Pacer;
}

const HEARTBEAT = /^\s*.?\s*$|^\W*(ping|pong|heartbeat|hb|keep[ _-]?alive)\b/i;
const MAX_HEARTBEAT_LENGTH = 40;
const MAX_EXAMPLES = 100;
const MAX_EXAMPLE_BYTES = 4_000_000;

/** Opens the recordings' envelopes, and decodes as fair a part of their payloads as has room. */
export async function readConnections(
  recordings: Recording[],
  room: Room,
  decoding: Decoding,
): Promise<{ connections: Connection[]; used: Room }> {
  const sampler = new Sampler<Piece>(room);
  const opened = new Map<Recording, Envelope[]>();
  const unreadable = new Map<Recording, Uint8Array[]>();
  let isSampled = false;
  for (const [index, recording] of recordings.entries()) {
    const pacer = decoding.pacer.part(index, recordings.length);
    const envelopes = findEnvelopes(recording);
    opened.set(recording, envelopes);
    const isWanted = directionFilter(recording, decoding.direction);
    const read = await chooseReader(
      binaryExamples(recording, envelopes, isWanted),
      decoding.declared,
      recording.socket?.protocol,
      decoding.packings,
    );
    const examples: Uint8Array[] = [];
    unreadable.set(recording, examples);
    let count = 0;
    for (const part of openEnvelopes(recording, envelopes)) {
      await pacer.tick(Math.min(1, count++ / recording.frames.length));
      if (!sampler.wants(part.frames[0])) isSampled = true;
      else if (isWanted(part)) {
        const { pieces, content } = readPart(part, recording, read);
        const bytes = Buffer.byteLength(content) / pieces.length;
        for (const piece of pieces) sampler.add(piece, 1, bytes);
        const isExample = pieces[0]?.role === "unreadable" && examples.length < MAX_EXAMPLES;
        if (isExample && typeof content !== "string" && (!examples[0] || bytes < MAX_EXAMPLE_BYTES))
          examples.push(content);
      } else sampler.add(toPiece(part, recording, "unwanted", controlNoun(part)), 0, 0);
    }
  }
  isSampled ||= sampler.share < 1;
  const byRecording = Map.groupBy(sampler.items(), ({ recording }) => recording);
  const connections: Connection[] = [];
  for (const [recording, envelopes] of opened) {
    const pieces = byRecording.get(recording) ?? [];
    const isStripped = pieces.some(({ before, after }) => before.length + after.length > 0);
    for (const { name } of envelopes)
      recording.notes.add(`${isStripped ? "Stripped" : "Recognised"} the ${name} envelope.`);
    const examples = unreadable.get(recording) ?? [];
    if (examples.length > 0)
      recording.remedy ??= describeUnreadable(
        examples,
        await decoding.declared(),
        recording.socket?.protocol,
      );
    connections.push({ recording, envelopes, pieces, messages: tally(pieces), isSampled });
  }
  return { connections, used: sampler.used };
}

function directionFilter(recording: Recording, wanted?: Direction): (part: Part) => boolean {
  if (!wanted) return () => true;
  if (recording.frames.some(({ direction }) => direction))
    return ({ frames: [{ direction = "receive" }] }) => direction === wanted;
  if (!recording.socket)
    recording.warnings.add("--direction was not applied, since the file records none.");
  return () => true;
}

function binaryExamples(
  recording: Recording,
  envelopes: Envelope[],
  isWanted: (part: Part) => boolean,
): Uint8Array[] {
  const examples: Uint8Array[] = [];
  if (recording.frames.every(({ payload }) => typeof payload === "string")) return examples;
  let bytes = 0;
  for (const part of openEnvelopes(recording, envelopes)) {
    const { payload } = part;
    if (typeof payload === "string" || controlNoun(part) || !isWanted(part)) continue;
    bytes += payload.length;
    if (examples.push(payload) === MAX_EXAMPLES || bytes > MAX_EXAMPLE_BYTES) break;
  }
  return examples;
}

function readPart(
  part: Part,
  recording: Recording,
  read: PayloadReader,
): { pieces: Piece[]; content: Payload } {
  const { payload, frames, before, after, quote, restore, kindOf, control } = part;
  if (control) return { pieces: [toPiece(part, recording, "control", control)], content: payload };
  let reading: ReturnType<PayloadReader>;
  try {
    reading = read(payload);
  } catch (error) {
    throw error instanceof OverLimit ? recording.errorAt(frames[0].position, error.message) : error;
  }
  const { messages, format, content } = reading;
  if (messages.length === 0) {
    const text = recording.socket ? "non-JSON frame" : "non-JSON line";
    const noun = typeof payload === "string" ? text : "unreadable binary frame";
    const piece = isHeartbeat(content)
      ? toPiece(part, recording, "control", "heartbeat")
      : toPiece(part, recording, "unreadable", noun);
    return { pieces: [piece], content };
  }
  const pieces = messages.map((decoded, index): Message => {
    const { value, bytes, source, minified, separator = "", isRounded } = decoded;
    const kind = kindOf?.(value);
    const end = index === messages.length - 1 ? after : "";
    return {
      role: "message",
      value: restore ? restore(value) : value,
      bytes,
      source,
      minified,
      isRounded,
      frameBytes: 0,
      format,
      kind: typeof kind === "string" ? kind : undefined,
      before: index === 0 ? before : "",
      after: separator ? join([quote?.(separator) ?? separator, end]) : end,
      quote,
      frames,
      recording,
    };
  });
  return { pieces, content };
}

function toPiece(part: Part, recording: Recording, role: Piece["role"], noun?: string): Piece {
  const { payload, before, after, frames, quote, isHandshake } = part;
  return { role, noun, source: payload, before, after, frames, quote, isHandshake, recording };
}

function controlNoun({ control, payload }: Part): string | undefined {
  return control ?? (isHeartbeat(payload) ? "heartbeat" : undefined);
}

function isHeartbeat(payload: Payload): boolean {
  if (payload.length > MAX_HEARTBEAT_LENGTH) return false;
  return typeof payload === "string"
    ? HEARTBEAT.test(payload)
    : payload.length <= 1 || /^p[io]ng$/i.test(String(payload));
}

export function isMessage(piece: Piece): piece is Message {
  return piece.role === "message";
}

/** Tells the pieces' recording what was skipped or rounded, and gives the messages. */
function tally(pieces: Piece[]): Message[] {
  const messages = pieces.filter(isMessage);
  // Prose and tables have the odd line that is a number, and are no capture for that.
  const isProse =
    pieces.filter(({ noun }) => noun === "non-JSON line").length > messages.length &&
    messages.every(({ value }) => typeof value !== "object");
  if (isProse) for (const line of messages.splice(0)) line.noun = "non-JSON line";
  for (const { role, noun, source, frames, recording } of pieces) {
    if (!noun || role === "unwanted") continue;
    const [frame] = frames;
    const { socket, skipped, warnings, place } = recording;
    const isLine = !socket && (noun === "non-JSON line" || noun === "heartbeat");
    if (isLine && !skipped.has("non-JSON line") && !skipped.has("heartbeat"))
      warnings.add(`lines that are not JSON were skipped; the first is ${place(frame.position)}.`);
    const bytes = source === frame.payload ? frame.bytes : Buffer.byteLength(source);
    recording.skip(noun, role === "unreadable" ? bytes : 0);
  }
  const rounded = messages.find(({ isRounded }) => isRounded);
  rounded?.recording.warnings.add(
    `numbers too large for 64 bits, the first on ${rounded.recording.place(rounded.frames[0].position)}, were rounded to float64 as JSON.parse rounds them. No format is charged for that loss; send such numbers as strings.`,
  );
  shareFrames(messages);
  return messages;
}

/** Divides each frame's bytes among its messages, by their size. */
function shareFrames(messages: Message[]): void {
  const starts = (at: number): Frame | undefined => messages[at]?.frames[0];
  if (messages.every(({ frames }, at) => frames.length === 1 && frames[0] !== starts(at + 1))) {
    for (const message of messages) message.frameBytes = message.frames[0].bytes;
    return;
  }
  const totals = new Map<Frame, number>();
  for (const { frames, bytes } of messages) {
    for (const frame of frames) totals.set(frame, (totals.get(frame) ?? 0) + bytes);
  }
  for (const message of messages) {
    for (const frame of message.frames)
      message.frameBytes += (frame.bytes * message.bytes) / (totals.get(frame) as number);
  }
}
