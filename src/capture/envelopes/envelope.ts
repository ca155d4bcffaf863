import type { Payload } from "../../codec/formats/format.ts";
import type { Frame, Recording } from "../recording.ts";
import type { EnvelopeFacts } from "../timeline/timeline.ts";

/** A payload, the envelope around it, and the frames that it came in. */
export interface Part {
  payload: Payload;
  before: Payload;
  after: Payload;
  /** The first gives its direction, time and place. */
  frames: [Frame, ...Frame[]];
  /** How an outer envelope spells the text that it holds. */
  quote?(text: string): string;
  /** Completes the decoded payload with what the envelope carried beside it. */
  restore?(value: unknown): unknown;
  /** A message's kind, where the protocol has a place for it. */
  kindOf?(value: unknown): unknown;
  /** For one of the protocol's own packets, a noun to count it by. */
  control?: string;
  /** It is a control packet that comes once in a session. */
  isHandshake?: boolean;
}

/** A protocol that wraps messages, and has packets of its own that carry none. */
export interface Envelope extends EnvelopeFacts {
  /** True only of a payload's start that cannot be anything else. One decides for its socket. */
  recognizes(start: Payload): boolean;
  open(recording: Recording): Opener;
}

export interface Opener {
  /** The parts that this one completes. What cannot be opened is passed on unchanged. */
  take(part: Part): Part[];
  /** What was still waiting for more frames when the socket ended. */
  rest?(): Iterable<Part>;
}

/** The part that lies inside another, between `before` and `after`. */
export function inside(outer: Part, before: Payload, payload: Payload, after: Payload = ""): Part {
  return {
    ...outer,
    payload,
    before: outer.before ? join([outer.before, spell(outer, before)]) : spell(outer, before),
    after: outer.after ? join([spell(outer, after), outer.after]) : spell(outer, after),
  };
}

/** The packets that fill a part. Its own envelope goes around them all. */
export function split(outer: Part, payloads: Payload[]): Part[] {
  return payloads.map((payload, index) => ({
    ...outer,
    payload,
    before: index === 0 ? outer.before : "",
    after: index === payloads.length - 1 ? outer.after : "",
  }));
}

export function asControl(part: Part, control: string, isHandshake = false): Part {
  return { ...part, control, isHandshake };
}

/** A payload as it stands in the part's frame. */
export function spell({ quote }: Pick<Part, "quote">, payload: Payload): Payload {
  return quote && typeof payload === "string" ? quote(payload) : payload;
}

/** Text stays text, and a single run of bytes is not copied. */
export function join(payloads: Payload[]): Payload {
  const filled = payloads.filter(({ length }) => length > 0);
  if (filled.length <= 1) return filled[0] ?? "";
  const isText = filled.every((payload) => typeof payload === "string");
  return isText ? filled.join("") : Buffer.concat(filled.map(toBuffer));
}

export function toBuffer(payload: Payload): Buffer {
  if (typeof payload === "string") return Buffer.from(payload);
  if (Buffer.isBuffer(payload)) return payload;
  return Buffer.from(payload.buffer, payload.byteOffset, payload.length);
}
