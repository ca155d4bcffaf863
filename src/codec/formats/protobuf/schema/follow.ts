// Gives a newly designed layout the names and numbers of the `.proto` that is deployed.
import type protobuf from "protobufjs";
import { formatPath, type PathStep } from "../../../schema/path.ts";
import type { Scalar } from "../../../schema/proto-hints.ts";
import { commonScalar, isBox, ownCase } from "./compatible.ts";
import { followFields, nullCase } from "./follow-fields.ts";
import type { Declaration, EnumType, MessageType, ProtoField, ProtoType, Slot } from "./model.ts";
import { wordsOf } from "./names.ts";
import { wellKnownNode } from "./nodes.ts";
import { defaultMember, notedMember, notesOn } from "./notes.ts";
import { declarationHints } from "./parse.ts";

type Old = protobuf.Type | protobuf.Enum;

/** `start` is the type in `design` that stands where `deployed` did: itself, or a batch's item. */
export function followDeployed(
  design: MessageType,
  start: ProtoType,
  deployed: protobuf.Type,
  warn: (text: string) => void,
): MessageType {
  /** Equal nodes share a designed type, which is copied once for each old type that it meets. */
  const copies = new Map<Declaration, Map<Old | undefined, Declaration>>();
  const enums = new Map<protobuf.Enum, EnumType>();
  const named = new Set<Old>();
  /** These wait until the end, so that they can share a type that an old field has named. */
  const newFields: ProtoField[] = [];
  const ownPackage = declarationHints(deployed).package;

  function copyOf<Type extends Declaration>(type: Type, old?: Old): Type {
    const copy = { ...type, remarks: old && notesOn(old).remarks };
    const hints = old && !named.has(old) ? declarationHints(old) : undefined;
    if (old && hints?.name && hints.package === ownPackage) {
      copy.name = hints.name;
      named.add(old);
    }
    copies.set(type, (copies.get(type) ?? new Map()).set(old, copy));
    return copy;
  }

  function followType(type: ProtoType, old: protobuf.Field, path: PathStep[]): ProtoType {
    const { resolvedType } = old;
    const wellKnown = resolvedType && wellKnownNode(resolvedType)?.proto?.wellKnown;
    if (type.kind === "constant") return type;
    if (wellKnown) return { kind: "wellKnown", name: wellKnown };
    if (type.kind === "scalar") {
      return { kind: "scalar", name: commonScalar(old.type as Scalar, type.name) as Scalar };
    }
    if (type.kind === "enum") return followEnum(type, resolvedType as protobuf.Enum);
    return followMessage(type as MessageType, resolvedType as protobuf.Type, path);
  }

  function followEnum(type: EnumType, old: protobuf.Enum): ProtoType {
    // Places that shared an enum go on sharing it, with the new members of each.
    const copy = enums.get(old) ?? { ...copyOf(type, old), values: [] };
    enums.set(old, copy);
    copies.set(type, new Map([[old, copy]]));
    return Object.assign(copy, followValues([...copy.values, ...type.values], old));
  }

  function followMessage(type: MessageType, old: protobuf.Type, path: PathStep[]): MessageType {
    const known = type.shape === "any" ? type : copies.get(type)?.get(old);
    if (known) return known as MessageType;
    const copy = copyOf(type, old);
    const warnAt = (at: PathStep[], text: string) => warn(`${formatPath(at)}: ${text}`);
    const own = type.shape === "box" && !isBox(old, type) ? ownCase(old, type) : undefined;
    if (own) {
      const { shape, slots } = own.field.type as MessageType;
      Object.assign(copy, { shape, slots: [...slots, alternativesTo(own, type.slots[0] as Slot)] });
    }
    return Object.assign(copy, followFields(copy, old, { path, warnAt, followType, newFields }));
  }

  function newType(type: ProtoType): ProtoType {
    if (type === start && type.kind === "message") return followMessage(type, deployed, []);
    if (type.kind !== "enum" && (type.kind !== "message" || type.shape === "any")) return type;
    const [shared] = copies.get(type)?.values() ?? [];
    if (shared) return shared;
    const copy = copyOf(type);
    if (copy.kind === "enum") return copy;
    copy.slots = copy.slots.map((slot) => ({
      ...slot,
      cases: slot.cases.map(({ node, field }) => ({ node, field: { ...field } })),
    }));
    newFields.push(...copy.slots.flatMap(({ cases }) => cases.map(({ field }) => field)));
    return copy;
  }

  const root = newType(design) as MessageType;
  // The list grows while it is read.
  for (const field of newFields) field.type = newType(field.type);
  return root;
}

/** Wrapping the old message in a oneof would change its bytes, so the oneof goes inside it. */
function alternativesTo(own: Slot["cases"][number], { cases, unset }: Slot): Slot {
  const others = [...cases.filter((other) => other !== own), ...(unset ? [nullCase("null")] : [])];
  return {
    optional: true,
    unset: { kind: "absent" },
    ownNode: own.node,
    cases: others.map(({ node, field }) => ({ node, field: { ...field, oneof: "kind" } })),
  };
}

/** Every old value stays, and new members follow the highest number. */
function followValues(wanted: EnumType["values"], old: protobuf.Enum): Partial<EnumType> {
  const unmatched = new Set(wanted.map(({ member }) => member));
  const spelling = (text: string) => wordsOf(text).join("_");
  const entries = Object.entries(old.values);
  for (const [name] of entries) unmatched.delete(notedMember(old, name) as string);

  let addedZero: string | undefined;
  const values: EnumType["values"] = [];
  const aliases: EnumType["aliases"] = [];
  for (const [name, number] of entries) {
    const guess = defaultMember(old.name, name);
    // Version 0.1 noted no member that differed from its name only in case.
    const match = () =>
      [name, guess].find((member) => unmatched.has(member)) ??
      [...unmatched].find((member) => spelling(member) === spelling(guess));
    const isAddedZero =
      number === 0 && !unmatched.has(name) && notedMember(old, name) === undefined;
    if (old.valuesById[number] !== name) aliases.push([name, number]);
    else if (isAddedZero) addedZero = name;
    else {
      const member = notedMember(old, name) ?? match() ?? guess;
      unmatched.delete(member);
      values.push({ member, number, name });
    }
  }
  let number = Math.max(...Object.values(old.values));
  for (const member of unmatched) {
    do number++;
    while (old.isReservedId(number));
    values.push({ member, number, name: "" });
  }
  return { values, aliases, addedZero, reserved: old.reserved };
}
