import { ANY_INDEX, MAP_KEY, type PathStep } from "../path.ts";
import { childrenOf, resolve, type Schema, type SchemaNode } from "../tree.ts";

export interface PlacedNode {
  node: SchemaNode;
  steps: PathStep[];
}

/** Every node with its path, parents first. A definition appears once, at its first reference. */
export function nodesOf(schema: Schema): PlacedNode[] {
  const nodes: PlacedNode[] = [];
  const followed = new Set<string>();

  function visit(node: SchemaNode, steps: PathStep[]): void {
    nodes.push({ node, steps });
    if (node.kind === "ref" && !followed.has(node.name)) {
      followed.add(node.name);
      visit(resolve(schema, node), steps);
    }
    for (const [index, child] of childrenOf(node).entries()) {
      visit(child, [...steps, ...stepsToChild(node, index)]);
    }
  }

  visit(schema.root, []);
  return nodes;
}

function stepsToChild(node: SchemaNode, index: number): PathStep[] {
  if (node.kind === "object") return [node.fields[index]?.name as string];
  if (node.kind === "union") return [];
  return [node.kind === "tuple" ? index : node.kind === "map" ? MAP_KEY : ANY_INDEX];
}
