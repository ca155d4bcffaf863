// Fits the slots of one designed message to the fields of the deployed one.
import protobuf from "protobufjs";
import { zeroOf } from "../../../schema/leaves.ts";
import type { PathStep } from "../../../schema/path.ts";
import type { Scalar } from "../../../schema/proto-hints.ts";
import { canCarry, labelOf } from "./compatible.ts";
import { fieldNode } from "./from-notes.ts";
import {
  type ConstantType,
  fieldsOf,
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

const WARNINGS = {
  wider: "values that need the wider type go in a new field, which older protobuf peers miss.",
  newKinds: "older protobuf peers read the new kinds as the old one, with every field zero.",
  absentList:
    "protobuf cannot tell an empty list or map from an absent one, which arrives as empty.",
  constant: "older protobuf peers always read the one value that it used to have.",
  unset:
    "older protobuf peers leave out a zero, a null or a constant, which now reads as no value.",
  emptyBytes:
    "older protobuf peers leave out empty bytes, which now read as absent or, in a union, make the message unknown.",
};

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

  /** Gives each case the first old field that can carry it. */
  function followCases(slot: Slot, olds: protobuf.Field[], at: PathStep[]): Case[] {
    const cases = slot.cases.map(({ node, field }): Case => {
      const match = olds.find((candidate) => unused.has(candidate) && canCarry(candidate, field));
      if (!match) return { node, field: newField(field) };
      unused.delete(match);
      const label = match.required ? "required" : field.label;
      const type = followType(field.type, match, at);
      return { node, field: { ...keptField(match), label, type } };
    });
    // An old field that is too narrow goes on holding the values that fit it.
    const narrow = olds.filter(
      (field) => cases.length > 0 && canStay(field) && unused.delete(field),
    );
    if (narrow.length > 0 && cases.some(({ field }) => !old.fieldsById[field.number])) {
      warnAt(at, WARNINGS.wider);
    }
    return [...narrow.map(narrowCase), ...cases];
  }

  function oneofFor({ cases }: Slot, olds: protobuf.Field[]): string | undefined {
    const kept = olds.map(oneofOf).find(Boolean)?.name;
    const wanted = cases[0]?.field.oneof;
    return kept ?? (wanted && names.take(names.has(wanted) ? `${wanted} kind` : wanted));
  }

  function followSlot(designed: Slot): Slot {
    const { key } = designed;
    const at = key === undefined ? path : [...path, key];
    const group = groups.get(key);
    const olds = group?.parts.flat().filter((field) => unused.has(field)) ?? [];
    const notes = group && olds.length > 0 ? notesOn(group.head) : undefined;
    const slot = withOldPresence(designed, olds);
    const cases = followCases(slot, olds, at);
    const oneof = oneofFor(slot, olds);

    // What old peers mean by sending nothing.
    const noted = notes ? notes.value("unset") : constants.get(key);
    const meant = noted === undefined ? olds.map(omittedZero).at(-1) : noted;
    const oldUnset =
      meant === undefined ? undefined : ({ kind: "constant", value: meant } as const);
    const unset = slot.unset ?? (oneof || noted !== undefined ? oldUnset : undefined);
    for (const { field } of cases) {
      if (isCollection(field) || field.label === "required") continue;
      field.oneof = oneof;
      // An enum needs no presence, since its zero is no member.
      if (oneof || (unset && field.type.kind !== "enum")) field.label = "optional";
    }

    if (slot.ownNode && !notes) warnAt(at, WARNINGS.newKinds);
    if (slot.optional && !slot.unset && !notes?.has("optional")) warnAt(at, WARNINGS.absentList);
    if (!notes && noted !== undefined && noted !== null && cases.length > 0)
      warnAt(at, WARNINGS.constant);
    if (oldUnset && unset && (unset.kind === "absent" || !Object.is(unset.value, meant))) {
      warnAt(at, WARNINGS.unset);
    }
    // No constant can stand for empty bytes, so `unset` cannot keep their meaning.
    const bareBytes = olds.find((field) => field.type === "bytes" && omitsZero(field));
    if (cases.some(({ field }) => field.number === bareBytes?.id && field.label === "optional")) {
      warnAt(at, WARNINGS.emptyBytes);
    }
    return { ...slot, unset, cases };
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

/**
 * Old peers mean zero or empty by sending nothing, and cannot read a list in a box. So a field with
 * no presence stays as it is: null gets a flag of its own, and an absent list is sent as empty.
 */
function withOldPresence(slot: Slot, olds: protobuf.Field[]): Slot {
  const old = olds.at(-1);
  if (!old || slot.ownNode) return slot;
  const values = slot.cases.filter(({ node }) => node.kind !== "null");
  const unsetIsNull = slot.unset?.kind === "constant" && slot.unset.value === null;
  const label = labelOf(old);
  const isLoneScalar = unsetIsNull && values.length === 1 && omitsZero(old);
  const bareField = ({ field }: Case): ProtoField | undefined => {
    if (field.type.kind === "scalar") return isLoneScalar ? field : undefined;
    const isBoxed =
      field.type.kind === "message" && field.type.shape === "box" && !isCollection(field);
    const [inner] = isBoxed ? fieldsOf(field.type as MessageType) : [];
    return inner?.label === label && isCollection(inner) ? inner : undefined;
  };
  const kept = values.find(bareField);
  const others = values.filter((value) => value !== kept);
  const flag = nullCase(`${old.name}_null`, others[0]?.field.oneof);
  if (!kept && !(unsetIsNull && olds.some((field) => canCarry(field, flag.field)))) return slot;

  const flags = unsetIsNull || values.length < slot.cases.length ? [flag] : [];
  // It goes last, since a reader falls back on the last field when no other is set.
  const last = kept
    ? [{ ...kept, field: { ...(bareField(kept) as ProtoField), name: old.name, label } }]
    : [];
  return { key: slot.key, optional: slot.optional, cases: [...flags, ...others, ...last] };
}

export function nullCase(name: string, oneof?: string): Case {
  const type = { kind: "constant", value: null } as const;
  return { node: { kind: "null" }, field: { name, number: 0, label: "optional", type, oneof } };
}

/** Whether an old field's values are plain from its type. In version 0.1 a bool may be any constant. */
function canStay(old: protobuf.Field): boolean {
  return !old.resolvedType && (old.type !== "bool" || notesOn(old).has("set"));
}

function narrowCase(old: protobuf.Field): Case {
  const value = notesOn(old).value("set");
  const field = keptField(old);
  if (value !== undefined) field.type = { kind: "constant", value };
  return { node: fieldNode(old), field };
}

/** Whether a field is a scalar with no presence. */
function omitsZero(old: protobuf.Field): boolean {
  return !old.resolvedType && labelOf(old) === "implicit";
}

/** The value that a sender leaves out, where a constant can hold it. */
function omittedZero(old: protobuf.Field): ConstantType["value"] | undefined {
  if (!omitsZero(old) || old.type === "bytes") return undefined;
  return zeroOf(fieldNode(old)) as ConstantType["value"];
}
