import { formatPath } from "../path.ts";
import type { LiteralNode, Schema } from "../tree.ts";
import { nodesOf } from "./nodes.ts";

export interface CapturedValues {
  /** As `--private` takes it. */
  path: string;
  values: LiteralNode["value"][];
}

/** The values from the messages that an inferred schema holds: its tags and its enums' members. */
export function listCapturedValues(schema: Schema): CapturedValues[] {
  const found = nodesOf(schema).flatMap(({ node, steps }) => {
    const values =
      node.kind === "enum" ? node.members : node.kind === "literal" ? [node.value] : [];
    return values.map((value) => ({ path: formatPath(steps), value }));
  });
  return [...Map.groupBy(found, ({ path }) => path)].map(([path, group]) => ({
    path,
    values: [...new Set(group.map(({ value }) => value))],
  }));
}
