import { putWideVarint } from "./integers.ts";
import { isMinusZero } from "./misfits.ts";
import { corrupt, MORE, type Reader, read28Bits } from "./reader.ts";
import { slab } from "./writer.ts";

export function isFloat32(value: unknown): boolean {
  return (
    typeof value === "number" && (Number.isFinite(Math.fround(value)) || !Number.isFinite(value))
  );
}

const shortCopy = new Uint8Array(4096);

const shortCopyView = new DataView(shortCopy.buffer);

/** Copying a short message costs less than making a DataView of it. */
export function viewOf(bytes: Uint8Array): DataView {
  if (bytes.length > shortCopy.length)
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  shortCopy.set(bytes);
  return shortCopyView;
}

const POWERS_OF_TEN = Float64Array.from({ length: 15 }, (_, places) => Number(`1e${places}`));

/** In place of a count of decimal places, this says that a float64 follows. */
const NOT_DECIMAL = 15;

/** One varint: digits, a sign bit, four bits of places. Used only if the reader's division is exact. */
export function putDecimal(bytes: Uint8Array, at: number, value: number): number {
  const size = Math.abs(value);
  for (let places = 0; places < NOT_DECIMAL; places++) {
    const power = POWERS_OF_TEN[places] as number;
    const digits = Math.floor(size * power + 0.5);
    if (!(digits < 2 ** 51)) break;
    if (digits / power !== size) continue;
    const sign = value < 0 || isMinusZero(value) ? 16 : 0;
    const high = (digits / 2 ** 23) | 0;
    return putWideVarint(bytes, at, high, ((digits - high * 2 ** 23) << 5) | sign | places);
  }
  bytes[at] = NOT_DECIMAL;
  if (at + 9 <= bytes.length) slab.view.setFloat64(at + 1, value, true);
  return at + 9;
}

export function readDecimal(input: Reader, at: number): number {
  const low = read28Bits(input, at);
  if (low < MORE) return toDecimal(input, 0, low);
  const high = read28Bits(input, input.at);
  if (high >= MORE) throw corrupt("a number out of range");
  return toDecimal(input, high, low - MORE);
}

function toDecimal(input: Reader, high: number, low: number): number {
  const places = low & 15;
  if (places === NOT_DECIMAL) {
    input.at += 8;
    return input.at <= input.end ? input.view.getFloat64(input.at - 8, true) : 0;
  }
  const size = (high * 2 ** 23 + (low >> 5)) / (POWERS_OF_TEN[places] as number);
  return (low & 16) === 0 ? size : -size;
}
