import protobuf from "protobufjs";
import type { Scalar } from "../../../schema/proto-hints.ts";
import type { Field, Schema, SchemaNode } from "../../../schema/tree.ts";
import { constantNode, scalarNode, wellKnownNode } from "./nodes.ts";
import {
  constantsOf,
  defaultKey,
  defaultMember,
  type FieldGroup,
  groupsOf,
  notedMember,
  notesOn,
  oneofOf,
  placeOf,
} from "./notes.ts";

/** Reads a `.proto` that was designed from a schema back into the tree of the messages' own JSON. */
export function readDesignedSchema(message: protobuf.Type, keepCase: boolean): Schema {
  const definitions: Schema["definitions"] = {};
  const nodes = new Map<protobuf.Type, SchemaNode>();
  const recursive = new Set<protobuf.Type>();

  function messageNode(type: protobuf.Type): SchemaNode {
    const ref: SchemaNode = { kind: "ref", name: type.fullName.slice(1) };
    const known = nodes.get(type);
    // While a type is being read, it is known only by a reference.
    if (known?.kind === "ref") recursive.add(type);
    if (known) return known;
    nodes.set(type, ref);
    const node = readMessage(type);
    if (recursive.has(type)) definitions[ref.name] = node;
    else nodes.set(type, node);
    return nodes.get(type) as SchemaNode;
  }

  function readMessage(type: protobuf.Type): SchemaNode {
    const notes = notesOn(type);
    if (notes.has("any")) return { kind: "any" };
    const constants = [...constantsOf(type)].map(
      ([key, value]) => [key, constantNode(value)] as const,
    );
    const groups = groupsOf(type);
    if (notes.has("box")) return constants[0]?.[1] ?? unionOf(groups.flatMap(variantsOf));

    const others = groups.filter(({ head }) => notesOn(head).has("alternatives"));
    const keyed = groups.filter((group) => !others.includes(group));
    const items: SchemaNode[] = [];
    const fields: Field[] = [];
    if (notes.has("tuple")) {
      for (const [place, node] of constants) items[place as number] = node;
      for (const group of keyed) {
        items[placeOf(group) >= 0 ? placeOf(group) : items.length] = unionOf(variantsOf(group));
      }
    } else {
      fields.push(
        ...constants.map(([key, type]) => ({ name: String(key), type, optional: false })),
      );
      fields.push(...keyed.map(readField));
    }
    const own: SchemaNode = notes.has("tuple")
      ? { kind: "tuple", items: Array.from(items, (item) => item ?? unionOf([])) }
      : { kind: "object", fields };
    return unionOf([own, ...others.flatMap(variantsOf)]);
  }

  function readField(group: FieldGroup): Field {
    const { head, parts } = group;
    const notes = notesOn(head);
    const isMarked = parts.at(-1)?.[0]?.options?.proto3_optional === true;
    const optional = notes.has("optional") || (isMarked && !notes.has("unset"));
    const isCollection = parts.flat().some(({ repeated, map }) => repeated || map);
    return {
      name: String(
        notes.value("key") ?? head.options?.json_name ?? defaultKey(head.name, keepCase),
      ),
      type: unionOf(variantsOf(group)),
      optional,
      ...(optional && isCollection && { zeroIsAbsent: true }),
    };
  }

  function variantsOf({ head, parts }: FieldGroup): SchemaNode[] {
    const nodes = parts.flatMap((part, index) =>
      part.flatMap((field) => {
        const node = fieldNode(field, messageNode);
        // A lone field before the last is one that a wider type has replaced, or null's flag.
        const isReplaced = index < parts.length - 1 && !oneofOf(field) && node.kind !== "null";
        return isReplaced && node.kind !== "enum" ? [] : [node];
      }),
    );
    const [known, other] = nodes;
    const isOpenEnum = parts.length === 2 && known?.kind === "enum" && other?.kind === "string";
    const variants = isOpenEnum && nodes.length === 2 ? [{ ...known, open: true }] : nodes;
    return notesOn(head).value("unset") === null ? [...variants, { kind: "null" }] : variants;
  }

  const root = wellKnownNode(message) ?? messageNode(message);
  const source = { types: message.root.toJSON({ keepComments: true }), root: message.fullName };
  return { root: { ...root, proto: { ...root.proto, source } }, definitions };
}

function unionOf(variants: SchemaNode[]): SchemaNode {
  return variants.length === 1 ? (variants[0] as SchemaNode) : { kind: "union", variants };
}

/** The node for a field's whole value. */
export function fieldNode(
  field: protobuf.Field,
  messageNode = (_: protobuf.Type): SchemaNode => ({ kind: "any" }),
): SchemaNode {
  const { resolvedType: type } = field;
  const constant = notesOn(field).value("set");
  let node: SchemaNode;
  if (constant !== undefined) node = constantNode(constant);
  else if (!type) node = scalarNode(field.type as Scalar);
  else
    node =
      wellKnownNode(type) ?? (type instanceof protobuf.Type ? messageNode(type) : enumNode(type));
  if (!(field instanceof protobuf.MapField))
    return field.repeated ? { kind: "array", items: node } : node;
  const keyType = field.keyType as Scalar;
  return { kind: "map", values: node, ...(keyType !== "string" && { proto: { keyType } }) };
}

function enumNode(type: protobuf.Enum): SchemaNode {
  const names = Object.keys(type.values).filter(
    (name) => type.values[name] !== 0 || notedMember(type, name) !== undefined,
  );
  const members = names.map((name) => notedMember(type, name) ?? defaultMember(type.name, name));
  return { kind: "enum", members, open: false };
}
