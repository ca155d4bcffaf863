import { fromBase64 } from "../../codec/formats/base64.ts";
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
}

type Key = string | number;
type Patch = [path: Key[], kind: "bigint" | "number" | "bytes", text: string];

const NEWLINE = 10;

export function* sampleLines({ schema, samples }: Samples): Generator<string> {
  yield `${JSON.stringify(schema)}\n`;
  for (const sample of samples) {
    const patches: Patch[] = [];
    collectPatches(sample, [0], patches);
    const json = patches.length > 0 ? JSON.stringify(sample, placeholder) : JSON.stringify(sample);
    yield `[${json},${JSON.stringify(patches)}]\n`;
  }
}

export function parseSamples(bytes: Uint8Array): Samples {
  let start = bytes.indexOf(NEWLINE) + 1;
  const schema: Schema = JSON.parse(fromUtf8(bytes.subarray(0, start)));
  const samples: unknown[] = [];
  while (start < bytes.length) {
    const end = bytes.indexOf(NEWLINE, start) + 1;
    const line: [unknown, Patch[]] = JSON.parse(fromUtf8(bytes.subarray(start, end)));
    for (const patch of line[1]) applyPatch(line, patch);
    samples.push(line[0]);
    start = end;
  }
  return { schema, samples };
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
