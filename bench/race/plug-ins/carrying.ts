import { judgeFidelity } from "../../../src/codec/formats/fidelity.ts";
import type { Codec, CodecContext } from "../../../src/codec/formats/format.ts";
import {
  type Leaf,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../../src/codec/schema/tree.ts";

/**
 * These libraries race on plain values with no conversion, so they take one type in each place.
 * Whether that carries the nulls and absent keys is for `ifCarried` to find.
 */
export function soleType(schema: Schema, node: SchemaNode): Leaf {
  const leaves = leavesOf(schema, node).filter(({ kind }) => kind !== "null");
  if (leaves.length > 1) throw new Error("it cannot carry a union");
  const [leaf = { kind: "string" }] = leaves;
  const isText =
    leaf.kind === "enum" || (leaf.kind === "literal" && typeof leaf.value === "string");
  return isText ? { kind: "string" } : leaf;
}

export function cannotCarry({ kind }: Leaf): never {
  throw new Error(`it cannot carry the type ${kind}`);
}

/** Throws unless every sample comes back, so that a library sits out what it would get wrong. */
export function ifCarried(codec: Codec, { schema, samples }: CodecContext): Codec {
  for (const sample of samples) {
    const { level, path } = judgeFidelity(schema, sample, codec.decode(codec.encode(sample)));
    if (level === "lossy") throw new Error(`it cannot carry the value at ${path}`);
  }
  return codec;
}
