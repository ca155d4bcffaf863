import { judgeFidelity } from "../../../codec/formats/fidelity.ts";
import type { Codec, Payload } from "../../../codec/formats/format.ts";
import type { Schema } from "../../../codec/schema/tree.ts";
import { bytesOf } from "./replay.ts";

const NodeBuffer: typeof Buffer | undefined = globalThis.Buffer;

/** Text is the same when its UTF-8 is, since a socket turns a lone surrogate into U+FFFD. */
export function samePayload(one: Payload, other: Payload): boolean {
  if (one === other) return true;
  const [a, b] = [bytesOf(one), bytesOf(other)];
  if (NodeBuffer) return NodeBuffer.compare(a, b) === 0;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

export function decodeAlike(schema: Schema, codec: Codec, one: Payload, other: Payload): boolean {
  return judgeFidelity(schema, codec.decode(one), codec.decode(other)).level !== "lossy";
}
