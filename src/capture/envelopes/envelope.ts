import type { Payload } from "../../codec/formats/format.ts";
import type { Frame, Recording } from "../recording.ts";

/** A payload, and the frames that it came in. */
export interface Part {
  payload: Payload;
  /** The first gives its direction, time and place. */
  frames: [Frame, ...Frame[]];
  /** Completes the decoded payload with what the envelope carried beside it. */
  restore?(value: unknown): unknown;
}

/** A protocol that wraps messages, and has frames of its own that carry none. */
export interface Envelope {
  name: string;
  /** True only of text that cannot be anything else. One such frame decides for its socket. */
  recognizes(text: string): boolean;
  /** Counts the protocol's own frames as skipped, and passes on unchanged what it cannot open. */
  open(parts: Iterable<Part>, recording: Recording): Generator<Part>;
}
