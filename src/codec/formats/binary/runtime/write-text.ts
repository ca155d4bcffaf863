import type { Unchecked } from "../../../schema/runtime/values.ts";
import { refuse } from "./misfits.ts";
import { IS_BUN, NodeBuffer, putVarint, slab, type Writer } from "./writer.ts";

/** On Bun, this many strings are faster to write one by one than to join. */
const MAX_PIECES = IS_BUN ? 64 : 0;

const pieces = new Array<string>(MAX_PIECES).fill("");

export function addText(out: Writer, text: string): void {
  if (out.pieceCount < MAX_PIECES) {
    pieces[out.pieceCount++] = text;
    out.pieceLength += text.length;
  } else out.text += text;
}

export function writeString(out: Writer, at: number, value: unknown): number {
  if (typeof value !== "string") return refuse("a string", value);
  addText(out, value);
  return putVarint(out.bytes, at, value.length);
}

/** The last string of a flat message needs no length. Gives 0 or MISFIT. */
export function writeLastString(out: Writer, value: unknown): number {
  if (typeof value !== "string") return refuse("a string", value);
  addText(out, value);
  return 0;
}

/** Three bytes per UTF-16 unit, and six for UTF16_MARK and the trailer. */
export function maxTextBytes(out: Writer): number {
  return (out.pieceLength + out.text.length) * 3 + 6;
}

/** Lone surrogates are rare, and may pair up across a join, so they are looked for in the whole. */
export function putText(
  bytes: Uint8Array,
  start: number,
  pieceCount: number,
  text: string,
): number {
  let at = start;
  for (let index = 0; index < pieceCount && at >= 0; index++) {
    at = putUtf8(bytes, at, pieces[index] as string);
  }
  if (text.length > 0 && at >= 0) at = putUtf8(bytes, at, text);
  if (at >= 0) return at;
  const whole = pieces.slice(0, pieceCount).join("") + text;
  return isWellFormed(whole) ? putUtf8(bytes, start, whole) : putUtf16(bytes, start, whole);
}

/** Gives -1 for text with a lone surrogate. */
function putUtf8(bytes: Uint8Array, at: number, text: string): number {
  const length = text.length;
  if (length <= MAX_COPIED_UNITS && copyAscii(bytes, at, text)) return at + length;
  const written: number = utf8Write
    ? utf8Write.call(bytes, text, at, length * 3)
    : textEncoder.encodeInto(text, bytes.subarray(at)).written;
  return written === length || isWellFormed(text) ? at + written : -1;
}

/** False if the text is not ASCII. Four units to a store take half the time of one each. */
function copyAscii(bytes: Uint8Array, at: number, text: string): boolean {
  const { view } = slab;
  const length = text.length;
  let allUnits = 0;
  let index = 0;
  for (; index + 4 <= length; index += 4) {
    const a = text.charCodeAt(index);
    const b = text.charCodeAt(index + 1);
    const c = text.charCodeAt(index + 2);
    const d = text.charCodeAt(index + 3);
    view.setInt32(at + index, a | (b << 8) | (c << 16) | (d << 24), true);
    allUnits |= a | b | c | d;
  }
  for (; index < length; index++) {
    const unit = text.charCodeAt(index);
    bytes[at + index] = unit;
    allUnits |= unit;
  }
  return allUnits < 128;
}

/** Where there is a Buffer, its methods are quicker than TextEncoder and TextDecoder. */
const utf8Write = NodeBuffer?.prototype.utf8Write;

const textEncoder = new TextEncoder();

/** Up to this length, JavaScript copies ASCII faster than a native call. */
const MAX_COPIED_UNITS = IS_BUN ? 32 : 16;

/** Starts a block that has a lone surrogate, and so is in UTF-16. No UTF-8 has this byte. */
export const UTF16_MARK = 255;

function isWellFormed(text: Unchecked): boolean {
  return text.isWellFormed ? text.isWellFormed() : !/\p{Surrogate}/u.test(text);
}

function putUtf16(bytes: Uint8Array, at: number, text: string): number {
  bytes[at++] = UTF16_MARK;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    bytes[at++] = unit;
    bytes[at++] = unit >> 8;
  }
  return at;
}

/** The size of the fields, as a varint that is read from the last byte backwards. */
export function putTrailer(bytes: Uint8Array, at: number, fieldBytes: number): number {
  let shift = 0;
  while (fieldBytes >> shift > 127) shift += 7;
  bytes[at++] = fieldBytes >> shift;
  for (shift -= 7; shift >= 0; shift -= 7) bytes[at++] = (fieldBytes >> shift) | 128;
  return at;
}
