// Takes out of a message what a dictionary may not hold, and leaves one that still fits the schema.
import { SchemaBuilder } from "../../codec/schema/infer/builder.ts";
import {
  isFamiliarKey,
  mayBeMember,
  mayBeShared,
  sharesValues,
} from "../../codec/schema/infer/gate.ts";
import { isRecord } from "../../codec/schema/value-type.ts";
import { MAX_NESTING_DEPTH } from "../../support/limits.ts";
import { TypedPlace } from "./typed-place.ts";

/** A compressor finds the later items of a list or a map in the earlier ones. */
const MAX_ITEMS = 8;
/** A number with more digits may be an id, a time, a phone number or a position on Earth. */
const MAX_DIGITS = 5;
const DIGITS_LEFT = 3;

const NUMBER = /^-?\d{1,30}(\.\d{1,30})?$/;
const TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$/;
const INDEX = /^\d{1,3}$/;
/** Every type of key that a .proto can declare, bar `bool`, takes a digit. */
const BLANK_KEY = "0";

/** A string or a number that was not blanked. */
export type Kept = [path: string, value: string | number];

export interface Blanked {
  value: unknown;
  kept: Kept[];
}

export function blankAll(messages: readonly unknown[], root: TypedPlace): Blanked[] {
  inferInsides(messages, root);
  return messages.map((message) => {
    const kept: Kept[] = [];
    return { value: blank(message, root, kept), kept };
  });
}

/** Where the schema does not tell fields from data, inference does, by the same gate. */
function inferInsides(messages: readonly unknown[], root: TypedPlace): void {
  const found = new Map<TypedPlace, unknown[]>();
  function visit(value: unknown, at: TypedPlace): void {
    const inside = insideOf(value, at);
    if (inside !== undefined) {
      if (!found.get(at)?.push(inside)) found.set(at, [inside]);
    } else if (Array.isArray(value)) {
      for (const [index, item] of firstItems(value, at).entries())
        visit(item, at.atItem(value, index));
    } else if (isRecord(value)) {
      for (const key of firstKeys(value, at)) visit(value[key], at.atKey(key));
    }
  }
  for (const message of messages) visit(message, root);
  for (const [at, values] of found) {
    const { schema } = new SchemaBuilder(values, at.place).finish();
    if (schema.root.kind === "any") continue;
    at.inside = new TypedPlace(schema, at.place);
    inferInsides(values, at.inside);
  }
}

/** An object or an array that the schema does not describe. Some protocols send one as a string. */
function insideOf(value: unknown, { types, place }: TypedPlace): unknown {
  if (typeof value !== "string") {
    const isContainer = Array.isArray(value) || isRecord(value);
    return isContainer && types.some(({ kind }) => kind === "any") ? value : undefined;
  }
  const mayBeJson = /^[[{]/.test(value) && value.split(/[[{]/).length <= MAX_NESTING_DEPTH;
  try {
    return mayBeJson && place.privacy === "public" ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

function firstItems(items: unknown[], at: TypedPlace): unknown[] {
  const first = items.slice(0, MAX_ITEMS);
  return at.isTuple(items) || at.isTuple(first) ? items : first;
}

function firstKeys(object: object, at: TypedPlace): string[] {
  let entries = 0;
  return Object.keys(object).filter((key) => at.isField(key) || entries++ < MAX_ITEMS);
}

function blank(value: unknown, at: TypedPlace, kept: Kept[]): unknown {
  const inside = at.inside && insideOf(value, at);
  if (inside) {
    const blanked = blank(inside, at.inside as TypedPlace, kept);
    return inside === value ? blanked : JSON.stringify(blanked);
  }
  if (Array.isArray(value)) {
    return firstItems(value, at).map((item, index) => blank(item, at.atItem(value, index), kept));
  }
  if (isRecord(value)) {
    return Object.fromEntries(
      firstKeys(value, at).map((key) => [
        blankKey(key, at, kept),
        blank(value[key], at.atKey(key), kept),
      ]),
    );
  }
  if (value === null) return null;
  if (value instanceof Uint8Array) return new Uint8Array(0);
  const isTag = at.types.some((type) => type.kind === "literal" && type.value === value);
  if (typeof value === "boolean") return value && (isTag || at.place.privacy === "public");

  const remains = isTag ? value : remainsOf(value as string | number | bigint, at);
  if (remains === undefined) return typeof value === "string" ? standIn(value, at) : 0;
  const isNumber = typeof remains !== "string" || NUMBER.test(remains);
  kept.push([at.place.path, isNumber ? Number(remains) : (remains as string)]);
  return remains;
}

function blankKey(key: string, at: TypedPlace, kept: Kept[]): string {
  const { place } = at;
  if (at.isField(key)) return key;
  const isIndex = INDEX.test(key) && sharesValues(place);
  if (!isIndex && !isFamiliarKey(key, place) && !mayBeMember(key, place)) return BLANK_KEY;
  kept.push([`${place.path} (keys)`, isIndex ? Number(key) : key]);
  return key;
}

/** What a dictionary may hold of the value, if anything. */
function remainsOf(value: string | number | bigint, { place, types }: TypedPlace): unknown {
  const isMember = types.some(
    (type) => type.kind === "enum" && type.members.includes(value as string),
  );
  if (isMember && place.privacy === "public") return value;
  if (!sharesValues(place)) return undefined;
  if (typeof value === "number") return Number(coarsen(String(value)));
  if (typeof value === "bigint") {
    const large = BigInt(coarsen(String(value)));
    return Number.isSafeInteger(Number(large)) ? Number(large) : large;
  }
  if (!NUMBER.test(value)) return mayBeShared(value, place) ? value : undefined;
  return place.context.survey.identities.has(value) ? undefined : coarsen(value);
}

/** A string that tells nothing of this one but its form, and fits its type. */
function standIn(text: string, { types }: TypedPlace): string {
  if (TIME.test(text)) return `2020-01-01${text.slice(10).replace(/\d/g, "0")}`;
  if (types.some(({ proto }) => proto?.wellKnown === "Duration")) return "0s";
  const enums = types.filter((type) => type.kind === "enum");
  return enums.find(({ open, members }) => !open && members.includes(text))?.members[0] ?? "";
}

/** Keeps a number's form, and of a long one only the first digits: 1767261600344 is 1760000000000. */
function coarsen(text: string): string {
  return text.replace(/[1-9][\d.]*/, (digits) => {
    if (digits.replace(".", "").replace(/0+$/, "").length <= MAX_DIGITS) return digits;
    let seen = 0;
    return digits.replace(/\d/g, (digit) => (seen++ < DIGITS_LEFT ? digit : "0"));
  });
}
