import { valueTypeOf } from "./leaves.ts";
import { type Leaf, leavesOf, type ObjectNode, type Schema, type SchemaNode } from "./tree.ts";

export type JsonSchema = Record<string, unknown>;

/** In the order in which fast-json-stringify must try them: it takes an array for a string. */
const JSON_TYPES = ["array", "object", "string", "integer", "number", "boolean"];

function jsonTypeOf(leaf: Leaf): string {
  if (leaf.kind === "int") return "integer";
  return leaf.kind === "bytes" ? "string" : valueTypeOf(leaf);
}

/** A serializer that reads `value[key]` would find these on every object. */
function hasInheritedKey(leaf: Leaf): boolean {
  return leaf.kind === "object" && leaf.fields.some(({ name }) => name in Object.prototype);
}

/**
 * A draft-07 schema that guides a serializer; it admits every value of the tree, and may admit
 * more. A union's variants are merged, because `anyOf` would run a validator on every message.
 * What cannot be merged is `{}`, which leaves that part to `JSON.stringify`.
 * `annotate` gives further keywords for the leaves that were merged into one type.
 */
export function toJsonSchema(
  schema: Schema,
  annotate = (_: Leaf[]): JsonSchema => ({}),
): JsonSchema {
  const definitions: Record<string, JsonSchema> = {};
  const ids = new Map<string, string>();
  const open = new Set<Leaf>();

  function reference(name: string): JsonSchema {
    let id = ids.get(name);
    if (id === undefined) {
      id = `type${ids.size + 1}`;
      ids.set(name, id);
      definitions[id] = merge(leavesOf(schema, { kind: "ref", name }));
    }
    return { $ref: `#/definitions/${id}` };
  }

  function describe(variants: SchemaNode[]): JsonSchema {
    const leaves = leavesOf(schema, { kind: "union", variants });
    const [first] = variants;
    if (leaves.length === 1 && first?.kind === "ref") return reference(first.name);
    return leaves.some((leaf) => open.has(leaf)) ? {} : merge(leaves);
  }

  function merge(leaves: Leaf[]): JsonSchema {
    const present = new Set(leaves.map(jsonTypeOf));
    if (present.has("any") || leaves.some(hasInheritedKey)) return {};
    if (present.has("number")) present.delete("integer");
    const types = JSON_TYPES.filter((type) => present.has(type));
    const entered = leaves.filter((leaf) => !open.has(leaf));
    for (const leaf of entered) open.add(leaf);
    const keywords = { ...arrayKeywords(leaves), ...objectKeywords(leaves) };
    for (const leaf of entered) open.delete(leaf);
    if (present.has("null")) types.unshift("null");
    return types.length === 0
      ? {}
      : { type: types.length > 1 ? types : types[0], ...keywords, ...annotate(leaves) };
  }

  function arrayKeywords(leaves: Leaf[]): JsonSchema {
    const tuples = leaves.filter((leaf) => leaf.kind === "tuple").map(({ items }) => items);
    const items = leaves.filter((leaf) => leaf.kind === "array").map(({ items }) => items);
    if (items.length > 0) return { items: describe([...items, ...tuples.flat()]) };
    const length = Math.max(0, ...tuples.map((tuple) => tuple.length));
    const at = (index: number) => {
      const item = describe(tuples.flatMap((tuple) => tuple[index] ?? []));
      // In a tuple the serializer knows an object by its `constructor`, which a map may have.
      return "additionalProperties" in item ? {} : item;
    };
    return length > 0 ? { items: Array.from({ length }, (_, index) => at(index)) } : {};
  }

  function objectKeywords(leaves: Leaf[]): JsonSchema {
    const objects = leaves.filter((leaf): leaf is ObjectNode => leaf.kind === "object");
    const fields = objects.flatMap((object) => object.fields);
    const values = leaves.filter((leaf) => leaf.kind === "map").map(({ values }) => values);
    if (values.length > 0) {
      return { additionalProperties: describe([...values, ...fields.map(({ type }) => type)]) };
    }
    if (objects.length === 0) return {};
    const byName = new Map<string, typeof fields>();
    for (const field of fields) byName.set(field.name, [...(byName.get(field.name) ?? []), field]);
    const properties: Record<string, JsonSchema> = {};
    const required: string[] = [];
    for (const [name, uses] of byName) {
      properties[name] = describe(uses.map(({ type }) => type));
      const sure = uses.filter(({ optional }) => !optional);
      if (sure.length === objects.length) required.push(name);
    }
    return { properties, required };
  }

  const root = merge(leavesOf(schema, schema.root));
  return ids.size > 0 ? { ...root, definitions } : root;
}
