import { literalSource } from "../../codegen/source-text.ts";
import { signatureOf } from "../../schema/fingerprint.ts";
import { isContainer, zeroOf } from "../../schema/leaves.ts";
import {
  childrenOf,
  contains,
  type Field,
  type Leaf,
  leavesOf,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../schema/tree.ts";

/** Part of `protocol`. Raise it with any change to the bytes that a schema and a value give. */
export const LAYOUT_VERSION = 1;

/** Wider objects tend to be sparse, so there a bit stands in for a zero that equals absence. */
const MAX_DENSE_FIELDS = 16;

export interface FieldLayout extends Field {
  /** The source of the value that an absent key stands for, where the two are one. */
  zero?: string;
  /** The flag that says that the value follows. */
  presenceBit?: number;
  /** The flag that is the value, for a boolean. */
  valueBit?: number;
}

export interface ObjectLayout {
  fields: FieldLayout[];
  flagBytes: number;
}

export function layOutObject(schema: Schema, object: ObjectNode): ObjectLayout {
  const isWide = object.fields.length > MAX_DENSE_FIELDS;
  let bits = 0;
  const fields = object.fields.map((field): FieldLayout => {
    const type = resolve(schema, field.type);
    const zero = field.zeroIsAbsent ? zeroSource(type) : undefined;
    const optional = field.optional || field.zeroIsAbsent === true;
    const isBool = type.kind === "bool";
    const isWorthABit = isWide && !isBool && typeof zeroOf(type) !== "object";
    const hasPresence = zero === undefined ? optional : isWorthABit;
    const presenceBit = hasPresence ? bits++ : undefined;
    return { ...field, optional, zero, presenceBit, valueBit: isBool ? bits++ : undefined };
  });
  return { fields, flagBytes: Math.ceil(bits / 8) };
}

export const mayBeAbsent = ({ presenceBit, zero }: FieldLayout) =>
  presenceBit !== undefined && !zero;

function zeroSource(node: SchemaNode): string | undefined {
  const zero = zeroOf(node);
  if (zero instanceof Uint8Array) return "new Uint8Array(0)";
  return typeof zero === "string" ? literalSource(zero) : JSON.stringify(zero);
}

/** The variants as the wire numbers them: nested unions opened, and repeats left out. */
export function variantsOf(schema: Schema, union: SchemaNode): Leaf[] {
  return [...new Map(leavesOf(schema, union).map((leaf) => [signatureOf(leaf), leaf])).values()];
}

/** Whether a value of this type is known from the schema alone, and so is not written. */
export function takesNoBytes(schema: Schema, node: SchemaNode, open: SchemaNode[] = []): boolean {
  const target = resolve(schema, node);
  if (target.kind === "null" || target.kind === "literal") return true;
  if (open.includes(target) || (target.kind !== "tuple" && target.kind !== "object")) return false;
  if (target.kind === "object" && layOutObject(schema, target).flagBytes > 0) return false;
  return childrenOf(target).every((child) => takesNoBytes(schema, child, [...open, target]));
}

/**
 * How many values the reader of an object or a tuple makes with no byte to show for them: its nulls
 * and literals, and the container itself unless it has a byte of its own. A tag has its variant's.
 */
export function countFreeValues(schema: Schema, node: SchemaNode, hasTag: boolean): number {
  if (node.kind !== "object" && node.kind !== "tuple") return 0;
  const kinds = childrenOf(node).map((child) => resolve(schema, child).kind);
  const constants = kinds.filter((kind) => kind === "null" || kind === "literal").length;
  const nested = kinds.filter((kind) => kind === "object" || kind === "tuple").length;
  if (hasTag) return constants - 1;
  return constants + Number(constants + nested === kinds.length);
}

function holdsText(schema: Schema, node: SchemaNode): boolean {
  return contains(schema, node, (inner) => {
    return inner.kind === "enum" ? inner.open : ["string", "map", "any"].includes(inner.kind);
  });
}

/**
 * How a reader finds the text block. In a `flat` message, an object whose strings are all its own
 * fields and always there, it starts where the other fields end. Otherwise a `trailer` says where.
 */
export type TextLayout = "none" | "flat" | "trailer";

export function textLayoutOf(schema: Schema): TextLayout {
  const root = resolve(schema, schema.root);
  if (!holdsText(schema, root)) return "none";
  if (root.kind !== "object") return "trailer";
  const isFlat = layOutObject(schema, root).fields.every(
    (field) =>
      field.presenceBit === undefined &&
      (isString(schema, field) || !holdsText(schema, field.type)),
  );
  return isFlat ? "flat" : "trailer";
}

export const isString = (schema: Schema, field: Field) =>
  resolve(schema, field.type).kind === "string";

/** How many containers deep a value can go, not counting those inside an `any`. */
export function maxDepthOf(
  schema: Schema,
  node: SchemaNode,
  depths = new Map<SchemaNode, number>(),
): number {
  const target = resolve(schema, node);
  if (!depths.has(target)) {
    // Set first, so that a recursive type gets an infinite depth.
    depths.set(target, Infinity);
    const inner = childrenOf(target).reduce(
      (max, child) => Math.max(max, maxDepthOf(schema, child, depths)),
      0,
    );
    depths.set(target, inner + Number(isContainer(target)));
  }
  return depths.get(target) as number;
}
