import type { Recording } from "../recording.ts";
import type { Envelope, Part } from "./envelope.ts";
import { socketIo } from "./socket-io.ts";
import { sockJs } from "./sockjs.ts";
import { stomp } from "./stomp.ts";

/** Outermost first. */
const ENVELOPES: Envelope[] = [sockJs, stomp, socketIo];

const PARTS_EXAMINED = 10_000;
const BYTES_EXAMINED = 200;

export function isEnveloped(text: string): boolean {
  return ENVELOPES.some((envelope) => envelope.recognizes(text));
}

/** The payloads in a recording's frames, opened one at a time. */
export function openEnvelopes(recording: Recording): Iterable<Part> {
  let parts: Iterator<Part> & Iterable<Part> = recording.frames
    .values()
    .map((frame): Part => ({ payload: frame.payload, frames: [frame] }));
  for (const envelope of ENVELOPES) {
    const head: Part[] = [];
    for (let next = parts.next(); !next.done; next = parts.next()) {
      if (head.push(next.value) === PARTS_EXAMINED) break;
    }
    parts = concat(head, parts);
    if (head.some(({ payload }) => envelope.recognizes(String(payload.slice(0, BYTES_EXAMINED))))) {
      recording.notes.add(`Stripped the ${envelope.name} envelope.`);
      parts = envelope.open(parts, recording);
    }
  }
  return parts;
}

function* concat(head: Part[], rest: Iterable<Part>): Generator<Part> {
  yield* head;
  yield* rest;
}
