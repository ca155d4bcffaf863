import type { Payload } from "../../codec/formats/format.ts";
import type { Recording } from "../recording.ts";
import type { Envelope, Opener, Part } from "./envelope.ts";
import { mqtt } from "./mqtt.ts";
import { phoenix } from "./phoenix.ts";
import { signalR } from "./signalr.ts";
import { socketIo } from "./socket-io.ts";
import { sockJs } from "./sockjs.ts";
import { stomp } from "./stomp.ts";

/** Those that put text before a message, which a log's reader must not take for its own prefix. */
const PREFIXING: Envelope[] = [sockJs, stomp, socketIo];
/** Outermost first. */
const ENVELOPES: Envelope[] = [...PREFIXING, signalR, mqtt, phoenix];

const PARTS_EXAMINED = 2000;
const BYTES_EXAMINED = 200;

export function isEnveloped(text: string): boolean {
  return PREFIXING.some((envelope) => envelope.recognizes(text));
}

/** The envelopes around a recording's messages, outermost first. */
export function findEnvelopes(recording: Recording): Envelope[] {
  const found: Envelope[] = [];
  let starts: Payload[] | undefined;
  for (const envelope of ENVELOPES) {
    starts ??= openEnvelopes(recording, found)
      .take(PARTS_EXAMINED)
      .filter(({ control }) => !control)
      .map(({ payload }) =>
        typeof payload === "string"
          ? payload.slice(0, BYTES_EXAMINED)
          : payload.subarray(0, BYTES_EXAMINED),
      )
      .toArray();
    if (!starts.some(envelope.recognizes)) continue;
    found.push(envelope);
    starts = undefined;
  }
  return found;
}

/** The payloads in a recording's frames, opened one at a time. */
export function openEnvelopes(recording: Recording, envelopes: Envelope[]): IteratorObject<Part> {
  const frames: IteratorObject<Part> = recording.frames
    .values()
    .map((frame): Part => ({ payload: frame.payload, before: "", after: "", frames: [frame] }));
  return envelopes.reduce((parts, envelope) => through(parts, envelope.open(recording)), frames);
}

function* through(parts: Iterable<Part>, opener: Opener): Generator<Part> {
  for (const part of parts) {
    if (part.control) yield part;
    else yield* opener.take(part);
  }
  yield* opener.rest?.() ?? [];
}
