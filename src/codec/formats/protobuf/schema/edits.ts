import { Breaking } from "./extend.ts";
import { withRoot } from "./layout.ts";
import {
  type Declaration,
  type EnumType,
  fieldsOf,
  isMessage,
  type Layout,
  type MessageType,
  type ProtoField,
  type ProtoType,
  reservedRange,
} from "./model.ts";

export class Renumbered extends Breaking {
  constructor(type: Declaration, name: string | undefined, before: number, after: number) {
    super(`${type.name}.${name}`, `had the number ${before}, and now has ${after}`);
  }
}

/**
 * Gives `deployed` what a person may change in a `.proto`: names, comments, options and new fields.
 * Fields are paired by number, so neither a new name nor a lost comment can move one.
 */
export function withEdits(deployed: Layout, edited: Layout): Layout {
  const paired = new Map<Declaration, Set<ProtoType>>();
  const names = new Set<string>();

  function checkNumbers(type: Declaration, olds: Numbered[], news: Numbered[]): void {
    const numbers = new Map(olds.map(({ name, number }) => [name, number]));
    for (const { name, number } of news) {
      const old = numbers.get(name) ?? number;
      if (old !== number) throw new Renumbered(type, name, old, number);
      if (reservedRange(type, number))
        throw new Breaking(`${type.name}.${name}`, `has the reserved number ${number}`);
    }
  }

  function pair(type: ProtoType, other: ProtoType): void {
    if ((type.kind !== "message" && type.kind !== "enum") || other.kind !== type.kind) return;
    const partners = paired.get(type) ?? new Set();
    if (partners.has(other)) return;
    paired.set(type, partners.add(other));
    if (partners.size === 1) {
      type.name = names.has(other.name) ? "" : other.name;
      type.remarks = other.remarks;
      names.add(other.name);
    }
    if (type.kind === "enum") pairValues(type, other as EnumType);
    else pairFields(type, other as MessageType);
    const reserved = [...(type.reserved ?? []), ...(other.reserved ?? [])];
    type.reserved = [...new Map(reserved.map((entry) => [String(entry), entry])).values()];
  }

  function pairValues(type: EnumType, other: EnumType): void {
    checkNumbers(
      type,
      type.values,
      other.values.filter(({ name }) => name),
    );
    for (const value of other.values) {
      const old = type.values.find(({ number }) => number === value.number);
      if (old) old.name = value.name ?? old.name;
      else if (deployed.syntax !== "proto2") type.values.push(value);
      else throw new Breaking(type.name, "has a new member, which proto2 drops");
    }
    type.aliases = other.aliases;
    if (type.addedZero) type.addedZero = other.addedZero || type.addedZero;
  }

  function pairFields(type: MessageType, other: MessageType): void {
    const olds = new Map(fieldsOf(type).map((field) => [field.number, field]));
    checkNumbers(type, [...olds.values()], fieldsOf(other));
    for (const slot of other.slots) {
      const isOld = ({ field }: { field: ProtoField }) => olds.has(field.number);
      const added = slot.cases.filter((one) => !isOld(one));
      const sibling = olds.get(slot.cases.find(isOld)?.field.number ?? 0);
      const home = type.slots.find(({ cases }) => cases.some(({ field }) => field === sibling));
      if (added[0] && home && sibling?.oneof && !home.unset) home.cases.push(...added);
      else if (added[0] && !home && slot.optional) {
        const old = type.slots.find(({ key }) => key === slot.key)?.cases[0]?.field;
        if (old) throw new Renumbered(type, old.name, old.number, added[0].field.number);
        type.slots.push(slot);
      } else if (added[0]) {
        throw new Breaking(
          `${type.name}.${added[0].field.name}`,
          "is new, but older peers cannot skip it",
        );
      }
    }
    for (const { name, number, jsonName, remarks, oneof, ...field } of fieldsOf(other)) {
      const old = olds.get(number);
      if (!old) continue;
      if (wireOf(old) !== wireOf({ ...field, oneof }))
        throw new Breaking(`${type.name}.${name}`, "has another type or label");
      // The mapping's code for `any` spells these names out.
      if (type.shape !== "any") Object.assign(old, { name, jsonName, oneof });
      old.remarks = remarks;
      pair(old.type, field.type);
    }
  }

  pair(deployed.root, edited.root);
  return withRoot({ ...deployed, package: edited.package, options: edited.options }, deployed.root);
}

interface Numbered {
  name?: string;
  number: number;
}

/** All that decides a field's bytes, and whether it can be told from its zero. */
function wireOf({
  type,
  label,
  keyType,
  oneof,
  delimited,
}: Omit<ProtoField, "name" | "number">): string {
  const flag = type.kind === "constant" && (type.value === null ? "NullValue" : "bool");
  const name =
    flag || (type.kind === "scalar" || type.kind === "wellKnown" ? type.name : type.kind);
  const presence = isMessage(type) && label === "implicit" ? "optional" : label;
  return [name, presence, keyType, !oneof, !delimited].join();
}
