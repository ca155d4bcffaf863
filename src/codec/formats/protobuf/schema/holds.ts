// Which values a deployed field can carry.
import { signatureOf } from "../../../schema/fingerprint.ts";
import { valueTypeOf } from "../../../schema/leaves.ts";
import { findMisfit } from "../../../schema/misfit.ts";
import {
  childrenOf,
  intRange,
  type Leaf,
  type Schema,
  type SchemaNode,
} from "../../../schema/tree.ts";
import { fieldsOf, type MessageType, type ProtoField } from "./model.ts";
import { nodeOf } from "./nodes.ts";

/** Whether every value of `inner` is exactly a value of `outer`, which is no declared type. */
export function holds(outer: SchemaNode, inner: Leaf): boolean {
  if (inner.kind === "literal") {
    return outer.kind !== "float32" && !findMisfit({ root: outer, definitions: {} }, inner.value);
  }
  if (inner.kind === "enum") return outer.kind === "string";
  if (outer.kind === "float64") {
    return inner.kind === "int" ? inner.bits < 64 : inner.kind.startsWith("float");
  }
  if (outer.kind !== "int" || inner.kind !== "int")
    return signatureOf(outer) === signatureOf(inner);
  const [ours, theirs] = [intRange(outer), intRange(inner)];
  return ours.min <= theirs.min && ours.max >= theirs.max;
}

/** Whether the field is for values such as these, though it may be too narrow for them. */
export function isMeantFor(schema: Schema, { type, label }: ProtoField, leaf: Leaf): boolean {
  if (label === "map") return leaf.kind === "map";
  if (label === "repeated") return valueTypeOf(leaf) === "array" && childrenOf(leaf).length > 0;
  if (type.kind === "message") return isSameKind(schema, type, leaf);
  if (type.kind === "constant") return holds(nodeOf(type), leaf);
  if (type.kind === "enum") return leaf.kind !== "string" && valueTypeOf(leaf) === "string";
  return valueTypeOf(nodeOf(type) as Leaf) === valueTypeOf(leaf);
}

/** Whether the leaf has the message's shape and takes its tags. */
export function isSameKind(schema: Schema, message: MessageType, leaf: Leaf): boolean {
  const { shape, slots } = message;
  if (shape === "box") return fieldsOf(message).some((field) => isMeantFor(schema, field, leaf));
  if (shape !== leaf.kind) return false;
  if (leaf.kind === "tuple" && leaf.items.length !== slots.length) return false;
  return slots.every(({ key, cases, unset }) => {
    if (cases.length > 0 || unset?.kind !== "constant" || unset.value === null) return true;
    const root =
      leaf.kind === "object"
        ? leaf.fields.find(({ name }) => name === key)?.type
        : childrenOf(leaf)[key as number];
    return root !== undefined && !findMisfit({ ...schema, root }, unset.value);
  });
}
