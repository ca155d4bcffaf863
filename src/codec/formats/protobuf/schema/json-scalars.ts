import { INTEGER_SCALARS, isInteger, type Scalar } from "../../../schema/proto-hints.ts";
import { type IntNode, intRange } from "../../../schema/tree.ts";

/** Says what is wrong with a value, and never quotes it. The reader adds the path. */
export class Unfit extends Error {}

const NUMBER = /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/;
const MAX_FLOAT32 = 3.4028235677973362e38;
const MIN_TIMESTAMP_MS = -62_135_596_800_000;
const MAX_TIMESTAMP_MS = 253_402_300_799_000;
const MAX_DURATION_SECONDS = 315_576_000_000;

export function readInteger(node: IntNode, json: unknown): number | bigint {
  let value = json;
  if (typeof json === "string" && NUMBER.test(json)) {
    value = /^-?\d{1,20}$/.test(json) ? BigInt(json) : Number(json);
  }
  if (typeof value !== "bigint" && !Number.isInteger(value)) throw new Unfit("expected an integer");
  const integer = value as number | bigint;
  // Adding zero turns -0 into 0.
  if (typeof integer === "number" && integer >= 0 && integer < 2 ** 31) return integer + 0;
  const { min, max } = intRange(node);
  if (integer < min || integer > max) throw new Unfit(`out of range (${min} to ${max})`);
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : BigInt(integer);
}

export function readFloat(kind: "float32" | "float64", json: unknown): number {
  if (json === "NaN" || json === "Infinity" || json === "-Infinity") return Number(json);
  const isNumeric =
    typeof json === "string" ? NUMBER.test(json) : ["number", "bigint"].includes(typeof json);
  if (!isNumeric) throw new Unfit("expected a number");
  const value = Number(json);
  if (Math.abs(value) > (kind === "float32" ? MAX_FLOAT32 : Number.MAX_VALUE)) {
    throw new Unfit(`out of range for a ${kind === "float32" ? "float" : "double"}`);
  }
  return value;
}

export function readString(json: unknown): string {
  if (typeof json !== "string") throw new Unfit("expected a string");
  if (!json.isWellFormed()) throw new Unfit("holds half a surrogate pair, which UTF-8 cannot");
  return json;
}

/** Either alphabet, with or without padding. */
export function readBytes(json: unknown): Uint8Array {
  const digits = typeof json === "string" ? json.replace(/={1,2}$/, "") : undefined;
  if (digits === undefined || /[^\w+/-]/.test(digits) || digits.length % 4 === 1) {
    throw new Unfit("expected base64");
  }
  return new Uint8Array(Buffer.from(digits, "base64"));
}

/** Gives the key as protobuf writes it back. */
export function readMapKey(keyType: Scalar, key: string): string {
  if (isInteger(keyType)) {
    if (!/^-?\d+$/.test(key)) throw new Unfit("expected an integer as the key");
    return String(readInteger({ kind: "int", ...INTEGER_SCALARS[keyType] }, key));
  }
  if (keyType === "bool" && key !== "true" && key !== "false") {
    throw new Unfit("expected true or false as the key");
  }
  return readString(key);
}

/** Gives the canonical spelling, in UTC, since a Timestamp keeps no offset. */
export function readTimestamp(json: unknown): string {
  const [, local, fraction = "", zone] =
    /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/.exec(readString(json)) ??
    [];
  const timeMs = Date.parse(`${local}${zone}`);
  const inRange = timeMs >= MIN_TIMESTAMP_MS && timeMs <= MAX_TIMESTAMP_MS;
  // Date.parse takes 30 February, and moves on to March.
  if (!inRange || new Date(`${local}Z`).toISOString().slice(0, 19) !== local) {
    throw new Unfit("expected an RFC 3339 time, such as 2024-02-03T04:05:06Z");
  }
  return `${new Date(timeMs).toISOString().slice(0, 19)}${canonicalFraction(fraction)}Z`;
}

export function readDuration(json: unknown): string {
  const [, sign, seconds, fraction = ""] =
    /^(-?)(\d+)(?:\.(\d{1,9}))?s$/.exec(readString(json)) ?? [];
  if (!(Number(seconds) <= MAX_DURATION_SECONDS)) {
    throw new Unfit("expected a duration in seconds, such as 1.5s");
  }
  const length = `${Number(seconds)}${canonicalFraction(fraction)}s`;
  return length === "0s" ? length : sign + length;
}

export function readFieldMask(json: unknown): string {
  const mask = readString(json);
  if (mask.includes("_")) throw new Unfit("expected paths in lowerCamelCase, joined by commas");
  return mask;
}

/** Nothing, or 3, 6 or 9 digits. */
function canonicalFraction(digits: string): string {
  const kept = digits.padEnd(9, "0").replace(/(000){1,3}$/, "");
  return kept && `.${kept}`;
}
