import { isContainer } from "../leaves.ts";
import { formatPath } from "../path.ts";
import { contains, type Schema } from "../tree.ts";
import { nodesOf } from "./nodes.ts";
import { type InferenceWarning, MAX_NODES } from "./warnings.ts";

/** Makes the deepest levels `any`, in place, until the tree is small enough. The top level stays. */
export function prune(schema: Schema): InferenceWarning[] {
  const nodes = nodesOf(schema);
  if (nodes.length <= MAX_NODES) return [];
  const depths = nodes.map(({ steps }) => steps.length).sort((a, b) => a - b);
  const lastDepth = Math.max(1, (depths[MAX_NODES] as number) - 1);
  const cut = nodes.filter(
    ({ node, steps }) => steps.length === lastDepth && contains(schema, node, isContainer),
  );
  for (const { node } of cut) {
    for (const property of Object.keys(node)) Reflect.deleteProperty(node, property);
    node.kind = "any";
  }

  const used = nodesOf(schema).flatMap(({ node }) => (node.kind === "ref" ? node.name : []));
  for (const name of Object.keys(schema.definitions)) {
    if (!used.includes(name)) delete schema.definitions[name];
  }
  return cut.slice(0, 1).map(({ steps }) => ({ type: "too-many-nodes", path: formatPath(steps) }));
}
