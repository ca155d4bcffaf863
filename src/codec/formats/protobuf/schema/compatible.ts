// Which deployed field can go on carrying a field of a wider schema.
import protobuf from "protobufjs";
import { INTEGER_SCALARS, isInteger, type Scalar } from "../../../schema/proto-hints.ts";
import { isCollection, type MessageType, type ProtoField, type Slot } from "./model.ts";
import { scalarOf, wellKnownNode } from "./nodes.ts";
import { constantsOf, groupsOf, notesOn, oneofOf } from "./notes.ts";

/** A varint of 32 bits is also one of 64. */
const WIDENED: Partial<Record<Scalar, Scalar>> = {
  int32: "int64",
  uint32: "uint64",
  sint32: "sint64",
};

/** The scalar that holds both, and that old peers can still read; undefined if there is none. */
export function commonScalar(old: Scalar, wanted: Scalar): Scalar | undefined {
  return [old, WIDENED[old]].find((scalar) => scalar && holds(scalar, wanted));
}

function holds(outer: Scalar, inner: Scalar): boolean {
  if (outer === inner || (outer === "double" && inner === "float")) return true;
  if (!isInteger(outer) || !isInteger(inner)) return false;
  const [a, b] = [INTEGER_SCALARS[outer], INTEGER_SCALARS[inner]];
  return a.signed === b.signed ? a.bits >= b.bits : a.signed && a.bits > b.bits;
}

export function labelOf(field: protobuf.Field): ProtoField["label"] {
  if (field.map || field.repeated) return field.map ? "map" : "repeated";
  if (field.required) return "required";
  return field.hasPresence ? "optional" : "implicit";
}

export function canCarry(old: protobuf.Field, field: ProtoField): boolean {
  const label = labelOf(old);
  if ((isCollection(field) || isCollection({ label })) && field.label !== label) return false;
  const { type } = field;
  const { resolvedType } = old;
  const wellKnown = resolvedType && wellKnownNode(resolvedType);
  const constant = wellKnown?.kind === "null" ? null : notesOn(old).value("set");
  if (type.kind === "constant") {
    // Version 0.1 did not note which value a flag stands for.
    return constant === undefined
      ? old.type === "bool" && type.value !== null
      : Object.is(constant, type.value);
  }
  if (constant !== undefined) return false;
  if (type.kind === "scalar") {
    const scalar = wellKnown ? scalarOf(wellKnown) : !resolvedType && (old.type as Scalar);
    const common = scalar && commonScalar(scalar, type.name);
    return wellKnown ? Boolean(scalar) && common === scalar : Boolean(common);
  }
  if (type.kind === "wellKnown") return type.name === wellKnown?.proto?.wellKnown;
  if (wellKnown) return type.kind === "message" && !scalarOf(wellKnown);
  if (type.kind === "enum") return resolvedType instanceof protobuf.Enum;
  if (type.kind !== "message" || !(resolvedType instanceof protobuf.Type)) return false;
  // Widening adds no tag, so among variants one that has a tag is not one that had none.
  const gainsTag =
    type.slots.some(({ cases }) => cases.length === 0) && constantsOf(resolvedType).size === 0;
  return !(gainsTag && oneofOf(old)) && isSameKind(resolvedType, type);
}

function isSameKind(old: protobuf.Type, type: MessageType): boolean {
  const wasAny = notesOn(old).has("any") || old.name === "JsonValue";
  if (type.shape === "any") return wasAny;
  if (type.shape === "box") return isBox(old, type) || ownCase(old, type) !== undefined;
  const tags = constantsOf(old);
  const isOtherTag = ({ key, cases, unset }: Slot) =>
    cases.length === 0 &&
    unset?.kind === "constant" &&
    tags.has(key) &&
    !Object.is(tags.get(key), unset.value);
  return !notesOn(old).has("box") && !notesOn(old).has("any") && !type.slots.some(isOtherTag);
}

/** Version 0.1 did not note a box, but gave its one field one of these names. */
const BOX_FIELDS = ["kind", "value", "items", "entries"];

export function isBox(old: protobuf.Type, box: MessageType): boolean {
  if (notesOn(old).has("box") || notesOn(old).has("constantValue")) return true;
  const [only, second] = groupsOf(old);
  if (!only || second || constantsOf(old).size > 0 || !BOX_FIELDS.includes(only.head.name))
    return false;
  if (notesOn(only.head).has("alternatives")) return false;
  const own = ownCase(old, box)?.field.type as MessageType | undefined;
  const isMessageField = only.parts
    .flat()
    .some(({ resolvedType }) => resolvedType instanceof protobuf.Type);
  const hasThatKey = own?.slots.some(({ key }) => key === only.head.name) ?? false;
  return !hasThatKey || (isMessageField && only.head instanceof protobuf.OneOf);
}

/** Where an object or a tuple has become one variant of a union: that variant. */
export function ownCase(old: protobuf.Type, box: MessageType): Slot["cases"][number] | undefined {
  return box.slots[0]?.cases.find(({ field }) => {
    const { type } = field;
    const isRecord = type.kind === "message" && (type.shape === "object" || type.shape === "tuple");
    return isRecord && !isCollection(field) && isSameKind(old, type);
  });
}
