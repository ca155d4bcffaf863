import { MAX_NESTING_DEPTH } from "../../../../support/limits.ts";
import { isPlainObject, type Unchecked } from "../../../schema/runtime/values.ts";
import { readDecimal, writeDecimal } from "./floats.ts";
import { readInt64, readUint64, writeBigInt64, writeBigUint64 } from "./integers.ts";
import { getEntry, readKey, setEntry } from "./maps.ts";
import { isMinusZero, MISFIT, refuse, TOO_DEEP, tooDeep, within } from "./misfits.ts";
import { readString, takeText } from "./read-text.ts";
import { corrupt, type Reader, readVarint, TOO_MANY, takeBytes } from "./reader.ts";
import { addText, writeString } from "./write-text.ts";
import { putBytes, putVarint, slab, type Writer } from "./writer.ts";

/** A value of no declared type starts with a varint: one of these in three bits, and a size above. */
const KIND = {
  constant: 0,
  natural: 1,
  number: 2,
  bigint: 3,
  string: 4,
  bytes: 5,
  array: 6,
  object: 7,
} as const;

const CONSTANTS: unknown[] = [null, false, true];

function putHead(at: number, kind: number, size: number): number {
  if (size >= 2 ** 29) throw new RangeError("A value of no declared type is too long");
  return putVarint(slab.bytes, at, (size << 3) | kind);
}

export function writeAny(out: Writer, at: number, value: Unchecked, depth: number): number {
  if (typeof value === "string") {
    addText(out, value);
    return putHead(at, KIND.string, value.length);
  }
  if (typeof value === "number") {
    if ((value & 0x1fffffff) === value && !isMinusZero(value))
      return putHead(at, KIND.natural, value);
    return writeDecimal(out, putHead(at, KIND.number, 0), value);
  }
  if (typeof value === "boolean") return putHead(at, KIND.constant, value ? 2 : 1);
  if (value === null) return putHead(at, KIND.constant, 0);
  if (typeof value === "bigint") return writeAnyBigInt(out, at, value);
  if (Array.isArray(value)) return writeAnyArray(out, at, value, depth);
  if (value?.constructor === Object || isPlainObject(value))
    return writeAnyObject(out, at, value, depth);
  if (!(value instanceof Uint8Array)) return refuse("a plain value", value);
  return putBytes(slab.bytes, putHead(at, KIND.bytes, value.length), value);
}

/** The size tells the form: int64, uint64, or hex digits with a positive or a negative sign. */
function writeAnyBigInt(out: Writer, at: number, value: bigint): number {
  const { bytes } = slab;
  if (BigInt.asIntN(64, value) === value)
    return writeBigInt64(bytes, putHead(at, KIND.bigint, 0), value);
  if (BigInt.asUintN(64, value) === value)
    return writeBigUint64(bytes, putHead(at, KIND.bigint, 1), value);
  const hex = (value < 0 ? -value : value).toString(16);
  return writeString(out, putHead(at, KIND.bigint, value < 0 ? 3 : 2), hex);
}

function writeAnyArray(out: Writer, at: number, array: unknown[], depth: number): number {
  if (depth >= MAX_NESTING_DEPTH) return tooDeep();
  at = putHead(at, KIND.array, array.length);
  for (let index = 0; index < array.length; index++) {
    at = writeAny(out, at, array[index], depth + 1);
    if (at === MISFIT) return within(MISFIT, index);
  }
  return at;
}

function writeAnyObject(out: Writer, at: number, object: Unchecked, depth: number): number {
  if (depth >= MAX_NESTING_DEPTH) return tooDeep();
  const keys = Object.keys(object);
  at = putHead(at, KIND.object, keys.length);
  for (const key of keys) {
    at = writeAny(out, writeString(out, at, key), getEntry(object, key), depth + 1);
    if (at === MISFIT) return within(MISFIT, ".*");
  }
  return at;
}

export function readAny(input: Reader, depth: number): unknown {
  const head = readVarint(input);
  const kind = head & 7;
  const size = head >>> 3;
  if (kind === KIND.string) return takeText(input, size);
  if (kind === KIND.natural) return size;
  if (kind === KIND.number) return readDecimal(input);
  if (kind === KIND.bigint) return readAnyBigInt(input, size);
  if (kind === KIND.bytes) return takeBytes(input, size);
  if (kind === KIND.constant) {
    if (size >= CONSTANTS.length) throw corrupt("an unknown constant");
    return CONSTANTS[size];
  }
  if (size > input.end - input.at) throw corrupt(TOO_MANY);
  if (depth >= MAX_NESTING_DEPTH) throw corrupt(TOO_DEEP);
  return kind === KIND.array ? readAnyArray(input, size, depth) : readAnyObject(input, size, depth);
}

function readAnyBigInt(input: Reader, form: number): bigint {
  if (form < 2) return BigInt((form === 0 ? readInt64 : readUint64)(input));
  const hex = readString(input);
  if (form > 3 || !/^[0-9a-f]+$/.test(hex)) throw corrupt("a malformed BigInt");
  return form === 2 ? BigInt(`0x${hex}`) : -BigInt(`0x${hex}`);
}

function readAnyArray(input: Reader, count: number, depth: number): unknown {
  const array: unknown[] = [];
  for (let index = 0; index < count; index++) array.push(readAny(input, depth + 1));
  return array;
}

function readAnyObject(input: Reader, count: number, depth: number): unknown {
  const object = {};
  for (let index = 0; index < count; index++) {
    setEntry(object, readKey(input), readAny(input, depth + 1));
  }
  return object;
}
