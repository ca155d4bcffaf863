import type { ProtoHints } from "./proto-hints.ts";

/** The type of a workload's messages, as plain data. Later releases may add kinds of node. */
export interface Schema {
  root: SchemaNode;
  /** The targets of `ref` nodes. */
  definitions: Record<string, SchemaNode>;
}

export type SchemaNode = (
  | { kind: "null" }
  | { kind: "bool" }
  | IntNode
  | { kind: "float32" }
  | Float64Node
  | { kind: "string" }
  | { kind: "bytes" }
  | LiteralNode
  | EnumNode
  | ArrayNode
  | TupleNode
  | ObjectNode
  | MapNode
  | UnionNode
  | RefNode
  | { kind: "any" }
) & { proto?: ProtoHints };

/** A number when it is a safe integer, and a BigInt otherwise. */
export interface IntNode {
  kind: "int";
  signed: boolean;
  bits: 8 | 16 | 32 | 64;
}

export interface Float64Node {
  kind: "float64";
  /** Most values are short decimals, such as prices. Every float64 still fits. */
  decimal?: boolean;
}

/** Exactly one value: the tag of a union's variant. */
export interface LiteralNode {
  kind: "literal";
  value: string | number | boolean;
}

export interface EnumNode {
  kind: "enum";
  members: string[];
  /** An open enum also carries any other string. */
  open: boolean;
}

export interface ArrayNode {
  kind: "array";
  items: SchemaNode;
}

export interface TupleNode {
  kind: "tuple";
  items: SchemaNode[];
}

/** Has these keys and no others. */
export interface ObjectNode {
  kind: "object";
  fields: Field[];
}

export interface Field {
  name: string;
  type: SchemaNode;
  /** The key may be absent, which is not the same as null. */
  optional: boolean;
  /** An absent key and the type's zero are one value, as in a proto3 field without presence. */
  zeroIsAbsent?: boolean;
  proto?: ProtoHints;
}

/** A plain object whose keys are data. */
export interface MapNode {
  kind: "map";
  values: SchemaNode;
}

/** A value belongs to the first variant that it fits. A nullable type is a union with `null`. */
export interface UnionNode {
  kind: "union";
  variants: SchemaNode[];
}

export interface RefNode {
  kind: "ref";
  name: string;
}

/** Follows references to the node that they stand for. */
export function resolve(schema: Schema, node: SchemaNode): Exclude<SchemaNode, RefNode> {
  if (node.kind !== "ref") return node;
  if (!Object.hasOwn(schema.definitions, node.name)) {
    throw new Error(`The schema refers to "${node.name}" but does not define it`);
  }
  return resolve(schema, schema.definitions[node.name] as SchemaNode);
}

export const isRequired = (field: Field) => !field.optional && !field.zeroIsAbsent;

export function childrenOf(node: SchemaNode): SchemaNode[] {
  switch (node.kind) {
    case "array":
      return [node.items];
    case "tuple":
      return node.items;
    case "object":
      return node.fields.map((field) => field.type);
    case "map":
      return [node.values];
    case "union":
      return node.variants;
    default:
      return [];
  }
}

/** Whether `node`, or anything that it can hold, passes the test. */
export function contains(
  schema: Schema,
  node: SchemaNode,
  test: (node: SchemaNode) => boolean,
  seen = new Set<SchemaNode>(),
): boolean {
  const target = resolve(schema, node);
  if (seen.has(target)) return false;
  seen.add(target);
  return test(target) || childrenOf(target).some((child) => contains(schema, child, test, seen));
}

export function intRange({ signed, bits }: IntNode): { min: bigint; max: bigint } {
  const span = 1n << BigInt(bits);
  return signed ? { min: -span / 2n, max: span / 2n - 1n } : { min: 0n, max: span - 1n };
}

export type Leaf = Exclude<SchemaNode, RefNode | UnionNode>;

/** What a node can be, in order, once references are followed and unions are opened. */
export function leavesOf(schema: Schema, node: SchemaNode, seen = new Set<SchemaNode>()): Leaf[] {
  const target = resolve(schema, node);
  if (seen.has(target)) return [];
  seen.add(target);
  if (target.kind !== "union") return [target];
  return target.variants.flatMap((variant) => leavesOf(schema, variant, seen));
}
