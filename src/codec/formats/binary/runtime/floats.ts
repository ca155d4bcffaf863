import { putWideVarint } from "./integers.ts";
import { isMinusZero, refuse, refuseAs } from "./misfits.ts";
import { corrupt, MORE, type Reader, read28Bits } from "./reader.ts";
import { slab, type Writer } from "./writer.ts";

export function writeFloat32(out: Writer, at: number, value: unknown): number {
  if (typeof value !== "number") return refuse("a number", value);
  if (Number.isFinite(value) && !Number.isFinite(Math.fround(value))) {
    return refuseAs("a float32", "a number out of range");
  }
  if (at + 4 <= out.bytes.length) slab.view.setFloat32(at, value, true);
  return at + 4;
}

export function writeFloat64(out: Writer, at: number, value: unknown): number {
  if (typeof value !== "number") return refuse("a number", value);
  if (at + 8 <= out.bytes.length) slab.view.setFloat64(at, value, true);
  return at + 8;
}

export function readFloat32(input: Reader): number {
  const at = input.at;
  input.at = at + 4;
  return at + 4 <= input.end ? viewOf(input).getFloat32(at, true) : 0;
}

export function readFloat64(input: Reader): number {
  const at = input.at;
  input.at = at + 8;
  return at + 8 <= input.end ? viewOf(input).getFloat64(at, true) : 0;
}

const shortCopy = new Uint8Array(4096);

const shortCopyView = new DataView(shortCopy.buffer);

/** Copying a short message costs less than making a DataView of it. */
export function viewOf(input: Reader): DataView {
  if (input.view) return input.view;
  const { bytes } = input;
  const isShort = bytes.length <= shortCopy.length;
  if (isShort) shortCopy.set(bytes);
  input.view = isShort ? shortCopyView : new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return input.view;
}

const POWERS_OF_TEN = Float64Array.from({ length: 15 }, (_, places) => Number(`1e${places}`));

/** In place of a count of decimal places, this says that a float64 follows. */
const NOT_DECIMAL = 15;

/** One varint: digits, a sign bit, four bits of places. Used only if the reader's division is exact. */
export function writeDecimal(out: Writer, at: number, value: unknown): number {
  if (typeof value !== "number") return refuse("a number", value);
  const size = Math.abs(value);
  for (let places = 0; places < NOT_DECIMAL; places++) {
    const power = POWERS_OF_TEN[places] as number;
    const digits = Math.floor(size * power + 0.5);
    if (!(digits < 2 ** 51)) break;
    if (digits / power !== size) continue;
    const sign = value < 0 || isMinusZero(value) ? 16 : 0;
    const high = (digits / 2 ** 23) | 0;
    return putWideVarint(out.bytes, at, high, ((digits - high * 2 ** 23) << 5) | sign | places);
  }
  out.bytes[at] = NOT_DECIMAL;
  return writeFloat64(out, at + 1, value);
}

export function readDecimal(input: Reader): number {
  const low = read28Bits(input);
  if (low < MORE) return toDecimal(input, 0, low);
  const high = read28Bits(input);
  if (high >= MORE) throw corrupt("a number out of range");
  return toDecimal(input, high, low - MORE);
}

function toDecimal(input: Reader, high: number, low: number): number {
  const places = low & 15;
  if (places === NOT_DECIMAL) return readFloat64(input);
  const size = (high * 2 ** 23 + (low >> 5)) / (POWERS_OF_TEN[places] as number);
  return (low & 16) === 0 ? size : -size;
}
