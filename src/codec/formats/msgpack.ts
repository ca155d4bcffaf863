import { Decoder, Encoder } from "@msgpack/msgpack";
import { MAX_NESTING_DEPTH } from "../../support/limits.ts";
import { contains } from "../schema/tree.ts";
import type { Codec, CodecContext } from "./format.ts";
import { RUNTIME } from "./runtime.ts";
import { findBigIntNodes } from "./sample-survey.ts";
import { Slab } from "./slab.ts";

export function create(context: CodecContext): Codec {
  const { schema } = context;
  // With this option, safe integers past 32 bits go as floats, so it is on only where needed.
  const useBigInt64 = contains(schema, schema.root, findBigIntNodes(context));
  // The library counts the innermost value as a level, and a batch adds another.
  const encoder = new Encoder({ useBigInt64, maxDepth: MAX_NESTING_DEPTH + 2 });
  const decoder = new Decoder({ useBigInt64 });
  const slab = new Slab();
  return {
    // `encode` allocates an array for each message, which only Bun does cheaply.
    encode:
      RUNTIME === "bun"
        ? (value) => encoder.encode(value)
        : (value) => slab.copy(encoder.encodeSharedRef(value)),
    decode: (data) => decoder.decode(data as Uint8Array),
  };
}

export const pageSource = (): string => 'export { Decoder, Encoder } from "@msgpack/msgpack";';
