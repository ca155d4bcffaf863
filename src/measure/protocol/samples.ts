import { fromBase64 } from "../../codec/formats/base64.ts";
import type { Shared } from "../../codec/formats/format.ts";
import { fromUtf8 } from "../../codec/formats/utf8.ts";
import type { Schema } from "../../codec/schema/tree.ts";

/*
 * Samples travel as lines of JSON, so that a worker gets the objects and strings that JSON.parse
 * would give an application. What JSON cannot hold is listed beside each value, by its path.
 */

/** What a codec is built from. */
export interface Samples {
  schema: Schema;
  samples: unknown[];
  shared?: Shared;
}

type Key = string | number;
type Patch = [path: Key[], kind: "bigint" | "number" | "bytes", text: string];

const NEWLINE = 10;

/** The last line, if it starts so, holds what is shared, and not a sample. */
const SHARED_MARK = "+";

export function* sampleLines({ schema, samples, shared }: Samples): Generator<string> {
  yield `${JSON.stringify(schema)}\n`;
  for (const sample of samples) yield lineOf(sample);
  if (shared) yield SHARED_MARK + lineOf(shared);
}

/** Such a line depends on the chosen formats, so it is no part of a workload's digest. */
export function isSharedLine(line: string): boolean {
  return line.startsWith(SHARED_MARK);
}

export function parseSamples(bytes: Uint8Array): Samples {
  let start = bytes.indexOf(NEWLINE) + 1;
  const input: Samples = { schema: JSON.parse(fromUtf8(bytes.subarray(0, start))), samples: [] };
  while (start < bytes.length) {
    const end = bytes.indexOf(NEWLINE, start) + 1;
    const line = fromUtf8(bytes.subarray(start, end));
    if (isSharedLine(line)) input.shared = valueIn(line.slice(SHARED_MARK.length)) as Shared;
    else input.samples.push(valueIn(line));
    start = end;
  }
  return input;
}

function lineOf(value: unknown): string {
  const patches: Patch[] = [];
  collectPatches(value, [0], patches);
  const json = patches.length > 0 ? JSON.stringify(value, placeholder) : JSON.stringify(value);
  return `[${json},${JSON.stringify(patches)}]\n`;
}

function valueIn(text: string): unknown {
  const line: [unknown, Patch[]] = JSON.parse(text);
  for (const patch of line[1]) applyPatch(line, patch);
  return line[0];
}

function collectPatches(value: unknown, path: Key[], patches: Patch[]): void {
  if (typeof value === "bigint") patches.push([[...path], "bigint", String(value)]);
  else if (Object.is(value, -0)) patches.push([[...path], "number", "-0"]);
  else if (typeof value === "number" && !Number.isFinite(value)) {
    patches.push([[...path], "number", String(value)]);
  } else if (value instanceof Uint8Array) {
    patches.push([[...path], "bytes", value.toBase64()]);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      collectPatches(child, path, patches);
      path.pop();
    }
  }
}

function placeholder(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return typeof value === "bigint" || this[key] instanceof Uint8Array ? null : value;
}

function applyPatch(line: object, [path, kind, text]: Patch): void {
  let holder = line as Record<Key, unknown>;
  for (const key of path.slice(0, -1)) holder = holder[key] as Record<Key, unknown>;
  holder[path.at(-1) as Key] =
    kind === "bigint"
      ? BigInt(text)
      : kind === "number"
        ? Number(text)
        : new Uint8Array(fromBase64(text));
}
