// The first schema.proto files, and the copies of users' own, have too few comments to be read
// alone. What they leave out is taken from the types in the codec.ts beside them.
import protobuf from "protobufjs/light.js";
import { parseLayout } from "../../codec/formats/protobuf/schema/layout.ts";
import {
  type EnumType,
  fieldsOf,
  isCollection,
  type Layout,
  type MessageType,
  type ProtoType,
  type Slot,
} from "../../codec/formats/protobuf/schema/model.ts";
import { note } from "../../codec/formats/protobuf/schema/notes.ts";
import { isContainer } from "../../codec/schema/leaves.ts";
import {
  childrenOf,
  type Leaf,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";

export function withNotes(text: string, outline: Schema): Layout {
  const { layout } = parseLayout(
    text
      .replace(/^ *\/\/ (".*"|Item \d+|The value) is always .*$/gm, "")
      .replace(/The string holds what the enum does not list\.(\s+.*)/g, `$1\n// ${note("wider")}`),
  );
  const done = new Set<ProtoType>();
  const leavesIn = (nodes: SchemaNode[]) => leavesOf(outline, { kind: "union", variants: nodes });

  function describeMessage(type: MessageType, leaves: Leaf[]): void {
    const [leaf, second] = leaves;
    const isPacked = leaf?.kind === "tuple" && fieldsOf(type)[0]?.name === "items";
    if (leaf?.kind === "any" && !second) {
      type.shape = "any";
      for (const field of fieldsOf(type)) describeType(field.type, leaves);
    } else if (second || isPacked || (leaf?.kind !== "object" && leaf?.kind !== "tuple")) {
      type.shape = "box";
      type.slots = [describeSlot(undefined, type.slots[0], leaves, false)];
    } else {
      const members =
        leaf.kind === "object"
          ? leaf.fields
          : leaf.items.map((type, at) => ({ name: `item${at + 1}`, type, optional: false }));
      const unused = type.slots;
      type.shape = leaf.kind;
      type.slots = members.map(({ name, type, optional }, at) => {
        const leaves = leavesIn([type]);
        const isConstant = !optional && leaves.length === 1 && constantOf(leaves[0]);
        const slot = take(unused, name, Boolean(isConstant));
        return describeSlot(leaf.kind === "object" ? name : at, slot, leaves, optional);
      });
      if (unused[0])
        throw new Error(`${type.name} has a field for "${unused[0].key}", and the codec has none`);
    }
  }

  /** A constant has no field, but an enum of one member, which has the same type, does. */
  function take(slots: Slot[], key: string, isConstant: boolean): Slot | undefined {
    const bare = key.replace(/^\[.*\.(\w+)\]$/, "$1");
    const isNamed = (name = "") => name === bare || protobuf.util.jsonName(name) === bare;
    const fits = ({ cases }: Slot) => !isConstant || cases[0]?.field.type.kind === "enum";
    const whole =
      slots.findLast((slot) => slot.key === key && fits(slot)) ??
      slots.find(
        (slot) => isNamed(slot.cases[0]?.field.oneof ?? slot.cases[0]?.field.name) && fits(slot),
      );
    if (whole) return slots.splice(slots.indexOf(whole), 1)[0];
    // In a user's own file, each field of a oneof has a key of its own.
    for (const [index, { cases }] of slots.entries()) {
      const at = cases.findIndex(
        ({ field }) => field.oneof && (isNamed(field.name) || field.jsonName === key),
      );
      if (at < 0) continue;
      if (cases.length === 1) slots.splice(index, 1);
      return { cases: cases.splice(at, 1), optional: true };
    }
    return undefined;
  }

  function describeSlot(
    key: Slot["key"],
    slot: Slot | undefined,
    leaves: Leaf[],
    optional: boolean,
  ): Slot {
    if (!slot)
      return {
        key,
        cases: [],
        optional,
        unset: optional ? { kind: "absent" } : constantOf(leaves[0]),
      };
    // The fields are in the order of the variants.
    const containers = leaves.filter((leaf) => isContainer(leaf) || leaf.kind === "any");
    const words = leaves.filter(({ kind }) => kind === "literal" || kind === "bool");
    const values =
      slot.unset?.kind === "constant" ? leaves.filter(({ kind }) => kind !== "null") : leaves;
    for (const { field } of slot.cases) {
      const { type } = field;
      const whole = isCollection(field) ? leavesIn(values.flatMap(childrenOf)) : values;
      const own = slot.cases.length === 1 ? whole : undefined;
      if (type.kind === "enum") describeType(type, own ?? words.splice(0, type.values.length));
      if (type.kind === "message") {
        // Variants that differ only in a number's width have one type in the codec.
        describeType(type, own ?? (containers.length > 1 ? containers.splice(0, 1) : containers));
      }
      if (type.kind === "scalar" && type.name === "bool") {
        field.type = constantOf(own?.[0] ?? words.shift()) ?? type;
      }
    }
    const last = slot.cases.at(-1)?.field;
    // These files marked no message as optional.
    if (optional && last?.label === "implicit" && /message|wellKnown/.test(last.type.kind))
      last.label = "optional";
    const unset =
      optional && last?.label === "optional" ? ({ kind: "absent" } as const) : slot.unset;
    return { key, cases: slot.cases, optional, unset };
  }

  function describeEnum(type: EnumType, leaves: Leaf[]): void {
    const members = leaves.flatMap((leaf) => (leaf.kind === "literal" ? [String(leaf.value)] : []));
    const names = [type.addedZero, ...type.values.map(({ name }) => name)];
    if (!names.every((name) => name === undefined || members.includes(name))) {
      for (const [at, value] of type.values.entries()) value.member = members[at] ?? value.member;
      return;
    }
    // In a user's own enum the names are the members, and digits stand for a number with no name.
    type.values = members.map((member) => {
      const number = type.values.find(({ name }) => name === member)?.number;
      if (member === type.addedZero) return { member, number: 0, name: member };
      return number === undefined
        ? { member, number: Number(member) }
        : { member, number, name: member };
    });
    type.addedZero = undefined;
  }

  function describeType(type: ProtoType, leaves: Leaf[]): void {
    if (done.has(type)) return;
    done.add(type);
    if (type.kind === "message") describeMessage(type, leaves);
    if (type.kind === "enum") describeEnum(type, leaves);
  }

  describeType(layout.root, leavesIn([outline.root]));
  return layout;
}

function constantOf(leaf?: Leaf): (Slot["unset"] & ProtoType) | undefined {
  if (leaf?.kind === "literal") return { kind: "constant", value: leaf.value };
  return leaf?.kind === "null" ? { kind: "constant", value: null } : undefined;
}
