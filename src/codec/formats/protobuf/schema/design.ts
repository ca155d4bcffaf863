import type { ProtoHints } from "../../../schema/proto-hints.ts";
import { type Field, resolve, type Schema, type SchemaNode } from "../../../schema/tree.ts";
import { jsonValueType } from "./json-value.ts";
import {
  type Case,
  type ConstantType,
  type Declaration,
  type EnumType,
  type Layout,
  type MessageType,
  numberAfter,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "./model.ts";
import { FieldScope, INHERITED_NAMES, itemName, protoScope, typeCase } from "./names.ts";
import { scalarOf } from "./nodes.ts";
import { listName, placeNames, variantNames, variantTypeName } from "./variant-names.ts";

/** A part of a message that is yet to be given fields. */
interface Member {
  key?: string | number;
  node: SchemaNode;
  optional: boolean;
  /** The words from which its field, and a type made for it, are named. */
  fieldName: string;
  typeName: string;
}

/** Up to a quaternion, people give each number a field. */
const MAX_VECTOR_LENGTH = 4;
const ONE_BYTE_NUMBERS = 15;

/** Follows the hints of a schema read from a `.proto`, and designs the types for any other. */
export class Designer {
  /** The hints of each type that a `.proto` declared; the first is the root's. */
  readonly origins: ProtoHints[] = [];
  private readonly typesByShape = new Map<string, Declaration>();
  private readonly shared = new Map<string, ProtoType>();
  private readonly anyType = jsonValueType();

  constructor(private readonly schema: Schema) {}

  /** Makes a type that exists already the one for this node. */
  share(node: SchemaNode, type: ProtoType): void {
    this.shared.set(JSON.stringify(resolve(this.schema, node)), type);
  }

  rootType(): Layout["root"] {
    const node = resolve(this.schema, this.schema.root);
    const name = { union: "Envelope", array: "Batch" }[node.kind as string] ?? "Payload";
    const needsBox = !node.proto?.wellKnown && !["object", "tuple", "any"].includes(node.kind);
    return (needsBox ? this.box(node, name, "message") : this.typeOf(node, name)) as Layout["root"];
  }

  /** The type of a field that holds exactly one such value. */
  private typeOf(declared: SchemaNode, wantedName: string): ProtoType {
    const node = resolve(this.schema, declared);
    const name = declared.kind === "ref" ? declared.name : wantedName;
    const shared = this.shared.size > 0 && this.shared.get(JSON.stringify(node));
    const known = shared || constantOf(node);
    if (known) return known;
    if (node.proto?.wellKnown) return { kind: "wellKnown", name: node.proto.wellKnown };
    const scalar = scalarOf(node);
    if (scalar) return { kind: "scalar", name: scalar };
    if (node.kind === "enum" && !node.open) return this.enumType(node, node.members, name);
    if (node.kind === "any") return this.anyType;
    if (node.kind === "tuple" && !listItemOf(node)) {
      return this.message(node, name, "tuple", () => this.slots(tupleMembers(node.items, name)));
    }
    if (node.kind !== "object") return this.box(node, name);
    return this.message(node, name, "object", () =>
      node.proto?.name
        ? this.declaredSlots(node.fields)
        : this.slots(node.fields.map(objectMember)),
    );
  }

  private box(node: SchemaNode, name: string, typeName = name): MessageType {
    const fieldName = listItemOf(node) ? "items" : node.kind === "map" ? "entries" : "value";
    const member = { node, optional: false, fieldName, typeName };
    const boxName = name === "Batch" ? name : listName(node, name);
    return this.message(node, boxName, "box", () => this.slots([member]));
  }

  /** Equal nodes share a type. It is stored before its slots are made, since they may refer to it. */
  private message(
    node: SchemaNode,
    wanted: string,
    shape: MessageType["shape"],
    makeSlots: () => Slot[],
  ): MessageType {
    const identity = `${shape} ${JSON.stringify(node)}`;
    const known = this.typesByShape.get(identity);
    if (known) return known as MessageType;
    const name = this.declaredName(node);
    const type: MessageType = { kind: "message", name, wanted, shape, slots: [] };
    this.typesByShape.set(identity, type);
    type.slots = makeSlots();
    return type;
  }

  private enumType(node: SchemaNode, members: string[], wanted: string): EnumType {
    const identity = `${wanted} ${JSON.stringify(node)}`;
    const known = this.typesByShape.get(identity);
    if (known) return known as EnumType;
    const { numbers, aliases = [] } = node.proto ?? {};
    const values = members.map((member, index) =>
      numbers
        ? { member, number: numbers[index] ?? 0, name: /^[-\d]/.test(member) ? undefined : member }
        : { member, number: index + 1, name: "" },
    );
    const addedZero = values.some(({ number }) => number === 0) ? undefined : "";
    const name = this.declaredName(node);
    const type: EnumType = { kind: "enum", name, wanted, values, aliases, addedZero };
    this.typesByShape.set(identity, type);
    return type;
  }

  /** The layout is one file, so a type from another package is nested in a message named for it. */
  private declaredName({ proto }: SchemaNode): string {
    if (proto?.name === undefined) return "";
    this.origins.push(proto);
    const isLocal = proto.package === this.origins[0]?.package;
    return isLocal ? proto.name : `${typeCase(`${proto.package} package`)}.${proto.name}`;
  }

  /** The type and label of a field that is always there, or whose absence reads as empty. */
  private plainField(declared: SchemaNode, typeName: string) {
    const node = resolve(this.schema, declared);
    const item = listItemOf(node);
    if (item) return { label: "repeated", type: this.typeOf(item, itemName(typeName)) } as const;
    if (node.proto?.wellKnown || node.kind !== "map") {
      return { label: "implicit", type: this.typeOf(declared, typeName) } as const;
    }
    const keyType = node.proto?.keyType ?? "string";
    return { label: "map", keyType, type: this.typeOf(node.values, itemName(typeName)) } as const;
  }

  private declaredSlots(fields: Field[]): Slot[] {
    const names = protoScope("_", INHERITED_NAMES);
    return fields.map(({ name: key, type: node, optional, zeroIsAbsent, proto = {} }) => {
      const { name = key, number = 0, oneof, jsonName, packed, delimited } = proto;
      const field: ProtoField = {
        ...this.plainField(node, name),
        ...(!zeroIsAbsent && { label: optional ? "optional" : "required" }),
        ...{ name: names.take(name), number, oneof, jsonName, packed, delimited },
      };
      const unset = field.label === "optional" ? ({ kind: "absent" } as const) : undefined;
      return { key, optional: optional || zeroIsAbsent === true, unset, cases: [{ node, field }] };
    });
  }

  private slots(members: Member[]): Slot[] {
    const names = new FieldScope();
    const slots = members.map((member) => this.slot(member, names));
    const fields = slots.flatMap(({ cases, optional }) =>
      cases.map(({ field }) => ({ field, optional })),
    );
    // The numbers that take one byte go to the fields that are always sent.
    if (fields.length > ONE_BYTE_NUMBERS) {
      fields.sort((a, b) => Number(a.optional) - Number(b.optional));
    }
    let number = 0;
    for (const { field } of fields) field.number = number = numberAfter(number);
    return slots;
  }

  slot(member: Member, names: FieldScope): Slot {
    const { key, optional, fieldName, typeName } = member;
    const { variants, unset } = this.alternatives(member);
    const [first] = variants;
    const caseOf = (node: SchemaNode, name: string, rest: Omit<ProtoField, "name" | "number">) => ({
      node,
      field: { name: names.take(name, rest), number: 0, ...rest },
    });
    const single = (node: SchemaNode) =>
      unset
        ? ({ label: "optional", type: this.typeOf(node, typeName) } as const)
        : this.plainField(node, typeName);
    const slotOf = (...cases: Slot["cases"]) => ({ key, optional, unset, cases });

    if (!first) return slotOf();
    const target = resolve(this.schema, first);
    if (variants.length === 1 && target.kind === "enum" && target.open) {
      // No oneof: the enum's zero already says that the string beside it holds the value.
      const [known, other] = splitOpenEnum(target) as [SchemaNode, SchemaNode];
      return slotOf(
        caseOf(known, fieldName, this.plainField(known, typeName)),
        caseOf(other, `${fieldName} other`, single(other)),
      );
    }
    if (variants.length === 1) return slotOf(caseOf(first, fieldName, single(first)));

    const oneof = names.take(key === undefined ? "kind" : fieldName);
    const cases = variants.flatMap((variant) => splitOpenEnum(resolve(this.schema, variant)));
    return slotOf(...this.oneofCases(member, cases, oneof, names));
  }

  /** A field of the oneof for each `wanted` variant, named by what tells it from the others. */
  oneofCases(
    { key, fieldName, typeName }: Omit<Member, "node" | "optional">,
    variants: SchemaNode[],
    oneof: string,
    names: FieldScope,
    wanted = variants,
  ): Case[] {
    return variantNames(variants).flatMap((name, index) => {
      const node = variants[index] as SchemaNode;
      if (wanted !== variants && !wanted.includes(node)) return [];
      const type = this.typeOf(node, variantTypeName(name, typeName));
      const field = { label: "optional", type, oneof, number: 0 } as const;
      const words = `${key === undefined ? "" : fieldName} ${name.words}`;
      return { node, field: { name: names.take(words, field), ...field } };
    });
  }

  /** Leaving every field unset is free, and stands for absence, null, or the only value there is. */
  private alternatives({ node, optional }: Member) {
    const variants = this.variantsOf(node);
    if (optional) return { variants, unset: { kind: "absent" } as const };
    const targets = variants.map((variant) => resolve(this.schema, variant));
    const unset = targets.find((target) => target.kind === "null" || targets.length === 1);
    const constant = unset && constantOf(unset);
    if (!constant) return { variants };
    const rest = variants.filter((_, index) => targets[index]?.kind !== unset.kind);
    return { variants: rest, unset: constant };
  }

  /** Opens unions, and leaves out a reference to what is already among the variants. */
  private variantsOf(declared: SchemaNode, seen = new Set<SchemaNode>()): SchemaNode[] {
    const node = resolve(this.schema, declared);
    if (declared.kind === "ref" && seen.has(node)) return [];
    seen.add(node);
    if (node.kind !== "union") return [declared];
    return node.variants.flatMap((variant) => this.variantsOf(variant, seen));
  }
}

export function objectMember({ name, type, optional }: Field): Member {
  return { key: name, node: type, optional, fieldName: name, typeName: name };
}

function tupleMembers(items: SchemaNode[], tupleName: string): Member[] {
  // As in socket.io's ["move", { … }].
  const isTagAndData = items.length === 2 && items[0]?.kind === "literal";
  return placeNames(items).map((words, key) => ({
    key,
    node: items[key] as SchemaNode,
    optional: false,
    fieldName: isTagAndData ? "data" : `item${key + 1}`,
    typeName: `${tupleName} ${isTagAndData ? "data" : words}`,
  }));
}

/** A long tuple of one kind of number is a packed list too, with no tag before each item. */
function listItemOf(node: SchemaNode): SchemaNode | undefined {
  if (node.kind === "array") return node.proto?.wellKnown ? undefined : node.items;
  if (node.kind !== "tuple" || node.items.length <= MAX_VECTOR_LENGTH) return undefined;
  const [scalar = "", ...others] = new Set(node.items.map((item) => scalarOf(item) ?? ""));
  return others.length === 0 && /int|float|double|bool/.test(scalar) ? node.items[0] : undefined;
}

export function splitOpenEnum(node: SchemaNode): SchemaNode[] {
  if (node.kind !== "enum" || !node.open) return [node];
  return [{ ...node, open: false }, { kind: "string" }];
}

function constantOf(node: SchemaNode): ConstantType | undefined {
  if (node.kind === "literal") return { kind: "constant", value: node.value };
  return node.kind === "null" ? { kind: "constant", value: null } : undefined;
}
