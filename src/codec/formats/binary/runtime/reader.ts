import type { Unchecked } from "../../../schema/runtime/values.ts";
import { MAX_FREE_VALUES, TOO_MANY_FREE } from "./misfits.ts";

export interface Reader {
  bytes: Uint8Array;
  /** The same bytes, once a float has been read. */
  view: DataView | undefined;
  at: number;
  /** Where the fields end and the text block starts. */
  end: number;
  text: string;
  textAt: number;
  freeValues: number;
}

const sameReader = {} as Reader;

export function resetReader(bytes: Uint8Array): Reader {
  sameReader.bytes = bytes;
  sameReader.view = undefined;
  sameReader.at = 0;
  sameReader.end = bytes.length;
  sameReader.text = "";
  sameReader.textAt = 0;
  sameReader.freeValues = 0;
  return sameReader;
}

/** Goes by tag, since a buffer from another frame or realm fails instanceof. */
export function bytesOf(data: Unchecked): Uint8Array {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError("Expected bytes or a string; is the socket's binaryType arraybuffer?");
}

export function corrupt(finding: string): Error {
  return new RangeError(`Damaged message, or one of another schema: ${finding}`);
}

export const TOO_MANY = "more items than bytes";

/** A read past the end gives undefined and does no harm, so one check, here, finds them all. */
export function expectEnd(input: Reader, at: number): void {
  if (at !== input.end || input.textAt !== input.text.length) throw corrupt("a wrong length");
}

export function addFreeValues(input: Reader, count: number): void {
  input.freeValues += count;
  if (input.freeValues > MAX_FREE_VALUES) throw new RangeError(`The message has ${TOO_MANY_FREE}`);
}

export function toSize(bits: number): number {
  if (bits < 0) throw corrupt("a wrong length");
  return bits;
}

/** Set in the result of read28Bits if the varint goes on. */
export const MORE = 1 << 28;

/** Reads up to four bytes of a varint. Taking 1 from a byte clears the top bit of the one before. */
export function read28Bits(input: Reader): number {
  const bytes = input.bytes;
  let at = input.at;
  let bits = (bytes[at++] as number) | 0;
  if (bits >= 1 << 7) bits += ((bytes[at++] as number) - 1) << 7;
  if (bits >= 1 << 14) bits += ((bytes[at++] as number) - 1) << 14;
  if (bits >= 1 << 21) bits += ((bytes[at++] as number) - 1) << 21;
  input.at = at;
  return bits;
}

/** A value of 32 bits comes out negative. It repeats read28Bits, since engines inline only so deep. */
export function readVarint(input: Reader): number {
  const bytes = input.bytes;
  let at = input.at;
  let bits = (bytes[at++] as number) | 0;
  if (bits >= 1 << 7) bits += ((bytes[at++] as number) - 1) << 7;
  if (bits >= 1 << 14) bits += ((bytes[at++] as number) - 1) << 14;
  if (bits >= 1 << 21) bits += ((bytes[at++] as number) - 1) << 21;
  input.at = at;
  return bits < MORE ? bits : finishVarint(input, bits);
}

function finishVarint(input: Reader, low: number): number {
  const last = input.bytes[input.at++] as number;
  if (last > 15) throw corrupt("a number out of range");
  return (low - MORE) | (last << 28);
}

export function readSize(input: Reader): number {
  const first = input.bytes[input.at] as number;
  if (!(first < 128)) return toSize(readVarint(input));
  input.at++;
  return first;
}

/** Every item takes at least a byte, which bounds both a loop and what it allocates. */
export function readCount(input: Reader): number {
  const count = readSize(input);
  if (count > input.end - input.at) throw corrupt(TOO_MANY);
  return count;
}

export function readBool(input: Reader): boolean {
  const byte = input.bytes[input.at++] as number;
  if (byte > 1) throw corrupt("a boolean that is neither 0 nor 1");
  return byte === 1;
}

export function readBytes(input: Reader): Uint8Array {
  return takeBytes(input, readSize(input));
}

/** Copies, since the socket may use its buffer again. */
export function takeBytes(input: Reader, count: number): Uint8Array {
  if (count > input.end - input.at) throw corrupt(TOO_MANY);
  input.at += count;
  return new Uint8Array(input.bytes.subarray(input.at - count, input.at));
}
