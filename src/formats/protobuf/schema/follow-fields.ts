// Fits the slots of one designed message to the fields of the deployed one.
import protobuf from "protobufjs";
import { zeroOf } from "../../../schema/leaves.ts";
import type { PathStep } from "../../../schema/path.ts";
import type { Scalar } from "../../../schema/proto-hints.ts";
import { canCarry, labelOf } from "./compatible.ts";
import { fieldNode } from "./from-notes.ts";
import {
  type ConstantType,
  isCollection,
  type MessageType,
  numberAfter,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "./model.ts";
import { FieldScope } from "./names.ts";
import { constantsOf, type FieldGroup, groupsOf, notesOn, oneofOf, placeOf } from "./notes.ts";

interface Context {
  path: PathStep[];
  warnAt(path: PathStep[], text: string): void;
  followType(type: ProtoType, old: protobuf.Field, path: PathStep[]): ProtoType;
  /** Collects the fields that have no old one, whose types are settled last. */
  newFields: ProtoField[];
}

type Case = Slot["cases"][number];

export function followFields(
  { shape, slots }: MessageType,
  old: protobuf.Type,
  { path, warnAt, followType, newFields }: Context,
): Pick<MessageType, "slots" | "reserved"> {
  const groups = groupsByKey(old, shape);
  const constants = constantsOf(old);
  const unused = new Set(old.fieldsArray);
  const names = new FieldScope();
  for (const field of old.fieldsArray) names.reserve(field.name, keptField(field));
  for (const oneof of new Set(old.fieldsArray.flatMap((field) => oneofOf(field) ?? []))) {
    names.reserve(oneof.name);
  }
  let lastNumber = Math.max(0, ...old.fieldsArray.map(({ id }) => id));

  function newField(designed: ProtoField): ProtoField {
    do lastNumber = numberAfter(lastNumber);
    while (old.isReservedId(lastNumber));
    const { name, type } = designed;
    const isTaken = names.has(name) || old.isReservedName(name);
    const words = isTaken ? `${name} ${type.kind === "scalar" ? type.name : "new"}` : name;
    const field = { ...designed, name: names.take(words, designed), number: lastNumber };
    newFields.push(field);
    return field;
  }

  function followSlot(designed: Slot): Slot {
    const at = designed.key === undefined ? path : [...path, designed.key];
    const warn = (text: string) => warnAt(at, text);
    const group = groups.get(designed.key);
    const olds = group?.parts.flat().filter((field) => unused.has(field)) ?? [];
    const notes = group && olds.length > 0 ? notesOn(group.head) : undefined;
    const slot = withoutBox(designed, olds.at(-1));
    if (slot !== designed && !notes?.has("optional")) {
      warn("protobuf cannot tell an empty list or map from none, so none arrives as empty.");
    }

    let gainsField = false;
    const cases = slot.cases.map(({ node, field }): Case => {
      const match = olds.find((candidate) => unused.has(candidate) && canCarry(candidate, field));
      gainsField ||= !match;
      if (!match) return { node, field: newField(field) };
      unused.delete(match);
      const label = match.required ? "required" : field.label;
      return {
        node,
        field: { ...keptField(match), label, type: followType(field.type, match, at) },
      };
    });
    // An old field that is too narrow goes on holding the values that fit it.
    const narrow = olds
      .filter((field) => unused.has(field) && cases.length > 0)
      .flatMap(narrowCase);
    for (const { field } of narrow) unused.delete(old.fieldsById[field.number] as protobuf.Field);

    const wasConstant = olds.length === 0 && constants.has(slot.key);
    if (gainsField && slot.ownNode && olds.length === 0) {
      warn("older protobuf peers read the new kinds as the old one, with every field zero.");
    } else if (gainsField && wasConstant && constants.get(slot.key) !== null) {
      warn("older protobuf peers always read the one value that it used to have.");
    } else if (gainsField && narrow.length > 0) {
      warn("values that need the wider type go in a new field, which older protobuf peers miss.");
    }
    const zero = olds[0] && omittedZero(olds[0]);
    if (zero !== undefined && slot.unset) {
      warn("older protobuf peers leave out a zero, which now reads as no value.");
    }

    const designedOneof = slot.cases[0]?.field.oneof;
    const oneof =
      olds.map(oneofOf).find(Boolean)?.name ??
      (designedOneof &&
        names.take(names.has(designedOneof) ? `${designedOneof} kind` : designedOneof));
    // What old peers mean by sending nothing.
    const meant = wasConstant
      ? constants.get(slot.key)
      : (notes?.value("unset") ?? (oneof && zero));
    const unset =
      slot.unset ?? (meant === undefined ? undefined : { kind: "constant", value: meant });
    for (const { field } of [...narrow, ...cases]) {
      if (isCollection(field) || field.label === "required") continue;
      field.oneof = oneof;
      const isOpenEnum = field.type.kind === "enum" && field.label === "implicit" && !oneof;
      if ((oneof || unset) && !isOpenEnum) field.label = "optional";
    }
    return { ...slot, unset, cases: [...narrow, ...cases] };
  }

  const followed = slots.map(followSlot);
  for (const { name } of unused) {
    warnAt(path, `the protobuf field ${name} is no longer used, and its number is reserved.`);
  }
  const retired = [...unused].map(({ id }) => [id, id]);
  return { slots: followed, reserved: [...(old.reserved ?? []), ...retired] };
}

function groupsByKey(
  type: protobuf.Type,
  shape: MessageType["shape"],
): Map<Slot["key"], FieldGroup> {
  const groups = groupsOf(type);
  if (shape === "box") return new Map(groups.slice(0, 1).map((group) => [undefined, group]));
  // In a file that a person wrote, each field of a oneof has a key of its own.
  const members = type.fieldsArray.filter(oneofOf).map((head) => ({ head, parts: [[head]] }));
  const byName = [...members, ...groups].flatMap((group) => {
    const { name, options } = group.head;
    if (notesOn(group.head).has("key") || notesOn(group.head).has("alternatives")) return [];
    const keys = shape === "tuple" ? [placeOf(group)] : [protobuf.util.jsonName(name), name];
    return [...keys, options?.json_name ?? keys[0]].map((key) => [key, group] as const);
  });
  const byNote = groups.flatMap((group): [Slot["key"], FieldGroup][] => {
    const notes = notesOn(group.head);
    if (notes.has("alternatives")) return [[undefined, group]];
    return notes.has("key") ? [[notes.value("key") as string, group]] : [];
  });
  return new Map<Slot["key"], FieldGroup>([...byName, ...byNote]);
}

/** An old field as it is. Its type is right only for a scalar; for others, only the kind is. */
function keptField(old: protobuf.Field): ProtoField {
  const kind = old.resolvedType instanceof protobuf.Enum ? "enum" : "message";
  const type = old.resolvedType ? { kind } : { kind: "scalar", name: old.type };
  return {
    name: old.name,
    number: old.id,
    label: labelOf(old),
    type: type as ProtoType,
    keyType: (old as { keyType?: Scalar }).keyType,
    jsonName: old.options?.json_name,
    packed: old.options?.packed,
    delimited: old.delimited || undefined,
    remarks: notesOn(old).remarks,
  };
}

/** A list that has become optional is designed in a box, which old peers could not read. */
function withoutBox(slot: Slot, old: protobuf.Field | undefined): Slot {
  const type = slot.cases.length === 1 ? slot.cases[0]?.field.type : undefined;
  const inner =
    slot.unset && type?.kind === "message" && type.shape === "box" ? type.slots[0] : undefined;
  const label = inner?.cases[0]?.field.label;
  if (!inner || !old || label !== labelOf(old) || !isCollection({ label })) return slot;
  const name = old.name;
  const cases = inner.cases.map(({ node, field }) => ({ node, field: { ...field, name } }));
  return { key: slot.key, optional: true, cases };
}

function narrowCase(old: protobuf.Field): Case[] {
  const constant = notesOn(old).value("set");
  // An unnoted flag from version 0.1 may stand for any constant.
  if (old.resolvedType || (old.type === "bool" && constant === undefined && !old.repeated))
    return [];
  const node = fieldNode(old, () => ({ kind: "any" }));
  const type =
    constant === undefined ? {} : { type: { kind: "constant", value: constant } as const };
  return [{ node, field: { ...keptField(old), ...type } }];
}

/** The value that a sender leaves out, for a scalar field that has no presence. */
function omittedZero(old: protobuf.Field): ConstantType["value"] | undefined {
  if (old.resolvedType || labelOf(old) !== "implicit" || old.type === "bytes") return undefined;
  return zeroOf(fieldNode(old, () => ({ kind: "any" }))) as ConstantType["value"];
}
