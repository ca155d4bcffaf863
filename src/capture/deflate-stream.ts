import { isUtf8 } from "node:buffer";
import { MAX_FILE_BYTES, MIB } from "../support/limits.ts";
import { OverLimit } from "./decoders/decoder.ts";
import { RAW_DEFLATE, unpack, zlibWindowBits } from "./decoders/inflate.ts";
import type { Pacer } from "./pacer.ts";
import type { Frame, Recording } from "./recording.ts";
import { frameBytes } from "./timeline/compression.ts";

const MAX_WINDOW_BITS = 15;
const WINDOW_BYTES = 2 ** MAX_WINDOW_BITS;
const ZLIB_HEADER_BYTES = 2;
const FRAMES_EXAMINED = 20;

/** A flush ends each message of a deflate stream with an empty block. */
export function endsInFlush(bytes: Uint8Array): boolean {
  const end = bytes.length;
  return (
    bytes[end - 4] === 0 && bytes[end - 3] === 0 && bytes[end - 2] === 255 && bytes[end - 1] === 255
  );
}

/**
 * Where an application sends its binary frames as one deflate stream, as Discord's gateway does,
 * puts what they hold in their place.
 */
export async function inflateStreams(recordings: Recording[], pacer: Pacer): Promise<void> {
  let total = 0;
  for (const recording of recordings) {
    for (const isSent of [false, true]) {
      const frames = recording.frames.filter(
        ({ payload, direction }) =>
          typeof payload !== "string" && (direction === "send") === isSent,
      );
      if (!isStream(frames.slice(0, FRAMES_EXAMINED * 50))) continue;
      const [method, flags] = bytesOf(frames[0] as Frame);
      if (recording.socket && !isSent)
        recording.socket.streamWindowBits = zlibWindowBits(method, flags) ?? MAX_WINDOW_BITS;
      recording.notes.add("Inflated a deflate stream that runs across the frames.");
      const merged = new Set<Frame>();
      const inflate = inflater();
      for (const group of messagesOf(frames)) {
        await pacer.tick(0);
        const last = group.at(-1) as Frame;
        let payload: Uint8Array | undefined;
        try {
          payload = inflate(group);
        } catch (error) {
          throw error instanceof OverLimit
            ? recording.errorAt(last.position, error.message)
            : error;
        }
        // What follows a damaged frame refers back to it, so it stays unreadable.
        if (!payload) break;
        total += payload.length;
        if (total > MAX_FILE_BYTES) {
          throw recording.errorAt(
            last.position,
            `once inflated, the frames are over the limit of ${MAX_FILE_BYTES / MIB} MiB per file. Capture for a shorter time.`,
          );
        }
        let wireBytes = 0;
        for (const frame of group) {
          wireBytes += frame.wireBytes ?? frameBytes(frame.bytes, isSent);
          if (frame !== last) merged.add(frame);
        }
        Object.assign(last, { payload, bytes: payload.length, wireBytes });
      }
      if (merged.size > 0) recording.frames = recording.frames.filter((one) => !merged.has(one));
    }
  }
}

function bytesOf({ payload }: Frame): Uint8Array {
  return payload as Uint8Array;
}

/** Its first messages inflate one after another, and some of them not alone. */
function isStream(frames: Frame[]): boolean {
  const inflate = inflater();
  try {
    for (const [index, group] of messagesOf(frames).slice(0, FRAMES_EXAMINED).entries()) {
      const payload = inflate(group);
      // With no header to go by, other bytes may inflate by chance.
      const isMarked = endsInFlush(bytesOf(group.at(-1) as Frame));
      if (!payload || !(isMarked || isUtf8(payload))) return false;
      if (index > 0 && !inflater()(group)) return true;
    }
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    return frames.some((frame) => endsInFlush(bytesOf(frame)));
  }
  return false;
}

/** A long message may take several frames. Some senders cut the flush off, and take one each. */
function messagesOf(frames: Frame[]): Frame[][] {
  const hasFlushes = frames.some((frame) => endsInFlush(bytesOf(frame)));
  const groups: Frame[][] = [];
  let group: Frame[] = [];
  for (const frame of frames) {
    group.push(frame);
    if (hasFlushes && !endsInFlush(bytesOf(frame))) continue;
    groups.push(group);
    group = [];
  }
  return groups;
}

/** After a flush, all that an inflater remembers is its window, which can be given as a dictionary. */
function inflater(): (group: Frame[]) => Uint8Array | undefined {
  let history = Buffer.alloc(0);
  let end = 0;
  return (group) => {
    let bytes = group.length > 1 ? Buffer.concat(group.map(bytesOf)) : bytesOf(group[0] as Frame);
    if (end === 0 && zlibWindowBits(bytes[0], bytes[1])) bytes = bytes.subarray(ZLIB_HEADER_BYTES);
    const window = history.subarray(Math.max(0, end - WINDOW_BYTES), end);
    const payload = unpack(RAW_DEFLATE, bytes, window);
    if (!payload) return undefined;
    if (end + payload.length > history.length) {
      history = Buffer.concat(
        [window],
        window.length + Math.max(payload.length, 8 * window.length),
      );
      end = window.length;
    }
    history.set(payload, end);
    end += payload.length;
    // The payloads share the history's buffers.
    return history.subarray(end - payload.length, end);
  };
}
