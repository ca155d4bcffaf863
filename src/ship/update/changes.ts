import type { Row } from "../../codec/schema/infer/column.ts";
import { mayJoinList } from "../../codec/schema/infer/gate.ts";
import { stricter } from "../../codec/schema/infer/privacy.ts";
import { valueTypeOf } from "../../codec/schema/leaves.ts";
import {
  type EnumNode,
  type Field,
  type Leaf,
  leavesOf,
  type ObjectNode,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { typeOfValue } from "../../codec/schema/value-type.ts";
import { InputError } from "../../support/errors.ts";
import { listOf } from "../../support/words.ts";
import { itemAt, kindOf } from "./kinds.ts";
import { isTag, type NewTypes, withDataKeys } from "./new-types.ts";
import { describePlace, fits, type Place } from "./places.ts";

/** One widening of the schema. `lines` say it to the user. */
export type Change = { place: Place; lines: string[] } & (
  | { type: "fields"; object: ObjectNode; fields: Field[] }
  | { type: "optional"; object: ObjectNode; name: string }
  | { type: "members"; node: EnumNode; members: string[] }
  | { type: "number"; wider: SchemaNode }
  | { type: "variants"; variants: SchemaNode[] }
  | { type: "nullable" }
);

/** An open enum takes any string, so its new members only save bytes. */
export const isNeeded = (change: Change): boolean => change.type !== "members" || !change.node.open;

export function refusal(problem: string, remedy: string): InputError {
  return new InputError(`${problem}.\nNothing was written. ${remedy}.`);
}

/** What the schema needs for the messages to fit. It throws where no widening will do. */
export function findChanges(schema: Schema, places: Place[], types: NewTypes): Change[] {
  /** Objects whose keys may not ship. A map, as their place's last variant, carries them. */
  const forMaps = new Map<Place, Row[]>();
  function leaveToMap(place: Place, objects: Row[]): void {
    if (objects.length > 0) forMaps.set(place, (forMaps.get(place) ?? []).concat(objects));
  }

  function refuse(place: Place, problem: string): never {
    throw refusal(
      `No widening can carry ${describePlace(place)}: it ${problem}`,
      "Send those values in a new field, or generate afresh without --update, which cuts off old clients",
    );
  }

  function forObject(place: Place, object: ObjectNode, values: Row[]): Change[] {
    const kind = place.kind ?? kindOf(schema, object);
    const pathOf = (name: string) => describePlace({ steps: [...place.steps, name], kind });
    const changes = object.fields
      .filter(({ optional, zeroIsAbsent }) => !optional && !zeroIsAbsent)
      .filter(({ name }) => values.some((value) => itemAt(value, name) === undefined))
      .map(({ name }): Change => {
        return { type: "optional", place, object, name, lines: [`${pathOf(name)}: now optional`] };
      });
    const fields = types
      .fields(values, place.at, object.fields)
      .map((field) => ({ ...field, optional: true }));
    const lines = fields.map(({ name }) => `${pathOf(name)}: new optional field`);
    if (fields.length > 0) changes.unshift({ type: "fields", place, object, fields, lines });
    return changes;
  }

  function forEnum(place: Place, node: EnumNode, values: unknown[]): Change[] {
    const isNew = (value: unknown) => !node.members.includes(value as string);
    if (!values.some(isNew)) return [];
    if (!node.open && !values.filter(isNew).every((value) => mayBeConstant(value, place))) {
      throw refusal(
        `${describePlace(place)} has a new value that may be private, and its enum is closed`,
        "Add the value by hand if every client may read it, or make that type z.string()",
      );
    }
    const inferred = node.open ? types.infer(values, place.at) : undefined;
    const seen = inferred ? (inferred.kind === "enum" ? inferred.members : []) : new Set(values);
    const members = [...seen].filter(isNew) as string[];
    const lines = members.map((member) => `${describePlace(place)}: new member "${member}"`);
    return members.length > 0 ? [{ type: "members", place, node, members, lines }] : [];
  }

  function forNumber(place: Place, leaf: Leaf, values: unknown[]): Change[] {
    const misfits = values.filter((value) => !fits(schema, leaf, value));
    if (misfits.length === 0) return [];
    const needed = types.infer(misfits, place.at);
    if (needed.kind === "any") refuse(place, "has an integer of more than 64 bits");
    const wider = widerNumber(leaf, needed);
    if (!wider) return [newVariants(place, leavesOf(schema, needed))];
    const lines = [`${describePlace(place)}: ${nameOf(leaf)} is now ${nameOf(wider)}`];
    return [{ type: "number", place, wider, lines }];
  }

  function nameOf(node: SchemaNode): string {
    if (node.kind === "int") return `${node.signed ? "int" : "uint"}${node.bits}`;
    if (node.kind === "literal") return JSON.stringify(node.value);
    const definitions = { ...schema.definitions, ...types.definitions };
    const tag = kindOf({ root: node, definitions }, node as Leaf);
    return tag === undefined ? node.kind : `"${tag}"`;
  }

  function newVariants(place: Place, variants: SchemaNode[]): Change {
    const what = place.holder ? `${describePlace(place)}: new variant` : "new kind of message:";
    const lines = variants.map((variant) => `${what} ${nameOf(variant)}`);
    return { type: "variants", place, variants, lines };
  }

  function forStrangers(place: Place): Change[] {
    const known = leavesOf(schema, place.type)
      .map(valueTypeOf)
      .filter((type) => type !== "null");
    const values = place.strangers.filter((value) => value !== null);
    const unlike = values.find((value) => !known.some((type) => type === typeOfValue(value)));
    if (place.holder && known.length > 0 && unlike !== undefined) {
      refuse(
        place,
        `was of type ${listOf(new Set(known))}, and is now of type ${typeOfValue(unlike)}`,
      );
    }
    const changes: Change[] = [];
    if (values.length > 0) {
      // Where every value so far has been a constant, so are the new ones.
      const areTags = unlike === undefined && values.every((value) => mayBeConstant(value, place));
      const literals = [...new Set(values)].map(
        (value) => ({ kind: "literal", value }) as SchemaNode,
      );
      const { variants, leftOver } = areTags
        ? { variants: literals, leftOver: [] }
        : types.variants(values, place);
      if (variants.length > 0) changes.push(newVariants(place, variants));
      leaveToMap(place, leftOver);
    }
    if (values.length < place.strangers.length) {
      changes.push({
        type: "nullable",
        place,
        lines: [`${describePlace(place)}: may now be null`],
      });
    }
    return changes;
  }

  // A constant such as `Player` may stand in several places, and is widened once for them all.
  const routed = places.flatMap((place) =>
    [...place.routed].map(([leaf, values]) => ({ place, leaf, values })),
  );
  const widenings = [...Map.groupBy(routed, ({ leaf }) => leaf)].flatMap(([leaf, uses]) => {
    if (valueTypeOf(leaf) === "number") {
      return uses.flatMap(({ place, values }) => forNumber(place, leaf, values));
    }
    const { place } = uses.reduce((a, b) =>
      stricter(a.place.at.privacy, b.place.at.privacy) === a.place.at.privacy ? a : b,
    );
    const values = uses.flatMap((use) => use.values);
    if (leaf.kind !== "object") return leaf.kind === "enum" ? forEnum(place, leaf, values) : [];
    const refused: Set<unknown> = withDataKeys(values as Row[], place.at, leaf.fields);
    for (const use of uses)
      leaveToMap(use.place, use.values.filter((one) => refused.has(one)) as Row[]);
    return forObject(place, leaf, values.filter((one) => !refused.has(one)) as Row[]);
  });
  const added = places.flatMap(forStrangers);
  const maps = [...forMaps].map(([place, rows]) => newVariants(place, [types.map(rows, place.at)]));
  return [...widenings, ...added, ...maps];
}

/** Whether the value may join those that the schema already lists for this place. */
function mayBeConstant(value: unknown, { at }: Place): boolean {
  if (typeof value === "string" && !/^\d{1,3}$/.test(value)) return mayJoinList(value, at);
  return at.privacy === "public" && (typeof value === "string" || isTag(value));
}

/** One type that holds every value of both, if there is one. */
function widerNumber(leaf: Leaf, needed: SchemaNode): SchemaNode | undefined {
  const holdsBigInts = leaf.kind === "int" && leaf.bits === 64;
  if (needed.kind === "float64") return holdsBigInts ? undefined : needed;
  if (leaf.kind !== "int" || needed.kind !== "int" || holdsBigInts) return undefined;
  const signed = leaf.signed || needed.signed;
  return { kind: "int", signed, bits: leaf.bits === 32 ? 64 : needed.bits };
}
