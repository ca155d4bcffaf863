import { valueTypeOf } from "../../codec/schema/leaves.ts";
import { findMisfit } from "../../codec/schema/misfit.ts";
import { ANY_INDEX, formatPath, MAP_KEY, type PathStep } from "../../codec/schema/path.ts";
import {
  type Leaf,
  leavesOf,
  type ObjectNode,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { kindOf, tagsOf } from "./kinds.ts";

interface Break {
  steps: PathStep[];
  problem: string;
}

/** An old object, with what `narrow` needs to know of its successors. */
type Annotated = ObjectNode & { added?: string[]; relaxed?: string[] };

/**
 * Says where `newest` no longer takes what a client with the `old` outline sends, if anywhere.
 * It marks each object in `old` with the fields that have been added or made optional since.
 * A narrower range or set of strings is no break: there the user states what clients really send.
 */
export function compareVersions(old: Schema, newest: Schema): string | undefined {
  const compared = new Map<Leaf, Map<Leaf, Break | undefined>>();

  function compareAt(step: PathStep, before: SchemaNode, after: SchemaNode): Break | undefined {
    const found = compare(before, after);
    return found && { ...found, steps: [step, ...found.steps] };
  }

  function compare(before: SchemaNode, after: SchemaNode): Break | undefined {
    for (const leaf of leavesOf(old, before)) {
      if (leaf.kind === "any") continue;
      const successors = leavesOf(newest, after).filter((next) => maySucceed(leaf, next));
      const breaks = successors.map((next) => compareOnce(leaf, next));
      if (breaks.includes(undefined)) continue;
      const name = leaf.kind === "literal" ? leaf.value : kindOf(old, leaf);
      const problem = name === undefined ? "has another type" : `no longer takes "${name}"`;
      return breaks[0] ?? { steps: [], problem };
    }
    return undefined;
  }

  function maySucceed(leaf: Leaf, next: Leaf): boolean {
    if (leaf.kind === "literal") return !findMisfit({ ...newest, root: next }, leaf.value);
    const tags = tagsOf(old, leaf);
    const isOtherKind = tagsOf(newest, next).some(({ key, value }) =>
      tags.some((tag) => tag.key === key && tag.value !== value),
    );
    return next.kind === "any" || (valueTypeOf(leaf) === valueTypeOf(next) && !isOtherKind);
  }

  function compareOnce(leaf: Leaf, next: Leaf): Break | undefined {
    const results = compared.get(leaf) ?? new Map();
    compared.set(leaf, results);
    // Set first, so that recursive types are compared once.
    if (!results.has(next)) results.set(next, undefined).set(next, compareLeaves(leaf, next));
    return results.get(next);
  }

  function compareLeaves(leaf: Leaf, next: Leaf): Break | undefined {
    if (next.kind === "any") return undefined;
    const reshaped = { steps: [], problem: "has another shape" };
    switch (leaf.kind) {
      case "array":
        return next.kind === "array" ? compareAt(ANY_INDEX, leaf.items, next.items) : reshaped;
      case "map":
        if (next.kind === "map") return compareAt(MAP_KEY, leaf.values, next.values);
        // Inference gives this type to an object that was always empty.
        return leaf.values.kind === "any" ? undefined : reshaped;
      case "tuple":
        if (next.kind !== "tuple" || next.items.length !== leaf.items.length) return reshaped;
        return leaf.items
          .map((item, index) => compareAt(index, item, next.items[index] as SchemaNode))
          .find(Boolean);
      case "object":
        return next.kind === "object" ? compareObjects(leaf, next) : reshaped;
      default:
        return undefined;
    }
  }

  function compareObjects(object: Annotated, next: ObjectNode): Break | undefined {
    const unmatched = new Map(next.fields.map((field) => [field.name, field]));
    const relaxed: string[] = [];
    for (const { name, type, optional } of object.fields) {
      const field = unmatched.get(name);
      if (!field) return { steps: [name], problem: "is gone" };
      const found = compareAt(name, type, field.type);
      if (found) return found;
      if (field.optional || field.zeroIsAbsent) relaxed.push(...(optional ? [] : [name]));
      else if (optional) return { steps: [name], problem: "is no longer optional" };
      unmatched.delete(name);
    }
    const required = [...unmatched.values()].find(
      (field) => !field.optional && !field.zeroIsAbsent,
    );
    if (required) return { steps: [required.name], problem: "is new, but not optional" };
    object.added = [...new Set([...(object.added ?? []), ...unmatched.keys()])];
    object.relaxed = [...new Set([...(object.relaxed ?? []), ...relaxed])];
    return undefined;
  }

  const found = compare(old.root, newest.root);
  return found && `${formatPath(found.steps)} ${found.problem}`;
}
