import type { Unchecked } from "../../../schema/runtime/values.ts";
import { isMinusZero, refuse } from "./misfits.ts";
import { corrupt, MORE, type Reader, read28Bits, readSize } from "./reader.ts";

/** Seven bits per byte, lowest first; the top bit says that more follow. Takes 32 bits. */
export function putVarint(bytes: Uint8Array, at: number, bits: number): number {
  let rest = bits | 0;
  for (; (rest & ~127) !== 0; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** A wide varint is handled as its low 28 bits and the rest, so that a safe one needs no BigInt. */
export function putWideVarint(bytes: Uint8Array, at: number, high: number, low: number): number {
  if (high === 0) return putVarint(bytes, at, low);
  bytes[at] = low | 128;
  bytes[at + 1] = (low >> 7) | 128;
  bytes[at + 2] = (low >> 14) | 128;
  bytes[at + 3] = (low >> 21) | 128;
  for (at += 4; high > 127; high >>= 7) bytes[at++] = high | 128;
  bytes[at] = high;
  return at + 1;
}

function putVarint64(bytes: Uint8Array, at: number, upper: number, lower: number): number {
  const low = lower & 0xfffffff;
  const high = ((upper << 4) | (lower >>> 28)) & 0xfffffff;
  if (upper >>> 24 === 0) return putWideVarint(bytes, at, high, low);
  // MORE pads the high part to four bytes and adds a fifth, which the top bits overwrite.
  return putVarint(bytes, putWideVarint(bytes, at, high | MORE, low) - 1, upper >>> 24);
}

/** Turns a BigInt into two 32-bit halves and back. */
const scratch = new DataView(new ArrayBuffer(8));

/** Reads any bits of a varint past the 56 in `high` and `low`, and leaves all 64 in scratch. */
function finishVarint64(input: Reader, high: number, low: number): void {
  const top = high < MORE ? 0 : readSize(input, input.at);
  if (top > 255) throw corrupt("a number out of range");
  scratch.setInt32(0, low | (high << 28), true);
  scratch.setInt32(4, ((high & ~MORE) >> 4) | (top << 24), true);
}

/** A number if it is safe, and else a BigInt. */
function plainInteger(upper: number, isSigned: boolean): number | bigint {
  const number = upper * 2 ** 32 + scratch.getUint32(0, true);
  if (Math.abs(number) < 2 ** 53) return number;
  return isSigned ? scratch.getBigInt64(0, true) : scratch.getBigUint64(0, true);
}

export function writeUint64(bytes: Uint8Array, at: number, value: unknown): number {
  const isNarrow = typeof value === "number" && (value | 0) === value && value > 0;
  return isNarrow ? putVarint(bytes, at, value) : writeWideUint64(bytes, at, value);
}

function writeWideUint64(bytes: Uint8Array, at: number, value: Unchecked): number {
  if (!Number.isSafeInteger(value) || value < 0 || isMinusZero(value)) {
    return writeBigUint64(bytes, at, value);
  }
  const high = Math.floor(value * 2 ** -28);
  return putWideVarint(bytes, at, high | 0, (value - high * 2 ** 28) | 0);
}

export function writeBigUint64(bytes: Uint8Array, at: number, value: unknown): number {
  if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) {
    return refuse("an unsigned 64-bit integer (a BigInt from 2^53)", value);
  }
  scratch.setBigUint64(0, value, true);
  return putVarint64(bytes, at, scratch.getInt32(4, true), scratch.getInt32(0, true));
}

export function readUint64(input: Reader, at: number): number | bigint {
  const first = read28Bits(input, at);
  if (first < MORE) return first;
  const low = first - MORE;
  const high = read28Bits(input, input.at);
  if (high < 2 ** 25) return high * 2 ** 28 + low;
  finishVarint64(input, high, low);
  return plainInteger(scratch.getUint32(4, true), false);
}

/** Zigzag: 0, -1, 1, -2 are written as 0, 1, 2, 3. */
export function writeInt64(bytes: Uint8Array, at: number, value: unknown): number {
  const isNarrow = typeof value === "number" && (value | 0) === value && value !== 0;
  return isNarrow
    ? putVarint(bytes, at, (value << 1) ^ (value >> 31))
    : writeWideInt64(bytes, at, value);
}

function writeWideInt64(bytes: Uint8Array, at: number, value: Unchecked): number {
  if (!Number.isSafeInteger(value) || isMinusZero(value)) return writeBigInt64(bytes, at, value);
  const sign = value < 0 ? -1 : 0;
  const high = Math.floor(value * 2 ** -27);
  const low = (value - high * 2 ** 27) << 1;
  return putWideVarint(bytes, at, high ^ sign, (low ^ sign) & 0xfffffff);
}

export function writeBigInt64(bytes: Uint8Array, at: number, value: unknown): number {
  if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) {
    return refuse("a signed 64-bit integer (a BigInt from 2^53)", value);
  }
  scratch.setBigInt64(0, value, true);
  const lower = scratch.getInt32(0, true);
  const upper = scratch.getInt32(4, true);
  const sign = upper >> 31;
  return putVarint64(bytes, at, ((upper << 1) | (lower >>> 31)) ^ sign, (lower << 1) ^ sign);
}

export function readInt64(input: Reader, at: number): number | bigint {
  const first = read28Bits(input, at);
  if (first < MORE) return (first >> 1) ^ (0 - (first & 1));
  const low = first - MORE;
  const high = read28Bits(input, input.at);
  if (high < 2 ** 25) {
    const size = high * 2 ** 27 + (low >> 1);
    return (low & 1) === 0 ? size : -1 - size;
  }
  finishVarint64(input, high, low);
  const sign = 0 - (low & 1);
  const upper = scratch.getInt32(4, true);
  scratch.setInt32(0, ((scratch.getInt32(0, true) >>> 1) | (upper << 31)) ^ sign, true);
  scratch.setInt32(4, (upper >>> 1) ^ sign, true);
  return plainInteger(scratch.getInt32(4, true), true);
}
