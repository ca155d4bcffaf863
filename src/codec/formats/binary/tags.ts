import {
  isRequired,
  type Leaf,
  type LiteralNode,
  leavesOf,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../schema/tree.ts";
import { mayOverlap } from "../../schema/variant-test.ts";
import { variantsOf } from "./layout.ts";

/** A key of an object, or an index of a tuple. */
export type TagKey = string | number;

/** A literal by which a switch finds a variant. */
export interface Tag {
  key: TagKey;
  value: LiteralNode["value"];
}

export interface Variant {
  node: Leaf;
  /** Its number on the wire. */
  index: number;
  /** For the names of its functions. */
  hint: string;
  tag?: Tag;
}

/** The objects all have their tag at one key, and so do the tuples. Some may have none. */
export function taggedVariants(schema: Schema, union: SchemaNode, unionHint: string): Variant[] {
  const nodes = variantsOf(schema, union);
  const tags = nodes.map((node) => possibleTags(schema, node));
  // An object's keys are strings, and a tuple's are numbers.
  const keys = ["string", "number"].map((type) =>
    mostTellingKey(tags.flat().filter(({ key }) => typeof key === type)),
  );
  return nodes.map((node, index) => {
    const tag = tags[index]?.find(({ key }) => keys.includes(key));
    const hint = typeof tag?.value === "string" ? tag.value : `${unionHint} ${node.kind}`;
    return { node, index, hint, tag };
  });
}

function possibleTags(schema: Schema, node: Leaf): Tag[] {
  const required = node.kind === "object" ? node.fields.filter(isRequired) : [];
  const parts: [TagKey, SchemaNode][] =
    node.kind === "tuple"
      ? [...node.items.entries()]
      : required.map(({ name, type }) => [name, type]);
  return parts.flatMap(([key, type]) => {
    const part = resolve(schema, type);
    // A switch would take -0 for 0.
    return part.kind === "literal" && part.value !== 0 ? { key, value: part.value } : [];
  });
}

/** The key with the most distinct values, if any has several. */
function mostTellingKey(tags: Tag[]): TagKey | undefined {
  const values = new Map<TagKey, Set<unknown>>();
  for (const { key, value } of tags) values.set(key, (values.get(key) ?? new Set()).add(value));
  const [best] = [...values].sort(([, a], [, b]) => b.size - a.size);
  return best && best[1].size > 1 ? best[0] : undefined;
}

/** False only if no value with this tag fits the variant. */
export function mayHaveTag(
  schema: Schema,
  { node, tag: own }: Variant,
  { key, value }: Tag,
): boolean {
  if (own) return own.key === key && own.value === value;
  if (node.kind === "any" || node.kind === (typeof key === "string" ? "map" : "array")) return true;
  const item = node.kind === "tuple" && typeof key === "number" ? node.items[key] : undefined;
  const type = node.kind === "object" ? node.fields.find(({ name }) => name === key)?.type : item;
  const leaves = type ? leavesOf(schema, type) : [];
  return leaves.some((leaf) => mayOverlap(leaf, { kind: "literal", value }));
}

/** The same for all variants that differ only in their tags. */
export function withoutTag(node: SchemaNode, { key }: Tag): SchemaNode {
  const blank: SchemaNode = { kind: "null" };
  if (node.kind === "tuple") return { ...node, items: node.items.with(key as number, blank) };
  const fields = (node as ObjectNode).fields.map((field) =>
    field.name === key ? { ...field, type: blank } : field,
  );
  return { kind: "object", fields };
}
