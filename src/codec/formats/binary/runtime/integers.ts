import type { Unchecked } from "../../../schema/runtime/values.ts";
import { isMinusZero, type Misfit, notInteger, refuseAs } from "./misfits.ts";
import { corrupt, MORE, type Reader, read28Bits, readSize, readVarint } from "./reader.ts";
import { putVarint, type Writer } from "./writer.ts";

function isInt32(value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value && !isMinusZero(value);
}

export function notInRange(value: unknown, min: number, max: number): Misfit {
  return notInteger(`an integer from ${min} to ${max}`, value);
}

/** Zigzag: 0, -1, 1, -2 are written as 0, 1, 2, 3. */
function toZigzag(value: number): number {
  return (value << 1) ^ (value >> 31);
}

function fromZigzag(bits: number): number {
  return (bits >>> 1) ^ (0 - (bits & 1));
}

export function writeUint8(out: Writer, at: number, value: unknown): number {
  if (!isInt32(value) || value >>> 8 !== 0) return notInRange(value, 0, 255);
  out.bytes[at] = value;
  return at + 1;
}

export function readUint8(input: Reader): number {
  return input.bytes[input.at++] as number;
}

export function writeInt8(out: Writer, at: number, value: unknown): number {
  if (!isInt32(value) || value < -128 || value > 127) return notInRange(value, -128, 127);
  out.bytes[at] = value;
  return at + 1;
}

export function readInt8(input: Reader): number {
  return (readUint8(input) << 24) >> 24;
}

export function writeUint16(out: Writer, at: number, value: unknown): number {
  if (!isInt32(value) || value >>> 16 !== 0) return notInRange(value, 0, 65535);
  return putVarint(out.bytes, at, value);
}

export function readUint16(input: Reader): number {
  const bits = readVarint(input);
  if (bits >>> 16 !== 0) throw corrupt("a number out of range");
  return bits;
}

export function writeInt16(out: Writer, at: number, value: unknown): number {
  if (!isInt32(value) || value < -32768 || value > 32767) return notInRange(value, -32768, 32767);
  return putVarint(out.bytes, at, toZigzag(value));
}

export function readInt16(input: Reader): number {
  return fromZigzag(readUint16(input));
}

export function writeUint32(out: Writer, at: number, value: unknown): number {
  const fits = typeof value === "number" && value >>> 0 === value && !isMinusZero(value);
  return fits ? putVarint(out.bytes, at, value) : notInRange(value, 0, 2 ** 32 - 1);
}

export function readUint32(input: Reader): number {
  return readVarint(input) >>> 0;
}

export function writeInt32(out: Writer, at: number, value: unknown): number {
  if (!isInt32(value)) return notInRange(value, -(2 ** 31), 2 ** 31 - 1);
  return putVarint(out.bytes, at, toZigzag(value));
}

export function readInt32(input: Reader): number {
  return fromZigzag(readVarint(input));
}

function notInt64(article: string, value: unknown): Misfit {
  const expected = `${article} 64-bit integer (a BigInt from 2^53)`;
  if (typeof value === "bigint") return refuseAs(expected, "a BigInt out of range");
  return notInteger(expected, value);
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
  const top = high < MORE ? 0 : readSize(input);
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

export function writeUint64({ bytes }: Writer, at: number, value: unknown): number {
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
    return notInt64("an unsigned", value);
  }
  scratch.setBigUint64(0, value, true);
  return putVarint64(bytes, at, scratch.getInt32(4, true), scratch.getInt32(0, true));
}

/** Kept short, as is readInt64, so that Bun inlines it. */
export function readUint64(input: Reader): number | bigint {
  const first = read28Bits(input);
  return first < MORE ? first : readWideUint64(input, first - MORE);
}

function readWideUint64(input: Reader, low: number): number | bigint {
  const high = read28Bits(input);
  if (high < 2 ** 25) return high * 2 ** 28 + low;
  finishVarint64(input, high, low);
  return plainInteger(scratch.getUint32(4, true), false);
}

export function writeInt64({ bytes }: Writer, at: number, value: unknown): number {
  const isNarrow = typeof value === "number" && (value | 0) === value && value !== 0;
  return isNarrow ? putVarint(bytes, at, toZigzag(value)) : writeWideInt64(bytes, at, value);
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
    return notInt64("a signed", value);
  }
  scratch.setBigInt64(0, value, true);
  const lower = scratch.getInt32(0, true);
  const upper = scratch.getInt32(4, true);
  const sign = upper >> 31;
  return putVarint64(bytes, at, ((upper << 1) | (lower >>> 31)) ^ sign, (lower << 1) ^ sign);
}

export function readInt64(input: Reader): number | bigint {
  const first = read28Bits(input);
  return first < MORE ? fromZigzag(first) : readWideInt64(input, first - MORE);
}

function readWideInt64(input: Reader, low: number): number | bigint {
  const high = read28Bits(input);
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
