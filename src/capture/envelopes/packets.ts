import type { Payload } from "../../codec/formats/format.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import type { Direction } from "../recording.ts";
import { join, type Opener, type Part, split, toBuffer } from "./envelope.ts";

/** A protocol that treats a socket as a stream: packets may share a frame, or span several. */
export interface Packets {
  /**
   * The length of the packet that starts these bytes. It is more than they have if the packet is
   * unfinished, and undefined if they start none.
   */
  lengthOf(bytes: Buffer, part: Part): number | undefined;
  open(packet: Part): Part;
  /** A byte that ends every packet, where a packet need not state its length. */
  terminator?: number;
}

interface Unfinished {
  parts: Part[];
  bytes: number;
  /** It is not looked at again before it is this long, so that many frames take linear time. */
  wanted: number;
}

export function packetOpener({ lengthOf, open, terminator }: Packets): Opener {
  const waiting = new Map<Direction | undefined, Unfinished>();
  return {
    take(next) {
      const { direction } = next.frames[0];
      const held = waiting.get(direction);
      if (held) {
        held.parts.push(next);
        held.bytes += Buffer.byteLength(next.payload);
        const mayEnd = terminator === undefined || toBuffer(next.payload).includes(terminator);
        if (held.bytes < held.wanted || !mayEnd) return [];
        waiting.delete(direction);
      }
      const whole = held ? merge(held.parts) : next;
      const like = (bytes: Buffer): Payload =>
        typeof whole.payload === "string" ? bytes.toString() : bytes;
      const payloads: Payload[] = [];
      let rest = toBuffer(whole.payload);
      let length = lengthOf(rest, whole);
      if (length && length === rest.length) return [open(whole)];
      while (length && length <= rest.length) {
        payloads.push(like(rest.subarray(0, length)));
        rest = rest.subarray(length);
        length = rest.length > 0 ? lengthOf(rest, whole) : undefined;
      }
      const count = payloads.length;
      if (rest.length > 0 || count === 0) payloads.push(like(rest));
      // Only the first packet can have started in an earlier frame.
      const parts = split(whole, payloads).map((part, index) => {
        const own = index > 0 ? { ...part, frames: next.frames } : part;
        return index < count ? open(own) : own;
      });
      if (length && length <= MAX_MESSAGE_BYTES) {
        waiting.set(direction, { parts: parts.splice(-1), bytes: rest.length, wanted: length });
      }
      return parts;
    },
    rest: () => waiting.values().map(({ parts }) => merge(parts)),
  };
}

function merge(parts: Part[]): Part {
  return {
    ...(parts[0] as Part),
    payload: join(parts.map(({ payload }) => payload)),
    frames: [...new Set(parts.flatMap(({ frames }) => frames))] as Part["frames"],
  };
}

/** Reads a length in groups of seven bits, lowest first. Bytes that stop inside it ask for more. */
export function readLength(bytes: Uint8Array, start: number): { value: number; end: number } {
  let value = 0;
  for (let at = start; at < start + 4; at++) {
    const byte = bytes[at] ?? 0;
    value += (byte & 0x7f) << (7 * (at - start));
    if (byte < 0x80) return { value, end: at + 1 };
  }
  return { value: Number.POSITIVE_INFINITY, end: start };
}
