// Reads a designed `.proto` back: into its layout, and into the tree of the messages' own JSON.
import protobuf from "protobufjs";
import type { Scalar } from "../../../schema/proto-hints.ts";
import type { Field, Schema, SchemaNode } from "../../../schema/tree.ts";
import {
  type ConstantType,
  type Declaration,
  type EnumType,
  isCollection,
  type Layout,
  type MessageType,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "./model.ts";
import { constantNode, scalarNode, wellKnownNode } from "./nodes.ts";
import { constantsOf, defaultKey, defaultMember, notedMember, notesOn } from "./notes.ts";
import { declarationHints, fieldHints } from "./parse.ts";

type Head = protobuf.Field | protobuf.OneOf;

export function readDesigned(
  message: protobuf.Type,
  keepCase: boolean,
): { schema: Schema; root: Layout["root"] } {
  const definitions: Schema["definitions"] = {};
  const known = new Map<protobuf.Type | protobuf.Enum, { type: Declaration; node: SchemaNode }>();
  const recursive = new Set<protobuf.ReflectionObject>();

  function readType(declared: protobuf.Type | protobuf.Enum): {
    type: ProtoType;
    node: SchemaNode;
  } {
    const node = wellKnownNode(declared);
    if (node?.kind === "null") return { type: { kind: "constant", value: null }, node };
    if (node?.proto?.wellKnown)
      return { type: { kind: "wellKnown", name: node.proto.wellKnown }, node };
    const found = known.get(declared);
    // While a message is being read, it is known only by a reference.
    if (found?.node.kind === "ref") recursive.add(declared);
    if (found) return found;

    const { name = "", package: scope } = declarationHints(declared);
    const named = {
      name: scope === declarationHints(message).package ? name : "",
      wanted: declared.name,
      remarks: notesOn(declared).remarks,
      reserved: declared.reserved,
    };
    if (declared instanceof protobuf.Enum) {
      const type: EnumType = { kind: "enum", ...named, ...readValues(declared) };
      const members = type.values.map(({ member }) => member);
      known.set(declared, { type, node: { kind: "enum", members, open: false } });
      return readType(declared);
    }
    const shape = (["any", "box", "tuple"] as const).find(notesOn(declared).has) ?? "object";
    const type: MessageType = { kind: "message", ...named, shape, slots: [] };
    const ref = { kind: "ref", name: declared.fullName.slice(1) } as const;
    const read = { type, node: (shape === "any" ? { kind: "any" } : ref) as SchemaNode };
    known.set(declared, read);
    type.slots = readSlots(declared, shape);
    if (recursive.has(declared)) definitions[ref.name] = messageNode(type);
    else read.node = messageNode(type);
    return read;
  }

  function readCase(declared: protobuf.Field): Slot["cases"][number] {
    const { name = "", number = 0, oneof, jsonName, packed, delimited } = fieldHints(declared);
    const { remarks, value } = notesOn(declared);
    const [constant, scalar] = [value("set"), declared.type as Scalar];
    let { type, node } = declared.resolvedType
      ? readType(declared.resolvedType)
      : { type: { kind: "scalar", name: scalar } as ProtoType, node: scalarNode(scalar) };
    if (constant !== undefined)
      [type, node] = [{ kind: "constant", value: constant }, constantNode(constant)];
    const { keyType } = declared as { keyType?: Scalar };
    if (declared.repeated) node = { kind: "array", items: node };
    if (keyType) node = { kind: "map", values: node };
    const label = labelOf(declared);
    return {
      node,
      field: { name, number, type, label, keyType, oneof, jsonName, packed, delimited, remarks },
    };
  }

  function readSlots(declared: protobuf.Type, shape: MessageType["shape"]): Slot[] {
    const slots = [...constantsOf(declared)].map(([key, value]): Slot => {
      return { key, cases: [], optional: false, unset: { kind: "constant", value } };
    });
    let others: Slot | undefined;
    for (const [head, fields] of groupsOf(declared)) {
      // The parser gives a group's comment to its type.
      const { resolvedType } = head as { resolvedType?: protobuf.Type & { group?: boolean } };
      const notes = notesOn(resolvedType?.group ? resolvedType : head);
      const cases = fields.map(readCase);
      const [last, value] = [fields.at(-1) as protobuf.Field, notes.value("unset")];
      const optional =
        notes.has("optional") || (last.options?.proto3_optional === true && value === undefined);
      const slot: Slot = { cases, optional };
      if (value !== undefined) slot.unset = { kind: "constant", value };
      else if (optional && labelOf(last) === "optional") slot.unset = { kind: "absent" };

      if (notes.has("alternatives")) {
        others = { cases, optional: true, unset: { kind: "absent" } };
        continue;
      }
      if (shape === "tuple") {
        const place = Number(notes.value("item") ?? /^item(\d+)$/.exec(head.name)?.[1]) - 1;
        slot.key = place >= 0 ? place : Math.max(-1, ...slots.map(({ key }) => Number(key))) + 1;
      } else if (shape === "object") {
        const name = head instanceof protobuf.Field ? (cases[0]?.field.name as string) : head.name;
        slot.key = String(
          notes.value("key") ?? head.options?.json_name ?? defaultKey(name, keepCase),
        );
      }
      slots.push(slot);
    }
    if (shape === "tuple") slots.sort((a, b) => Number(a.key) - Number(b.key));
    return others ? [...slots, { ...others, ownNode: messageNode({ shape, slots }) }] : slots;
  }

  const { type, node } = readType(message);
  return { schema: { root: node, definitions }, root: type as Layout["root"] };
}

function labelOf(field: protobuf.Field): ProtoField["label"] {
  if (field.map || field.repeated) return field.map ? "map" : "repeated";
  if (field.required) return "required";
  return field.hasPresence ? "optional" : "implicit";
}

/** The fields of each key, item or box, by the field or oneof whose name and notes are theirs. */
function groupsOf(type: protobuf.Type): [Head, protobuf.Field[]][] {
  const groups: [Head, protobuf.Field[]][] = [];
  const headOf = (field: protobuf.Field): Head => {
    const { partOf } = field;
    return partOf && !partOf.isProto3Optional && !notesOn(partOf).has("separate") ? partOf : field;
  };
  for (const head of new Set(type.fieldsArray.map(headOf))) {
    const fields = head instanceof protobuf.OneOf ? [...head.fieldsArray] : [head];
    const last = groups.at(-1);
    if (last && notesOn(head).has("wider")) last[1].push(...fields);
    else groups.push([head, fields]);
  }
  return groups;
}

function readValues(declared: protobuf.Enum): Pick<EnumType, "values" | "aliases" | "addedZero"> {
  const read: ReturnType<typeof readValues> = { values: [], aliases: [] };
  for (const [name, number] of Object.entries(declared.values)) {
    const noted = notedMember(declared, name);
    if (declared.valuesById[number] !== name) read.aliases.push([name, number]);
    else if (number === 0 && noted === undefined) read.addedZero = name;
    else read.values.push({ member: noted ?? defaultMember(declared.name, name), number, name });
  }
  return read;
}

export function messageNode({ shape, slots }: Pick<MessageType, "shape" | "slots">): SchemaNode {
  if (shape === "any") return { kind: "any" };
  if (shape === "box") return unionOf(slots.flatMap(variantsOf));
  const others = slots.find(({ ownNode }) => ownNode);
  if (others?.ownNode) return unionOf([others.ownNode, ...variantsOf(others)]);
  if (shape === "tuple")
    return { kind: "tuple", items: slots.map((slot) => unionOf(variantsOf(slot))) };
  const fields = slots.map((slot): Field => {
    const { key, optional, unset, cases } = slot;
    const zeroIsAbsent = optional && (!unset || cases.some(({ field }) => isCollection(field)));
    return {
      name: String(key),
      type: unionOf(variantsOf(slot)),
      optional,
      ...(zeroIsAbsent && { zeroIsAbsent }),
    };
  });
  return { kind: "object", fields };
}

function variantsOf({ cases, unset }: Slot): SchemaNode[] {
  const { value } = (unset ?? {}) as Partial<ConstantType>;
  if (cases.length === 0) return value === undefined ? [] : [constantNode(value)];
  // Outside a oneof, the last field can hold all that those before it do, but for null.
  const nodes = cases.flatMap(({ node, field }, index) => {
    const isCovered = index < cases.length - 1 && !field.oneof;
    return isCovered && node.kind !== "null" && node.kind !== "enum" ? [] : [node];
  });
  const [known, other] = nodes;
  const isOpenEnum = cases.length === 2 && !cases[0]?.field.oneof && other?.kind === "string";
  const variants = isOpenEnum && known?.kind === "enum" ? [{ ...known, open: true }] : nodes;
  return value === null ? [...variants, { kind: "null" }] : variants;
}

export function unionOf(variants: SchemaNode[]): SchemaNode {
  return variants.length === 1 ? (variants[0] as SchemaNode) : { kind: "union", variants };
}
