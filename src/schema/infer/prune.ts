import { childrenOf, type SchemaNode } from "../tree.ts";

/** Every format compiles code for each node, so a schema must not grow with the data. */
const MAX_NODES = 4000;

/** Replaces the deepest levels with `any` until the tree is small enough. */
export function prune(root: SchemaNode): SchemaNode {
  let level = [root];
  let nodes = 1;
  for (let depth = 0; level.length > 0; depth++) {
    level = level.flatMap(nextLevel);
    nodes += level.length;
    if (nodes > MAX_NODES) return cutAt(root, depth);
  }
  return root;
}

/** A union and its variants count as one level. */
function nextLevel(node: SchemaNode): SchemaNode[] {
  return node.kind === "union" ? node.variants.flatMap(childrenOf) : childrenOf(node);
}

function cutAt(node: SchemaNode, depth: number): SchemaNode {
  if (depth === 0) return nextLevel(node).length > 0 ? { kind: "any" } : node;
  const cut = (child: SchemaNode) => cutAt(child, depth - 1);
  switch (node.kind) {
    case "array":
      return { ...node, items: cut(node.items) };
    case "tuple":
      return { ...node, items: node.items.map(cut) };
    case "object":
      return { ...node, fields: node.fields.map((field) => ({ ...field, type: cut(field.type) })) };
    case "map":
      return { ...node, values: cut(node.values) };
    case "union":
      return { ...node, variants: node.variants.map((variant) => cutAt(variant, depth)) };
    default:
      return node;
  }
}
