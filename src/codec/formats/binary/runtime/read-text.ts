import type { Unchecked } from "../../../schema/runtime/values.ts";
import { corrupt, type Reader, readSize, toSize } from "./reader.ts";
import { UTF16_MARK } from "./write-text.ts";
import { IS_BUN, NodeBuffer } from "./writer.ts";

/** Lengths count UTF-16 units, so that the decoded block is cut without a scan. */
export function takeText(input: Reader, length: number): string {
  const start = input.textAt;
  input.textAt = start + length;
  return input.text.substring(start, start + length);
}

export function readString(input: Reader): string {
  return takeText(input, readSize(input));
}

export function takeLastText(input: Reader): string {
  const { text, textAt } = input;
  if (textAt > text.length) throw corrupt("a wrong length");
  input.textAt = text.length;
  return textAt === 0 ? text : text.substring(textAt);
}

export function openTextByTrailer(input: Reader): void {
  const bytes = input.bytes;
  let at = bytes.length;
  let fieldBytes = 0;
  for (let shift = 0; ; shift += 7) {
    if (at === 0 || shift > 28) throw corrupt("a wrong length");
    const byte = bytes[--at] as number;
    fieldBytes |= (byte & 127) << shift;
    if (byte < 128) break;
  }
  openText(input, toSize(fieldBytes), at);
}

export function openText(input: Reader, start: number, end: number): void {
  if (start > end) throw corrupt("a wrong length");
  input.end = start;
  if (start < end) input.text = getText(input.bytes, start, end);
}

const utf8Slice = NodeBuffer?.prototype.utf8Slice;

const textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Up to this length, JavaScript makes a string of ASCII faster than a native call. */
const MAX_SHORT_BYTES = IS_BUN ? 8 : 16;

function getText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start <= MAX_SHORT_BYTES) {
    let allBytes = 0;
    for (let at = start; at < end; at++) allBytes |= bytes[at] as number;
    if (allBytes < 128) return getShortAscii(bytes, start, end - start);
  }
  if (bytes[start] === UTF16_MARK) return getUtf16(bytes, start + 1, end);
  if (utf8Slice) return utf8Slice.call(bytes, start, end);
  return textDecoder.decode(bytes.subarray(start, end));
}

function getUtf16(bytes: Uint8Array, start: number, end: number): string {
  if ((end - start) % 2 !== 0) throw corrupt("a wrong length");
  const units: string[] = [];
  for (let at = start; at < end; at += 2) {
    units.push(String.fromCharCode((bytes[at] as number) | ((bytes[at + 1] as number) << 8)));
  }
  return units.join("");
}

/** One call with a fixed count of arguments makes a flat string, with no array in between. */
// biome-ignore format: one line for each length
function getShortAscii(b: Unchecked, i: number, length: number): string {
  const text = String.fromCharCode;
  switch (length) {
    case 1: return text(b[i]);
    case 2: return text(b[i], b[i+1]);
    case 3: return text(b[i], b[i+1], b[i+2]);
    case 4: return text(b[i], b[i+1], b[i+2], b[i+3]);
    case 5: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4]);
    case 6: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5]);
    case 7: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6]);
    case 8: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7]);
    case 9: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8]);
    case 10: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9]);
    case 11: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10]);
    case 12: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11]);
    case 13: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12]);
    case 14: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13]);
    case 15: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13], b[i+14]);
    default: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13], b[i+14], b[i+15]);
  }
}
