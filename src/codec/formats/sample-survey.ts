import { childrenOf, contains, leavesOf, type SchemaNode } from "../schema/tree.ts";
import type { CodecContext } from "./format.ts";

type NodeTest = (node: SchemaNode) => boolean;

function typesAt(node: SchemaNode, key: string): SchemaNode[] {
  if (node.kind === "any") return [node];
  if (node.kind === "tuple") return node.items.filter((_, index) => String(index) === key);
  if (node.kind !== "object") return childrenOf(node);
  return node.fields.filter(({ name }) => name === key).map(({ type }) => type);
}

/**
 * Narrows `admits` to the nodes at which some sample has a value that `isSought`.
 * With no samples to go by, every node that admits one counts.
 */
export function surveySamples(
  { schema, samples }: CodecContext,
  admits: NodeTest,
  isSought: (value: unknown) => boolean,
): NodeTest {
  if (samples.length === 0 || !contains(schema, schema.root, admits)) return admits;
  const found = new Set<SchemaNode>();
  const holdsSought = (value: unknown): boolean => {
    if (typeof value !== "object" || value === null || value instanceof Uint8Array) {
      return isSought(value);
    }
    return (Array.isArray(value) ? value : Object.values(value)).some(holdsSought);
  };
  const visit = (types: SchemaNode[], value: unknown): void => {
    const leaves = leavesOf(schema, { kind: "union", variants: types });
    if (isSought(value)) {
      for (const leaf of leaves.filter(admits)) found.add(leaf);
      return;
    }
    for (const [key, child] of Object.entries(value as object)) {
      if (!holdsSought(child)) continue;
      const childTypes = leaves.flatMap((leaf) => typesAt(leaf, key));
      visit(childTypes, child);
    }
  };
  for (const sample of samples) if (holdsSought(sample)) visit([schema.root], sample);
  return (node) => found.has(node);
}

export function isInt64(node: SchemaNode): boolean {
  return node.kind === "int" && node.bits === 64;
}

/**
 * Where a BigInt does turn up. Most 64-bit fields hold only safe integers, and an application
 * would not make its format pay for the rest of the range.
 */
export function findBigIntNodes(context: CodecContext): NodeTest {
  return surveySamples(
    context,
    (node) => node.kind === "any" || isInt64(node),
    (value) => typeof value === "bigint",
  );
}
