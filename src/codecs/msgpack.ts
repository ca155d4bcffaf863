import { Decoder, Encoder } from "@msgpack/msgpack";
import { MAX_NESTING_DEPTH } from "../limits.ts";
import { contains } from "../schema/tree.ts";
import type { Codec, CodecContext } from "./format.ts";
import { findBigIntNodes } from "./sample-survey.ts";

export function create(context: CodecContext): Codec {
  const { schema } = context;
  // With this option, safe integers past 32 bits go as floats, so it is on only where needed.
  const useBigInt64 = contains(schema, schema.root, findBigIntNodes(context));
  // The library counts the innermost value as a level, and a batch adds another.
  const encoder = new Encoder({ useBigInt64, maxDepth: MAX_NESTING_DEPTH + 2 });
  const decoder = new Decoder({ useBigInt64 });
  return {
    encode: (value) => encoder.encode(value),
    decode: (data) => decoder.decode(data as Uint8Array),
  };
}
