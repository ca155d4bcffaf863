import type { Payload } from "../../codec/formats/format.ts";
import { MAX_NESTING_DEPTH } from "../../support/limits.ts";
import { OVER_LIMIT } from "../json-scanner.ts";

export interface Decoded {
  /** A plain value, with an integer as a BigInt from 2^53 up. */
  value: unknown;
  /** Its share of the payload. */
  bytes: number;
  /** What it was read from. */
  source: Payload;
  /** Its JSON without needless spaces and escapes, where it has any. */
  minified?: string;
  /** What sets it apart from the next message in its payload. */
  separator?: string;
  /** It held a number too large for 64 bits. */
  isRounded?: boolean;
}

/** Reads binary payloads in one format. */
export interface Decoder {
  /** As `--format` names it. */
  format: string;
  /** For `binary`, that of its schema, with which its subprotocol ends. */
  fingerprint?: string;
  /** The messages in a payload. It gives none, or throws, unless all of it is in this format. */
  decode(payload: Uint8Array): Decoded[];
}

/** How a codec of `binary` names its layout and its schema. */
export const OWN_PROTOCOL = /^wirebench\.\d+\.(\w+)$/;

/** A message is past a limit, which is an error and no reason to skip it. */
export class OverLimit extends Error {}

/**
 * The messages that a library for a self-describing format found in a payload. Almost any byte is
 * a number in these formats, so only objects and arrays count.
 */
export function toMessages(values: unknown[], payload: Uint8Array): Decoded[] {
  const areMessages = values.every((value) => Array.isArray(value) || isMap(value));
  const bytes = payload.length / values.length;
  return (areMessages ? values : []).map((value, index) => ({
    value: toPlain(value, 0),
    bytes,
    source: payload.subarray(index * bytes, (index + 1) * bytes),
  }));
}

function isMap(value: unknown): value is object {
  return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;
}

/** What JSON has no spelling for becomes what `JSON.stringify` would make of it, apart from bytes. */
function toPlain(value: unknown, depth: number): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (value instanceof Date) return value.toISOString();
  if (depth === MAX_NESTING_DEPTH) throw new OverLimit(OVER_LIMIT.depth);
  if (Array.isArray(value)) return value.map((item) => toPlain(item, depth + 1));
  if (!isMap(value)) throw new Error("An extension type has no plain value");
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, toPlain(item, depth + 1)]),
  );
}
