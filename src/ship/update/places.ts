import { toPlainValue } from "../../capture/plain-value.ts";
import type { Place as MessagePlace } from "../../codec/schema/infer/place.ts";
import { stricter } from "../../codec/schema/infer/privacy.ts";
import { valueTypeOf } from "../../codec/schema/leaves.ts";
import { findMisfit } from "../../codec/schema/misfit.ts";
import { ANY_INDEX, formatPath, MAP_KEY, type PathStep } from "../../codec/schema/path.ts";
import { type Leaf, leavesOf, type Schema, type SchemaNode } from "../../codec/schema/tree.ts";
import { typeOfValue } from "../../codec/schema/value-type.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import { closestVariant, kindOf, noteTag, type SeenTags } from "./kinds.ts";

/** Messages that already fit only show an open enum's new members, so a part of them will do. */
const MAX_FITTING_MESSAGES = 2000;

/** Where a type stands in the schema: as the message, or as a field or an item of `holder`. */
export interface Place {
  type: SchemaNode;
  holder?: Leaf;
  /** The first path by which a value came here, and the kind of message that it was in. */
  steps: PathStep[];
  kind?: string;
  /** The most private of the places in the messages from which a value came here. */
  at: MessagePlace;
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
  root: MessagePlace,
  control: Control,
): Promise<Place[]> {
  const places = new Map<Leaf | undefined, Map<PathStep | undefined, Place>>();
  const seenTags: SeenTags = new Map();

  function placeOf(
    type: SchemaNode,
    at: MessagePlace,
    holder?: Leaf,
    step?: PathStep,
    parent?: Place,
  ): Place {
    const siblings = places.get(holder) ?? new Map<PathStep | undefined, Place>();
    const known = siblings.get(step);
    if (known && stricter(known.at.privacy, at.privacy) !== known.at.privacy) known.at = at;
    if (known) return known;
    const steps = parent ? [...parent.steps, step as PathStep] : [];
    const kind = parent?.kind ?? (holder && kindOf(schema, holder));
    const place: Place = { type, holder, steps, kind, at, routed: new Map(), strangers: [] };
    places.set(holder, siblings.set(step, place));
    return place;
  }

  function variantFor({ type, holder }: Place, value: unknown): Leaf | undefined {
    const leaves = leavesOf(schema, type);
    const alike = leaves.filter((leaf) => valueTypeOf(leaf) === typeOfValue(value));
    const closest =
      typeof value === "object" && value !== null
        ? closestVariant(schema, alike, value, !holder, seenTags)
        : alike.findLast((leaf) => leaf.kind !== "literal");
    if (closest && leaves.length === 1) return closest;
    return leaves.find((leaf) => fits(schema, leaf, value)) ?? closest;
  }

  function route(place: Place, at: MessagePlace, value: unknown, isFitting: boolean): void {
    const leaf = variantFor(place, value);
    if (!leaf) return void place.strangers.push(value);
    if (!place.routed.get(leaf)?.push(value)) place.routed.set(leaf, [value]);
    if (isFitting) noteTag(seenTags, schema, leaf, value);
    const inside = (type: SchemaNode, step: PathStep, item: unknown, child = at.at(step)) =>
      route(placeOf(type, child, leaf, step, place), child, item, isFitting);
    const items = value as Record<string, unknown> & unknown[];
    switch (leaf.kind) {
      case "array":
        for (const item of items) inside(leaf.items, ANY_INDEX, item);
        break;
      case "map":
        for (const [key, item] of Object.entries(items)) {
          inside(leaf.values, MAP_KEY, item, at.atValuesOf([key]));
        }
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

  // Those that fit go first, to show which tags the known kinds have.
  const stride = Math.ceil(messages.length / MAX_FITTING_MESSAGES);
  const misfits: unknown[] = [];
  await forEachPausing(messages, control, (message, index) => {
    if (findMisfit(schema, message)) misfits.push(message);
    else if (index % stride === 0) route(placeOf(schema.root, root), root, message, true);
  });
  await forEachPausing(misfits, control, (message) =>
    route(placeOf(schema.root, root), root, message, false),
  );
  return [...places.values()].flatMap((siblings) => [...siblings.values()]);
}
