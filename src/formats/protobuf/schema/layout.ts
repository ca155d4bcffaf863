import protobuf from "protobufjs/light.js";
import type { NameScope } from "../../../codegen/names.ts";
import type { ProtoHints, Scalar } from "../../../schema/proto-hints.ts";
import {
  childrenOf,
  type Field,
  type IntNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../../schema/tree.ts";
import { jsonValueTypes } from "./json-value.ts";
import {
  type ConstantType,
  type EnumType,
  fieldsOf,
  type Layout,
  type MessageType,
  messagesOf,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "./model.ts";
import {
  fieldScope,
  itemName,
  pascalCase,
  protoScope,
  snakeCase,
  tagOf,
  variantName,
  wordsOf,
} from "./names.ts";

/** A part of a message that is yet to be given fields. */
interface Member {
  key?: string | number;
  node: SchemaNode;
  optional: boolean;
  /** The words from which its field, and a type made for it, are named. */
  fieldName: string;
  typeName: string;
}

const DEFAULT_PACKAGE = "messages";
/** Up to a quaternion, people give each number a field. */
const MAX_VECTOR_LENGTH = 4;
const RESERVED_NUMBERS = { first: 19_000, count: 1000 };

/** Follows the hints of a schema read from a `.proto`, and designs the types for any other. */
export function layoutOf(schema: Schema): Layout {
  const builder = new LayoutBuilder(schema);
  const root = builder.rootType();
  const { declarations, origins } = builder;
  const messages = messagesOf({ declarations });
  let syntax: Layout["syntax"] = "proto3";
  // Only editions can put a group beside proto3's implicit presence.
  if (messages.flatMap(fieldsOf).some((field) => field.delimited)) syntax = "editions";
  if (origins.length > 0 && origins.every((origin) => origin.proto2)) syntax = "proto2";
  return {
    syntax,
    package: origins[0]?.package ?? DEFAULT_PACKAGE,
    root,
    declarations,
    keepCase: prefersOwnCase(messages),
  };
}

function prefersOwnCase(messages: MessageType[]): boolean {
  const slots = messages.flatMap((message) => message.slots);
  const matches = (spell: (name: string) => string) =>
    slots.filter(({ key, cases }) => cases[0] && key === spell(cases[0].field.name)).length;
  return matches((name) => name) > matches(protobuf.util.camelCase);
}

class LayoutBuilder {
  readonly declarations: Layout["declarations"] = [];
  /** The hints of each type that a `.proto` declared; the first is the root's. */
  readonly origins: ProtoHints[] = [];
  private readonly typesByShape = new Map<string, MessageType | EnumType>();
  private readonly typeNames: NameScope;
  /** An enum's values belong to the scope around it, so all enums share one. */
  private readonly valueNames = protoScope("_");

  constructor(private readonly schema: Schema) {
    const outermost = [
      schema.root,
      ...childrenOf(schema.root),
      ...Object.values(schema.definitions),
    ];
    this.typeNames = protoScope(
      "",
      outermost.flatMap(({ proto }) => proto?.name ?? []),
    );
  }

  rootType(): Layout["root"] {
    const node = resolve(this.schema, this.schema.root);
    const name = { union: "Envelope", array: "Batch" }[node.kind as string] ?? "Payload";
    const needsBox = !node.proto?.wellKnown && !["object", "tuple", "any"].includes(node.kind);
    return (needsBox ? this.box(node, name) : this.typeOf(node, name)) as Layout["root"];
  }

  /** The type of a field that holds exactly one such value. */
  private typeOf(declared: SchemaNode, wantedName: string): ProtoType {
    const node = resolve(this.schema, declared);
    const name = declared.kind === "ref" ? declared.name : wantedName;
    const constant = constantOf(node);
    if (constant) return constant;
    if (node.proto?.wellKnown) return { kind: "wellKnown", name: node.proto.wellKnown };
    const scalar = scalarOf(node);
    if (scalar) return { kind: "scalar", name: scalar };
    if (node.kind === "enum" && !node.open) return this.enumType(node, node.members, name);
    if (node.kind === "any") return this.anyType();
    if (node.kind === "tuple" && !listItemOf(node)) {
      return this.message(node, name, "tuple", () => this.slots(tupleMembers(node.items, name)));
    }
    if (node.kind !== "object") return this.box(node, name);
    return this.message(node, name, "object", () =>
      node.proto
        ? this.declaredSlots(node.fields)
        : this.slots(node.fields.map((field) => objectMember(field))),
    );
  }

  private box(node: SchemaNode, name: string): MessageType {
    const fieldName = listItemOf(node) ? "items" : node.kind === "map" ? "entries" : "value";
    const member = { node, optional: false, fieldName, typeName: name };
    const boxName =
      node.kind === "array" && !/list$|^Batch$/.test(name) ? `${itemName(name)} list` : name;
    return this.message(node, boxName, "box", () => this.slots([member]));
  }

  /** Equal nodes share a type, which is known before its slots are, for they may refer to it. */
  private message(
    node: SchemaNode,
    name: string,
    shape: MessageType["shape"],
    makeSlots: () => Slot[],
  ): MessageType {
    const identity = `${shape} ${JSON.stringify(node)}`;
    const known = this.typesByShape.get(identity);
    if (known) return known as MessageType;
    const type: MessageType = { kind: "message", name: this.nameFor(node, name), shape, slots: [] };
    this.declare(identity, type);
    type.slots = makeSlots();
    return type;
  }

  private enumType(node: SchemaNode, members: string[], wantedName: string): EnumType {
    const identity = `${wantedName} ${JSON.stringify(node)}`;
    const known = this.typesByShape.get(identity);
    if (known) return known as EnumType;
    const name = this.nameFor(node, wantedName);
    const { numbers, aliases = [] } = node.proto ?? {};
    const valueName = (member: string) => {
      const words = wordsOf(member);
      const parts = [...wordsOf(name), ...(words.length > 0 ? words : ["other"])];
      return this.valueNames.take(parts.join("_").toUpperCase());
    };
    const values = members.map((member, index) =>
      numbers
        ? { member, number: numbers[index] ?? 0, name: /^[-\d]/.test(member) ? undefined : member }
        : { member, number: index + 1, name: valueName(member) },
    );
    const zero = values.some(({ number }) => number === 0) ? undefined : valueName("unspecified");
    return this.declare(identity, { kind: "enum", name, values, aliases, addedZero: zero });
  }

  private anyType(): MessageType {
    const known = this.typesByShape.get("any");
    if (known) return known as MessageType;
    const [value, ...containers] = jsonValueTypes((name) => this.typeNames.take(name));
    this.declare("any", value);
    this.declarations.push(...containers);
    return value;
  }

  private declare<Type extends MessageType | EnumType>(identity: string, type: Type): Type {
    this.typesByShape.set(identity, type);
    this.declarations.push(type);
    return type;
  }

  /** The layout is one file, so a type from another package is nested in a message named for it. */
  private nameFor({ proto }: SchemaNode, wanted: string): string {
    if (proto?.name === undefined) return this.typeNames.take(pascalCase(wanted));
    this.origins.push(proto);
    const isLocal = proto.package === this.origins[0]?.package;
    return isLocal ? proto.name : `${pascalCase(`${proto.package} package`)}.${proto.name}`;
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
    const names = fieldScope();
    return fields.map(({ name: key, type: node, optional, zeroIsAbsent, proto = {} }) => {
      const { name = key, number = 0, oneof, jsonName, packed, delimited } = proto;
      const field: ProtoField = {
        ...this.plainField(node, name),
        ...(!zeroIsAbsent && { label: optional ? "optional" : "required" }),
        ...{ name: names.take(name), number, oneof, jsonName, packed, delimited },
      };
      const unset = field.label === "optional" ? ({ kind: "absent" } as const) : undefined;
      return { key, optional, unset, cases: [{ node, field }] };
    });
  }

  private slots(members: Member[]): Slot[] {
    const names = fieldScope();
    const slots = members.map((member) => this.slot(member, names));
    // The first 15 numbers take one byte, so they go to the fields that are always sent.
    const fields = slots.flatMap(({ cases, optional }) =>
      cases.map(({ field }) => ({ field, optional })),
    );
    if (fields.length > 15) fields.sort((a, b) => Number(a.optional) - Number(b.optional));
    fields.forEach(({ field }, index) => {
      field.number = index + 1 + (index + 1 < RESERVED_NUMBERS.first ? 0 : RESERVED_NUMBERS.count);
    });
    return slots;
  }

  private slot(member: Member, names: NameScope): Slot {
    const { key, optional, fieldName, typeName } = member;
    const { variants, unset } = this.alternatives(member);
    const [first] = variants;
    const caseOf = (node: SchemaNode, name: string, rest: Omit<ProtoField, "name" | "number">) => ({
      node,
      field: { name: names.take(snakeCase(name)), number: 0, ...rest },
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

    const oneof = names.take(key === undefined ? "kind" : snakeCase(fieldName));
    const cases = variants.flatMap((variant) => splitOpenEnum(resolve(this.schema, variant)));
    return slotOf(
      ...cases.map((node) => {
        const name = variantName(node);
        const type = this.typeOf(node, tagOf(node) ?? `${typeName} ${name}`);
        const prefix = key === undefined ? "" : fieldName;
        return caseOf(node, `${prefix} ${name}`, { label: "optional", type, oneof });
      }),
    );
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

  private variantsOf(declared: SchemaNode, seen = new Set<SchemaNode>()): SchemaNode[] {
    const node = resolve(this.schema, declared);
    if (seen.has(node)) return [];
    seen.add(node);
    if (node.kind !== "union") return [declared];
    return node.variants.flatMap((variant) => this.variantsOf(variant, seen));
  }
}

function objectMember({ name, type, optional }: Field): Member {
  return { key: name, node: type, optional, fieldName: name, typeName: name };
}

function tupleMembers(items: SchemaNode[], tupleName: string): Member[] {
  return items.map((node, key) => {
    const fieldName = `item${key + 1}`;
    return { key, node, optional: false, fieldName, typeName: `${tupleName} ${fieldName}` };
  });
}

/** A long tuple of one kind of number is a packed list too, with no tag before each item. */
function listItemOf(node: SchemaNode): SchemaNode | undefined {
  if (node.kind === "array") return node.proto?.wellKnown ? undefined : node.items;
  if (node.kind !== "tuple" || node.items.length <= MAX_VECTOR_LENGTH) return undefined;
  const [scalar = "", ...others] = new Set(node.items.map((item) => scalarOf(item) ?? ""));
  return others.length === 0 && /int|float|double|bool/.test(scalar) ? node.items[0] : undefined;
}

function splitOpenEnum(node: SchemaNode): SchemaNode[] {
  if (node.kind !== "enum" || !node.open) return [node];
  return [{ ...node, open: false }, { kind: "string" }];
}

function constantOf(node: SchemaNode): ConstantType | undefined {
  if (node.kind === "literal") return { kind: "constant", value: node.value };
  return node.kind === "null" ? { kind: "constant", value: null } : undefined;
}

function scalarOf(node: SchemaNode): Scalar | undefined {
  if (node.kind === "int") return node.proto?.scalar ?? varintFor(node);
  if (node.kind === "float32") return "float";
  if (node.kind === "float64") return "double";
  if (node.kind === "bool" || node.kind === "string" || node.kind === "bytes") return node.kind;
  return undefined;
}

/** A negative `int32` takes ten bytes, so whatever may be negative is a `sint`. */
function varintFor({ signed, bits }: IntNode): Scalar {
  return `${signed ? "sint" : "uint"}${bits === 64 ? 64 : 32}`;
}
