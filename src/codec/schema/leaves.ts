import type { Leaf, SchemaNode } from "./tree.ts";
import { typeOfValue, type ValueType } from "./value-type.ts";

/** What a leaf's values are in JavaScript. */
export type LeafType = Exclude<ValueType, "other"> | "any";

interface LeafFacts<Node> {
  type: LeafType | ((node: Node) => LeafType);
  /** What an absent key stands for, in a field whose zero is not told from absence. */
  zero?: (node: Node) => unknown;
}

/** Every kind of node but a union and a reference. A new kind does not compile until it is here. */
const LEAVES: { [Kind in Leaf["kind"]]: LeafFacts<Extract<Leaf, { kind: Kind }>> } = {
  null: { type: "null" },
  bool: { type: "boolean", zero: () => false },
  int: { type: "number", zero: () => 0 },
  float32: { type: "number", zero: () => 0 },
  float64: { type: "number", zero: () => 0 },
  string: { type: "string", zero: () => "" },
  enum: { type: "string", zero: ({ members }) => members[0] },
  bytes: { type: "bytes", zero: () => new Uint8Array(0) },
  literal: { type: ({ value }) => typeOfValue(value) as LeafType },
  array: { type: "array", zero: () => [] },
  tuple: { type: "array" },
  object: { type: "object" },
  map: { type: "object", zero: () => ({}) },
  any: { type: "any" },
};

const factsOf = ({ kind }: SchemaNode) =>
  LEAVES[kind as Leaf["kind"]] as LeafFacts<SchemaNode> | undefined;

export function valueTypeOf(leaf: Leaf): LeafType {
  const { type } = factsOf(leaf) as LeafFacts<Leaf>;
  return typeof type === "function" ? type(leaf) : type;
}

export function isContainer(node: SchemaNode): boolean {
  const type = factsOf(node)?.type;
  return type === "array" || type === "object";
}

/** Undefined for a type that has no zero. */
export function zeroOf(node: SchemaNode): unknown {
  return factsOf(node)?.zero?.(node);
}
