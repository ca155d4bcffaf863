// Fits a new schema to a deployed layout, if peers of each then read all that the others send.

import { isContainer } from "../../../schema/leaves.ts";
import { ANY_INDEX, formatPath, MAP_KEY, type PathStep } from "../../../schema/path.ts";
import {
  childrenOf,
  type Field,
  isRequired,
  type Leaf,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../../schema/tree.ts";
import { Designer, objectMember, splitOpenEnum } from "./design.ts";
import { unionOf } from "./from-notes.ts";
import { holds, isMeantFor, isSameKind } from "./holds.ts";
import { withRoot } from "./layout.ts";
import {
  type Case,
  type EnumType,
  fieldsOf,
  isCollection,
  type Layout,
  type MessageType,
  numberAfter,
  type ProtoField,
  type ProtoType,
  reservedRange,
  type Slot,
} from "./model.ts";
import { FieldScope } from "./names.ts";
import { nodeOf } from "./nodes.ts";

/** A change that some peer would misread. */
export class Breaking extends Error {
  constructor(place: string | PathStep[], problem: string) {
    super(`${typeof place === "string" ? place : formatPath(place)} ${problem}`);
  }
}

/**
 * Keeps every name and number, and throws `Breaking` where that will not do. An older peer skips
 * a new field, and can tell a new member of a oneof or an enum as long as unset means nothing else.
 * With `isNumbered`, the schema has numbers of its own, so `deployed` must hold all that it needs.
 */
export function extendLayout(deployed: Layout, schema: Schema, isNumbered = false): Layout {
  const designer = new Designer(schema);
  const ids = new Map(deployed.declarations.map((type, index) => [type, index]));
  /** Places that shared a message may have grown apart, so each node has its own copy. */
  const copies = new Map<string, { old: MessageType; copy: MessageType; node: SchemaNode }>();
  const failures = new Map<string, Breaking>();
  /** These wait until all is known to fit, and new fields can share the deployed types. */
  const additions: (() => void)[] = [];

  function add(path: PathStep[], addition: () => void): void {
    if (isNumbered) throw new Breaking(path, "has another key or tag");
    additions.push(addition);
  }

  function addFields(
    message: MessageType,
    path: PathStep[],
    design: (names: FieldScope) => Case[],
  ): void {
    add(path, () => {
      const names = new FieldScope();
      const fields = fieldsOf(message);
      for (const field of fields) names.reserve(field.name, field);
      const others = [...fields.map(({ oneof }) => oneof), ...(message.reserved ?? [])];
      for (const name of new Set(others)) if (typeof name === "string") names.reserve(name);
      let number = Math.max(0, ...fields.map((field) => field.number));
      for (const { field } of design(names)) field.number = number = freeNumber(message, number);
    });
  }

  function retire(message: MessageType, cases: Case[]): void {
    const ranges = cases.map(({ field }) => [field.number, field.number]);
    message.reserved = [...(message.reserved ?? []), ...ranges];
  }

  function extendMessage(old: MessageType, node: SchemaNode, path: PathStep[]): MessageType {
    const id = `${ids.get(old)} ${JSON.stringify(node)}`;
    const known = copies.get(id)?.copy;
    if (known) return known;
    if (failures.has(id)) throw failures.get(id);
    const [copyCount, additionCount] = [copies.size, additions.length];
    const copy = { ...old };
    copies.set(id, { old, copy, node });
    try {
      copy.slots = extendSlots(copy, old.slots, node, path);
      return copy;
    } catch (error) {
      // The caller may try another variant of its union.
      for (const later of [...copies.keys()].slice(copyCount)) copies.delete(later);
      additions.length = additionCount;
      failures.set(id, error as Breaking);
      throw error;
    }
  }

  function extendSlots(
    message: MessageType,
    slots: Slot[],
    node: SchemaNode,
    path: PathStep[],
  ): Slot[] {
    const others = slots.find(({ ownNode }) => ownNode);
    if (others?.ownNode) {
      const own = { ...message, slots: slots.filter((slot) => slot !== others) };
      const leaves = leavesOf(schema, node);
      const ownNode = leaves.find((leaf) => isSameKind(schema, own, leaf));
      if (!ownNode) throw new Breaking(path, "has lost a kind");
      const rest = unionOf(leaves.filter((leaf) => leaf !== ownNode));
      const extended = { ...extendSlot(message, others, rest, path), ownNode };
      return [...extendSlots(message, own.slots, ownNode, path), extended];
    }
    if (message.shape === "box") return slots.map((slot) => extendSlot(message, slot, node, path));
    if (node.kind !== "object") {
      const items = childrenOf(node);
      return slots.map((slot, at) =>
        extendSlot(message, slot, items[at] as SchemaNode, [...path, at]),
      );
    }
    const unmatched = new Map(node.fields.map((field) => [field.name, field]));
    const kept = slots.flatMap((slot) => {
      const name = String(slot.key);
      const field = unmatched.get(name);
      if (unmatched.delete(name) && field)
        return extendSlot(message, slot, field.type, [...path, name], field);
      if (!slot.optional) throw new Breaking([...path, name], "is gone");
      retire(message, slot.cases);
      return [];
    });
    for (const field of unmatched.values()) {
      if (isRequired(field)) throw new Breaking([...path, field.name], "is new, but not optional");
      addFields(message, [...path, field.name], (names) => {
        const slot = designer.slot(objectMember(field), names);
        message.slots.push(slot);
        return slot.cases;
      });
    }
    return kept;
  }

  /** `field` is the schema's, if the slot is an object's. */
  function extendSlot(
    message: MessageType,
    old: Slot,
    node: SchemaNode,
    path: PathStep[],
    field?: Field,
  ): Slot {
    const [first, second] = old.cases;
    const slot = { ...old };
    const canGrow = tellsUnknown(old, deployed);
    if (field?.optional && old.unset?.kind !== "absent" && !(old.optional && field.zeroIsAbsent)) {
      if (!canGrow) throw new Breaking(path, "may now be absent");
      slot.optional = true;
      slot.unset = { kind: "absent" };
      slot.cases = old.cases.map((one) => withField(one, { label: "optional" }));
    }

    const { unset } = old;
    const isFree = (leaf: Leaf) =>
      unset?.kind === "constant" && (!first || unset.value === null) && holds(nodeOf(unset), leaf);
    const variants = leavesOf(schema, node).flatMap(splitOpenEnum) as Leaf[];
    const leaves = variants.filter((leaf) => !isFree(leaf));
    if (first && !second && holdsUnion(first.field) && !canGrow) {
      const type = extendMessage(first.field.type as MessageType, unionOf(leaves), path);
      return { ...slot, cases: [{ node: unionOf(leaves), field: { ...first.field, type } }] };
    }

    const { extended, homes } = placeLeaves(slot.cases, leaves, path);
    const unplaced = leaves.filter((leaf) => !homes.has(leaf));
    if (unplaced[0] && !canGrow) throw new Breaking(path, `may now be ${describe(unplaced[0])}`);
    // A scalar's field stays for the peers that still set it, but a float's would round new values.
    const idle = slot.cases.filter((one) => !extended.has(one));
    const lost = idle.filter(
      ({ field: { type } }) =>
        type.kind === "message" || (type.kind === "scalar" && type.name === "float"),
    );
    if (lost.length > 0 && !canGrow) throw new Breaking(path, "has lost a type");
    retire(message, lost);

    // A value goes in the first case that it fits, so those of a oneof follow the schema's order.
    const inSchemaOrder = () => [...idle, ...leaves.flatMap((leaf) => homes.get(leaf) ?? [])];
    const arrange = (cases: Case[]) =>
      [...new Set(cases)]
        .filter((one) => !lost.includes(one))
        .map((one) => extended.get(one) ?? one);
    slot.cases = arrange(first?.field.oneof ? inSchemaOrder() : slot.cases);
    if (unplaced.length === 0) return slot;
    addFields(message, path, (names) => {
      const key = typeof old.key === "number" ? `item${old.key + 1}` : old.key;
      const member = { key, fieldName: key ?? "", typeName: key ?? message.wanted };
      const oneof = first?.field.oneof ?? names.take(`${member.fieldName} kind`);
      const added = designer.oneofCases(member, leaves, oneof, names, unplaced);
      for (const one of added) homes.set(one.node as Leaf, one);
      slot.cases = arrange(inSchemaOrder());
      for (const one of slot.cases) Object.assign(one.field, { label: "optional", oneof });
      return added;
    });
    return slot;
  }

  /** Finds each leaf the old case that carries it, if any, and what becomes of those cases. */
  function placeLeaves(cases: Case[], leaves: Leaf[], path: PathStep[]) {
    const hasText = cases.some(({ node }) => node.kind === "string");
    const extended = new Map<Case, Case>();
    const homes = new Map<Leaf, Case>();
    const misses: { leaf: Leaf; old: Case; error: Breaking }[] = [];
    for (const leaf of leaves) {
      const free = cases.filter((one) => !extended.has(one));
      // A scalar's field can serve several variants.
      for (const old of isContainer(leaf) ? free : [...free, ...extended.keys()]) {
        if (homes.has(leaf) || !isMeantFor(schema, old.field, leaf)) continue;
        try {
          const { node, field } = extendCase(old, leaf, path, hasText);
          const nodes = new Set([extended.get(old)?.node ?? node, node]);
          extended.set(old, { node: unionOf([...nodes]), field: { ...field } });
          homes.set(leaf, old);
        } catch (error) {
          if (!(error instanceof Breaking)) throw error;
          misses.push({ leaf, old, error });
        }
      }
    }
    // A kind that has changed is not a new one: older peers would lose all of its messages.
    const changed = misses.find(({ leaf, old }) => !homes.has(leaf) && !extended.has(old));
    if (changed) throw changed.error;
    return { extended, homes };
  }

  function extendCase(old: Case, leaf: Leaf, path: PathStep[], hasText: boolean): Case {
    const { field } = old;
    const { type } = field;
    const typed = (type: ProtoType) => ({ node: leaf, field: { ...field, type } });
    if (isCollection(field)) {
      const item = { node: childrenOf(old.node)[0] as SchemaNode, field };
      const step = field.label === "map" ? MAP_KEY : ANY_INDEX;
      return typed(extendLone(item, unionOf(childrenOf(leaf)), [...path, step]));
    }
    if (type.kind === "message")
      return typed(type.shape === "any" ? type : extendMessage(type, leaf, path));
    if (type.kind === "enum") return { field, node: extendEnum(type, leaf, path, hasText) };
    if (holds(nodeOf(type), leaf)) return old.node.kind === "string" ? old : typed(type);
    throw new Breaking(
      path,
      `is now ${describe(leaf)}, which a ${"name" in type ? type.name : "flag"} cannot hold`,
    );
  }

  /** A string beside the enum carries new members, which older peers then read too. */
  function extendEnum(type: EnumType, leaf: Leaf, path: PathStep[], hasText: boolean): SchemaNode {
    const members =
      leaf.kind === "enum" ? leaf.members : [String((leaf as { value: string }).value)];
    const isKnown = (member: string) => type.values.some((value) => value.member === member);
    if (hasText) return { kind: "enum", members: members.filter(isKnown), open: false };
    if (members.every(isKnown)) return leaf;
    if (deployed.syntax === "proto2")
      throw new Breaking(path, "has a new member, which proto2 drops");
    add(path, () => {
      for (const member of members.filter((member) => !isKnown(member))) {
        const number = freeNumber(type, Math.max(0, ...type.values.map(({ number }) => number)));
        type.values.push({ member, number, name: "" });
      }
    });
    return leaf;
  }

  /** The type of a list's items, a map's values or the root, beside which no field can stand. */
  function extendLone(old: Case, node: SchemaNode, path: PathStep[]): ProtoType {
    const slot = { optional: false, cases: [withField(old, { label: "required" })] };
    return (extendSlot({} as MessageType, slot, node, path).cases[0] as Case).field.type;
  }

  const root = extendLone(
    { node: schema.root, field: { type: deployed.root } as ProtoField },
    schema.root,
    [],
  );
  const named = new Set<MessageType>();
  for (const { old, copy, node } of copies.values()) {
    if (named.has(old)) copy.name = "";
    named.add(old);
    if (copy.shape === node.kind) designer.share(node, copy);
  }
  const any = deployed.declarations.find((type) => type.kind === "message" && type.shape === "any");
  if (any) designer.share({ kind: "any" }, any);
  for (const addition of additions) addition();
  return withRoot(deployed, root as Layout["root"]);
}

/** Whether a peer knows it when none of its fields is set: unset must mean nothing else. */
function tellsUnknown({ cases: [first, second], unset }: Slot, { syntax }: Layout): boolean {
  if (unset || !first) return false;
  const { type, label, oneof } = first.field;
  const isEnum = label === "implicit" && type.kind === "enum" && type.addedZero !== undefined;
  return oneof !== undefined || (isEnum && !second && syntax !== "proto2");
}

function withField({ node, field }: Case, changes: Partial<ProtoField>): Case {
  return { node, field: { ...field, ...changes } };
}

function freeNumber(type: MessageType | EnumType, after: number): number {
  const number = numberAfter(after);
  const range = reservedRange(type, number);
  return range ? freeNumber(type, range.at(-1) as number) : number;
}

/** Whether the field's one message tells the variants apart itself. */
function holdsUnion(field: ProtoField): boolean {
  const { type } = field;
  if (isCollection(field) || type.kind !== "message") return false;
  return type.shape === "box" || type.slots.some(({ ownNode }) => ownNode);
}

function describe(leaf: Leaf): string {
  if (leaf.kind === "null") return "null";
  if (leaf.kind === "int") return `${leaf.signed ? "an int" : "a uint"}${leaf.bits}`;
  if (isContainer(leaf) || leaf.kind === "literal" || leaf.kind === "enum" || leaf.kind === "any")
    return "of another kind";
  return leaf.kind === "bytes" ? "bytes" : `a ${leaf.kind}`;
}
