import type { PathStep } from "../path.ts";
import type { LiteralNode } from "../tree.ts";
import { Column, countKeys, ownValue, spread } from "./column.ts";
import { AMBIGUOUS_KEY, allowedTags } from "./gate.ts";
import { isName } from "./names.ts";
import { haveShapes, type Outline, outlineOf } from "./outline.ts";
import type { Place } from "./place.ts";
import {
  endsInProtocolWord,
  isFreeTextKey,
  isIdentityKey,
  isPatchKey,
  isPrivateKey,
  isTagKey,
} from "./vocabulary.ts";
import { MAX_NAMES } from "./warnings.ts";

const MAX_TAGS_PER_VARIANT = 3;
const MAX_CANDIDATES = 12;
const ROWS_SEARCHED_FOR_KEYS = 256;
/** Under an uncommon key, a larger number is probably an id that changes per connection. */
const MAX_UNCOMMON_TAG_NUMBER = 16;
const MAX_COMMON_TAG_NUMBER = 2 ** 32;
const UNCOMMON_RANK = 3;
const MIN_UNCOMMON_TAG_ROWS = 8;

/** An event may be called `chat message`, but a `command` with a space holds an argument. */
const KEY_OF_PHRASES = /^(0|event|type|kind)$/i;

export type TagValue = LiteralNode["value"];

/** Objects, or arrays with their indexes as keys, that share the values of some tags. */
export interface Tagged<T> {
  rows: Column<T>;
  tags: Map<string, TagValue>;
}

interface Split<T> {
  key: string;
  /** The key, or the index that it spells. */
  step: PathStep;
  /** Whether tags are commonly found under this key. */
  common: boolean;
  /** The commonest tag first. */
  tagged: [TagValue, Column<T>][];
  untagged: Column<T>;
}

/**
 * Splits rows by every key whose value predicts their shape. Variants are tried in order, so the
 * commonest tag comes first, and rows with no tag last. With a `place` the tags are meant for a
 * schema, so they pass the privacy gate.
 */
export function splitByTags<T extends object>(
  rows: Column<T>,
  place?: Place,
  tags = new Map<string, TagValue>(),
  splitsLeft = MAX_TAGS_PER_VARIANT,
): Tagged<T>[] {
  for (const split of splitsLeft > 0 && rows.size > 1 ? candidateSplits(rows, place) : []) {
    if (!predictsShape(split, place)) continue;
    const rare = split.tagged.splice(MAX_NAMES).map(([, group]) => group);
    const groups = toGroups(split, tags).flatMap((group) =>
      splitByTags(group.rows, place, group.tags, splitsLeft - 1),
    );
    if (rare.length === 0) return groups;
    place?.at(split.step).warn("too-many-tags");
    return [...groups, { rows: Column.concat(rare), tags }];
  }
  return [{ rows, tags }];
}

/** Splits rows by a common tag key, even if every value of it has the same shape. */
export function splitByLabel<T extends object>(rows: Column<T>): Tagged<T>[] | undefined {
  const split = candidateSplits(rows).find(
    ({ common, tagged }) => common && tagged.length <= MAX_NAMES,
  );
  return split && toGroups(split, new Map());
}

function toGroups<T>({ key, tagged, untagged }: Split<T>, tags: Tagged<T>["tags"]): Tagged<T>[] {
  const groups = tagged.map(([tag, rows]) => ({ rows, tags: new Map([...tags, [key, tag]]) }));
  return untagged.size > 0 ? [...groups, { rows: untagged, tags }] : groups;
}

/** The likeliest first. */
function* candidateSplits<T extends object>(rows: Column<T>, place?: Place): Generator<Split<T>> {
  const sample = spread(rows.values, ROWS_SEARCHED_FOR_KEYS).map((row) => withPositionsAsKeys(row));
  const part = rows.part();
  const isPromising = (split?: Split<T>): boolean =>
    split !== undefined && predictsShape(split, place);
  const candidates = [...countKeys(sample)]
    .slice(0, MAX_NAMES)
    .map(([key, count]) => ({ key, count, rank: rankOf(key) }))
    .sort((a, b) => a.rank - b.rank || b.count - a.count);
  for (const { key, rank } of candidates.slice(0, MAX_CANDIDATES)) {
    // A pass over a long column is worth it only for a key that looks right in a part of it.
    if (part !== rows && rank === UNCOMMON_RANK && !isPromising(splitAt(part, key))) continue;
    const split = splitAt(rows, key);
    if (split) yield place ? withAllowedTags(split, place) : split;
  }
}

/** `type` comes before `t`, that before `itemType`, and that before any other key. */
function rankOf(key: string): number {
  if (AMBIGUOUS_KEY.test(key)) return 1;
  if (!isTagKey(key)) return UNCOMMON_RANK;
  return /.(_type|_kind|Type|Kind)$/.test(key) ? 2 : 0;
}

