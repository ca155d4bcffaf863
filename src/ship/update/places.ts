import { toPlainValue } from "../../capture/plain-value.ts";
import { valueTypeOf } from "../../codec/schema/leaves.ts";
import { findMisfit } from "../../codec/schema/misfit.ts";
import { ANY_INDEX, formatPath, MAP_KEY, type PathStep } from "../../codec/schema/path.ts";
import { type Leaf, leavesOf, type Schema, type SchemaNode } from "../../codec/schema/tree.ts";
import { typeOfValue } from "../../codec/schema/value-type.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import { closestVariant, kindOf } from "./kinds.ts";

/** Messages that already fit only show an open enum's new members, so a part of them will do. */
const MAX_FITTING_MESSAGES = 2000;

/** Where a type stands in the schema: as the message, or as a field or an item of `holder`. */
export interface Place {
  type: SchemaNode;
  holder?: Leaf;
  /** The first path by which a value came here, and the kind of message that it was in. */
  steps: PathStep[];
  kind?: string;
  /** The values that each variant fits, or is to be widened for. */
  routed: Map<Leaf, unknown[]>;
  /** The values that are like none of the variants. */
  strangers: unknown[];
}

/** Such as `players[].hp`, or `[1].hp in "state"`. */
export function describePlace({ steps, kind }: Pick<Place, "steps" | "kind">): string {
  return formatPath(steps) + (kind === undefined ? "" : ` in "${kind}"`);
}

/** Whether a value as JSON spells it, with bytes as base64, fits the node. */
export function fits(schema: Schema, root: SchemaNode, value: unknown): boolean {
  const part = { root, definitions: schema.definitions };
  return !findMisfit(part, value) || !findMisfit(part, toPlainValue(part, value));
}

/** Sorts every value in the messages to its place, so that all that a type must take is together. */
export async function routeMessages(
  schema: Schema,
  messages: unknown[],
  control: Control,
): Promise<Place[]> {
  const places = new Map<Leaf | undefined, Map<PathStep | undefined, Place>>();

  function placeOf(type: SchemaNode, holder?: Leaf, step?: PathStep, parent?: Place): Place {
    const siblings = places.get(holder) ?? new Map<PathStep | undefined, Place>();
    const known = siblings.get(step);
    if (known) return known;
    const steps = parent ? [...parent.steps, step as PathStep] : [];
    const kind = parent?.kind ?? (holder && kindOf(schema, holder));
    const place: Place = { type, holder, steps, kind, routed: new Map(), strangers: [] };
    places.set(holder, siblings.set(step, place));
    return place;
  }

  function variantFor({ type, holder }: Place, value: unknown): Leaf | undefined {
    const leaves = leavesOf(schema, type);
    const alike = leaves.filter((leaf) => valueTypeOf(leaf) === typeOfValue(value));
    const closest =
      typeof value === "object" && value !== null
        ? closestVariant(schema, alike, value, !holder)
        : alike.findLast((leaf) => leaf.kind !== "literal");
    if (closest && leaves.length === 1) return closest;
    return leaves.find((leaf) => fits(schema, leaf, value)) ?? closest;
  }

  function route(place: Place, value: unknown): void {
    const leaf = variantFor(place, value);
    if (!leaf) return void place.strangers.push(value);
    if (!place.routed.get(leaf)?.push(value)) place.routed.set(leaf, [value]);
    const inside = (type: SchemaNode, step: PathStep, item: unknown) =>
      route(placeOf(type, leaf, step, place), item);
    const items = value as Record<string, unknown> & unknown[];
    switch (leaf.kind) {
      case "array":
        for (const item of items) inside(leaf.items, ANY_INDEX, item);
        break;
      case "map":
        for (const item of Object.values(items)) inside(leaf.values, MAP_KEY, item);
        break;
      case "tuple":
        for (const [index, type] of leaf.items.entries()) inside(type, index, items[index]);
        break;
      case "object":
        for (const { name, type } of leaf.fields) {
          if (Object.hasOwn(items, name)) inside(type, name, items[name]);
        }
    }
  }

  const stride = Math.ceil(messages.length / MAX_FITTING_MESSAGES);
  await forEachPausing(messages, control, (message, index) => {
    if (index % stride === 0 || findMisfit(schema, message)) route(placeOf(schema.root), message);
  });
  return [...places.values()].flatMap((siblings) => [...siblings.values()]);
}
