import type { LiteralNode } from "../tree.ts";
import { type Column, countKeys, ownValue, spread } from "./column.ts";
import { isName, isPrivateField } from "./names.ts";
import { countShapes, outlineOf } from "./outline.ts";

const MAX_TAG_VALUES = 256;
const MAX_TAG_NUMBER = 65_535;
/** Under an unusual key, a larger number is a channel's id and changes with the connection. */
const MAX_UNUSUAL_TAG_NUMBER = 16;
const MAX_CANDIDATES = 12;
const ROWS_SEARCHED_FOR_KEYS = 256;
const MIN_ROWS_FOR_AN_UNUSUAL_TAG = 8;

const USUAL_KEY = /^[_$@]*(type|typename|kind|event|op|opcode|action|method|cmd|command|tag)$/i;
const USUAL_ENDING = /(_type|_kind|Type|Kind|^event_?[nN]ame)$/;
/** As often a time or a count as a tag, so usual only when it holds a name. */
const USUAL_FOR_NAMES = /^(e|ev|evt|t|T|0)$/;

export type TagValue = LiteralNode["value"];

/** Objects, or arrays with their indexes as keys, that share the values of some tags. */
export interface Tagged<T> {
  rows: Column<T>;
  tags: Map<string, TagValue>;
}

interface Split<T> {
  key: string;
  usual: boolean;
  /** Rows with no tag at this key are under `undefined`. */
  groups: Map<TagValue | undefined, Column<T>>;
}

/**
 * Splits rows by every key whose value tells their shape. Variants are tried in order, so the
 * commonest tag comes first, and rows with no tag last.
 */
export function splitByTags<T extends object>(
  rows: Column<T>,
  tags = new Map<string, TagValue>(),
  splitsLeft = 3,
): Tagged<T>[] {
  const split = splitsLeft > 0 ? findSplit(rows, tellsShape) : undefined;
  if (!split) return [{ rows, tags }];
  return toTagged(split, tags).flatMap((group) =>
    splitByTags(group.rows, group.tags, splitsLeft - 1),
  );
}

/** Splits rows by a key with a tag's usual name, also where all its values have one shape. */
export function splitByLabel<T extends object>(rows: Column<T>): Tagged<T>[] | undefined {
  const split = findSplit(rows, ({ usual }) => usual);
  return split && toTagged(split, new Map());
}

function toTagged<T>({ key, groups }: Split<T>, tags: Map<string, TagValue>): Tagged<T>[] {
  return [...groups]
    .sort(
      ([a, aRows], [b, bRows]) =>
        Number(a === undefined) - Number(b === undefined) || bRows.size - aRows.size,
    )
    .map(([value, rows]) => ({
      rows,
      tags: value === undefined ? tags : new Map([...tags, [key, value]]),
    }));
}

function findSplit<T extends object>(rows: Column<T>, accept: (split: Split<T>) => boolean) {
  const counts = countKeys(spread(rows.values, ROWS_SEARCHED_FOR_KEYS));
  const rank = (key: string) =>
    [USUAL_KEY, USUAL_FOR_NAMES, USUAL_ENDING, /^/].findIndex((pattern) => pattern.test(key));
  const candidates = [...counts]
    .map(([key, count]) => ({ key, count, rank: rank(key) }))
    .sort((a, b) => a.rank - b.rank || b.count - a.count)
    .slice(0, MAX_CANDIDATES);
  for (const { key } of candidates) {
    const split = splitAt(rows, key);
    if (split && accept(split)) return split;
  }
  return undefined;
}

function splitAt<T extends object>(rows: Column<T>, key: string): Split<T> | undefined {
  const values = new Set<TagValue>();
  for (const row of rows.values) {
    const value = ownValue(row, key);
    if (!isScalar(value) || (values.has(value) && !Object.is(value, -0))) continue;
    if (!canBeTag(value) || values.add(value).size > MAX_TAG_VALUES) return undefined;
  }
  const types = new Set([...values].map((value) => typeof value));
  if (types.size !== 1) return undefined;
  const usual =
    USUAL_KEY.test(key) ||
    USUAL_ENDING.test(key) ||
    (USUAL_FOR_NAMES.test(key) && types.has("string"));
  const groups = rows.groupBy((row) => {
    const value = ownValue(row, key);
    return isScalar(value) ? value : undefined;
  });
  return { key, usual, groups };
}

function isScalar(value: unknown): value is TagValue {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

function canBeTag(value: TagValue): boolean {
  if (typeof value === "string") return isName(value) || /^\d{1,3}$/.test(value);
  if (typeof value === "boolean") return true;
  return Number.isInteger(value) && Math.abs(value) <= MAX_TAG_NUMBER && !Object.is(value, -0);
}

/**
 * A tag is closed, so a key that only goes along with the shape (a symbol, a channel) must not
 * become one. The less usual its name, the more evidence it needs.
 */
function tellsShape<T extends object>({ key, usual, groups }: Split<T>): boolean {
  const tagged = [...groups].filter(([value]) => value !== undefined).map(([, rows]) => rows);
  const rowCount = tagged.reduce((total, rows) => total + rows.size, 0);
  const recurs = rowCount >= 3 * tagged.length;
  if (tagged.length < 2) return false;
  const areIds =
    /(^id|Id|ID|_id)$/.test(key) ||
    isPrivateField(key) ||
    [...groups.keys()].some((value) => typeof value === "number" && value > MAX_UNUSUAL_TAG_NUMBER);
  if (!usual && (areIds || !recurs || rowCount < MIN_ROWS_FOR_AN_UNUSUAL_TAG)) return false;
  const shapes = countShapes(tagged.map(outlineOfRows));
  const shareNeeded = usual ? (recurs ? 0.25 : 0.5) : 0.75;
  return shapes >= 2 && shapes >= shareNeeded * tagged.length;
}

/** An array's positions count as keys here. */
function outlineOfRows<T extends object>(rows: Column<T>) {
  const byPosition = (row: unknown[]) =>
    Object.fromEntries(row.slice(0, MAX_CANDIDATES).map((item, index) => [`at${index}`, item]));
  return outlineOf(
    spread(rows.values, ROWS_SEARCHED_FOR_KEYS).map((row) =>
      Array.isArray(row) ? byPosition(row) : row,
    ),
  );
}