function splitAt<T extends object>(rows: Column<T>, key: string): Split<T> | undefined {
  const hasTagKey = isTagKey(key);
  const mayBeCommon = hasTagKey || AMBIGUOUS_KEY.test(key);
  const uses = new Map<unknown, number>();
  for (const row of rows.values) {
    const value = ownValue(row, key);
    if (value === undefined || typeof value === "object" || typeof value === "bigint") continue;
    uses.set(value, (uses.get(value) ?? 0) + 1);
    const mayBeMany = hasTagKey || (mayBeCommon && typeof value === "string");
    // A Map would take -0 for the tag 0.
    if (Object.is(value, -0) || (uses.size > MAX_NAMES && !mayBeMany)) return undefined;
  }

  if (!mayBeCommon && (uses.size < 2 || isPrivateKey(key) || isFreeTextKey(key))) return undefined;

  // Names win over numbers, which an acknowledgement may have where an event has its name.
  const values = [...uses.keys()] as TagValue[];
  const strings = values.filter((value) => typeof value === "string");
  const common = hasTagKey || (mayBeCommon && strings.length > 0);
  if (!common && strings.length === 0 && isIdentityKey(key)) return undefined;
  const others = values.filter((value) => typeof value !== "string");
  const isStrayString = strings.length === 1 && others.length > 1 && key !== "0";
  const candidates = !common ? values : strings.length > 0 && !isStrayString ? strings : others;
  const isTag = (value: TagValue): boolean =>
    canBeTag(value, key, common) && typeof value === typeof candidates[0];
  if (!spread(candidates, ROWS_SEARCHED_FOR_KEYS).some(isTag)) return undefined;
  const tags = new Set<unknown>(candidates.filter(isTag));
  const needed = common ? candidates.length / 2 : candidates.length;
  if (tags.size < needed) return undefined;

  const groups = rows.groupBy((row) => {
    const value = ownValue(row, key);
    return tags.has(value) && !isLoneString(row, uses.get(value)) ? (value as TagValue) : undefined;
  });
  const untagged = groups.get(undefined) ?? new Column();
  groups.delete(undefined);
  const tagged = [...(groups as Map<TagValue, Column<T>>)].sort(([, a], [, b]) => b.size - a.size);
  return { key, step: Array.isArray(rows.values[0]) ? Number(key) : key, common, tagged, untagged };
}

/** An array of one unknown string that never recurs is an acknowledgement's value, not an event. */
function isLoneString(row: object, uses?: number): boolean {
  return (
    uses === 1 && Array.isArray(row) && row.length === 1 && !endsInProtocolWord(String(row[0]))
  );
}

function canBeTag(value: TagValue, key: string, common: boolean): boolean {
  if (typeof value === "string") {
    // Digits that start an array count requests, as Phoenix's references do.
    if (/^\d{1,3}$/.test(value)) return key !== "0";
    return isName(value) && (!value.includes(" ") || KEY_OF_PHRASES.test(key));
  }
  const max = common ? MAX_COMMON_TAG_NUMBER : MAX_UNCOMMON_TAG_NUMBER;
  return typeof value === "boolean" || (Number.isInteger(value) && Math.abs(value) <= max);
}

/** Rows whose tag may not enter a schema count as having none. */
function withAllowedTags<T>(split: Split<T>, place: Place): Split<T> {
  const allowed = allowedTags(
    split.tagged.map(([tag]) => tag),
    place.at(split.step),
  );
  if (allowed.size === split.tagged.length) return split;
  const refused = split.tagged.flatMap(([tag, rows]) => (allowed.has(tag) ? [] : [rows]));
  const tagged = split.tagged.filter(([tag]) => allowed.has(tag));
  return { ...split, tagged, untagged: Column.concat([split.untagged, ...refused]) };
}

/**
 * A union refuses unknown tags, so a key that merely correlates with the shape (a symbol, a flag in
 * a partial update) must not become one. The less common the key, the more evidence it needs.
 */
function predictsShape({ key, common, tagged, untagged }: Split<object>, place?: Place): boolean {
  if (tagged.length < 2) return false;
  const rowCount = tagged.reduce((total, [, rows]) => total + rows.size, 0);
  const recurs = rowCount >= 3 * tagged.length;
  const mayLackTag = typeof tagged[0]?.[0] === "string" ? rowCount / 4 : 0;
  const isWeak = !recurs || rowCount < MIN_UNCOMMON_TAG_ROWS || untagged.size > mayLackTag;
  if (!common && isWeak) return false;
  if (isPatchKey(place?.key ?? "") && (!common || untagged.size > 0)) return false;

  const compared = tagged.slice(0, MAX_NAMES);
  const mayBeProse = !recurs && compared.some(([tag]) => String(tag).includes(" "));
  const namesMessages = isTagKey(key) && !mayBeProse && place?.isMessage !== false;
  const shareNeeded = namesMessages ? 0 : common ? (recurs ? 0.25 : 0.5) : 0.75;
  const outlines = compared.map(([, rows]) => outlineOfRows(rows));
  return haveShapes(outlines, Math.max(2, shareNeeded * compared.length));
}

function outlineOfRows({ values }: Column<object>): Outline {
  return outlineOf(
    spread(values, ROWS_SEARCHED_FOR_KEYS).map((row) => withPositionsAsKeys(row, "at")),
  );
}

function withPositionsAsKeys(row: object, prefix = ""): object {
  if (!Array.isArray(row)) return row;
  return Object.fromEntries(
    row.slice(0, MAX_CANDIDATES).map((item, at) => [`${prefix}${at}`, item]),
  );
}
