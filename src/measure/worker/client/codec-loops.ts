import type { Codec } from "../../../codec/formats/format.ts";
import { fromUtf8, toUtf8 } from "../../../codec/formats/utf8.ts";
import type { Schema } from "../../../codec/schema/tree.ts";
import { heartbeat } from "../heartbeat.ts";
import { decodeAlike, samePayload } from "./compare.ts";
import type { EncodedFrame } from "./replay.ts";

const CHUNK = 256;

/** The latest results. They escape into here, so that no engine can optimise their work away. */
export const kept: unknown[] = new Array(CHUNK).fill(null);

let keptCount = 0;

export function keep(result: unknown): void {
  kept[keptCount] = result;
  keptCount = (keptCount + 1) % CHUNK;
}

const inputs: unknown[] = new Array(CHUNK).fill(null);

/** Nanoseconds to turn the frames' values into bytes. Text is charged for its UTF-8. */
export function timeEncode(codec: Codec, frames: readonly EncodedFrame[]): number {
  const loop = isText(frames) ? encodeText : encodeBytes;
  return timeInChunks(codec, frames, takeValues, loop);
}

/** Spot-checks what `timeEncode` just did, since a codec with state may go wrong after the check. */
export function recheckLastEncode(
  schema: Schema,
  codec: Codec,
  frames: readonly EncodedFrame[],
): void {
  const { payload } = frames.at(-1) as EncodedFrame;
  const bytes = kept[(frames.length - 1) % CHUNK] as Uint8Array;
  if (samePayload(bytes, payload)) return;
  if (!decodeAlike(schema, codec, payload, isText(frames) ? fromUtf8(bytes) : bytes)) {
    throw new Error("it encoded a message to another value than it had before");
  }
}

/**
 * Nanoseconds to turn the frames' bytes into values. Each call gets a new view, as from a socket:
 * some libraries cache a DataView on their input, which a replayed object would hand them free.
 */
export function timeDecode(codec: Codec, frames: readonly EncodedFrame[]): number {
  const loop = isText(frames) ? decodeText : decodeBytes;
  return timeInChunks(codec, frames, takeViews, loop);
}

function isText(frames: readonly EncodedFrame[]): boolean {
  return typeof frames[0]?.payload === "string";
}

/** Inputs are made a chunk at a time, so that a collection inside the timing has few to move. */
function timeInChunks(
  codec: Codec,
  frames: readonly EncodedFrame[],
  takeInputs: typeof takeValues,
  loop: (codec: Codec, count: number) => void,
): number {
  let elapsedMs = 0;
  for (let first = 0; first < frames.length; first += CHUNK) {
    const count = Math.min(CHUNK, frames.length - first);
    takeInputs(frames, first, count);
    const startMs = performance.now();
    loop(codec, count);
    elapsedMs += performance.now() - startMs;
  }
  return elapsedMs * 1e6;
}

// Each loop is a function of its own, so that a call site only ever sees one callee, and the
// function around them never gets hot and has the codec compiled into it a second time.

function takeValues(frames: readonly EncodedFrame[], first: number, count: number): void {
  for (let at = 0; at < count; at++) inputs[at] = (frames[first + at] as EncodedFrame).value;
}

function takeViews(frames: readonly EncodedFrame[], first: number, count: number): void {
  for (let at = 0; at < count; at++) {
    inputs[at] = (frames[first + at] as EncodedFrame).bytes.subarray();
  }
}

function encodeBytes(codec: Codec, count: number): void {
  for (let at = 0; at < count; at++) {
    kept[at] = codec.encode(inputs[at]);
    heartbeat();
  }
}

function encodeText(codec: Codec, count: number): void {
  for (let at = 0; at < count; at++) {
    kept[at] = toUtf8(codec.encode(inputs[at]) as string);
    heartbeat();
  }
}

function decodeBytes(codec: Codec, count: number): void {
  for (let at = 0; at < count; at++) {
    kept[at] = codec.decode(inputs[at] as Uint8Array);
    heartbeat();
  }
}

function decodeText(codec: Codec, count: number): void {
  for (let at = 0; at < count; at++) {
    kept[at] = codec.decode(fromUtf8(inputs[at] as Uint8Array));
    heartbeat();
  }
}
