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
import { isTag, type NewTypes } from "./new-types.ts";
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
  function refuse(place: Place, problem: string): never {
    throw refusal(
      `No widening can carry ${describePlace(place)}: it ${problem}`,
      "Send those values in a new field, or generate afresh without --update, which cuts off old clients",
    );
  }

  function forObject(place: Place, object: ObjectNode, values: unknown[]): Change[] {
    const kind = place.kind ?? kindOf(schema, object);
    const pathOf = (name: string) => describePlace({ steps: [...place.steps, name], kind });
    const changes = object.fields
      .filter(({ optional, zeroIsAbsent }) => !optional && !zeroIsAbsent)
      .filter(({ name }) => values.some((value) => itemAt(value, name) === undefined))
      .map(({ name }): Change => {
        return { type: "optional", place, object, name, lines: [`${pathOf(name)}: now optional`] };
      });
    const fields = types
      .fields(values, place.steps, object.fields)
      .map((field) => ({ ...field, optional: true }));
    const lines = fields.map(({ name }) => `${pathOf(name)}: new optional field`);
    if (fields.length > 0) changes.unshift({ type: "fields", place, object, fields, lines });
    return changes;
  }

  function forEnum(place: Place, node: EnumNode, values: unknown[]): Change[] {
    const isNew = (value: unknown) => !node.members.includes(value as string);
    if (!values.some(isNew)) return [];
    if (!node.open && types.isPrivate(place.steps)) refuse(place, "has new values, and is private");
    const inferred = node.open ? types.infer(values, place.steps) : undefined;
    const seen = inferred ? (inferred.kind === "enum" ? inferred.members : []) : new Set(values);
    const members = [...seen].filter(isNew) as string[];
    const lines = members.map((member) => `${describePlace(place)}: new member "${member}"`);
    return members.length > 0 ? [{ type: "members", place, node, members, lines }] : [];
  }

  function forNumber(place: Place, leaf: Leaf, values: unknown[]): Change[] {
    const misfits = values.filter((value) => !fits(schema, leaf, value));
    if (misfits.length === 0) return [];
    const needed = types.infer(misfits, place.steps);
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
      const areTags = unlike === undefined && values.every(isTag) && !types.isPrivate(place.steps);
      const variants = areTags
        ? [...new Set(values)].map((value) => ({ kind: "literal", value }) as SchemaNode)
        : types.variants(values, place);
      changes.push(newVariants(place, variants));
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
    const { place } =
      uses.find((use) => types.isPrivate(use.place.steps)) ?? (uses[0] as (typeof uses)[0]);
    const values = uses.flatMap((use) => use.values);
    if (leaf.kind === "object") return forObject(place, leaf, values);
    return leaf.kind === "enum" ? forEnum(place, leaf, values) : [];
  });
  return [...widenings, ...places.flatMap(forStrangers)];
}

/** One type that holds every value of both, if there is one. */
function widerNumber(leaf: Leaf, needed: SchemaNode): SchemaNode | undefined {
  const holdsBigInts = leaf.kind === "int" && leaf.bits === 64;
  if (needed.kind === "float64") return holdsBigInts ? undefined : needed;
  if (leaf.kind !== "int" || needed.kind !== "int" || holdsBigInts) return undefined;
  const signed = leaf.signed || needed.signed;
  return { kind: "int", signed, bits: leaf.bits === 32 ? 64 : needed.bits };
}
