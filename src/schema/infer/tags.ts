import type { LiteralNode } from "../tree.ts";
import { type Column, countKeys, type Row, spread } from "./column.ts";
import { isName, isPrivateField } from "./names.ts";
import { countShapes, outlineOf } from "./outline.ts";

const MAX_TAG_VALUES = 256;
const MAX_TAG_NUMBER = 65_535;
/** Under an uncommon key, a larger number is probably an id that changes per connection. */
const MAX_UNCOMMON_TAG_NUMBER = 16;
const MAX_CANDIDATES = 12;
const ROWS_SEARCHED_FOR_KEYS = 256;
const MIN_UNCOMMON_TAG_ROWS = 8;

const COMMON_KEY = /^[_$@]*(type|typename|kind|event|op|opcode|action|method|cmd|command|tag)$/i;
const COMMON_ENDING = /(_type|_kind|Type|Kind|^event_?[nN]ame)$/;
/** These keys often hold a time or a count, so they count as common only with string values. */
const COMMON_FOR_NAMES = /^(e|ev|evt|t|T|0)$/;

export type TagValue = LiteralNode["value"];

/** Objects, or arrays with their indexes as keys, that share the values of some tags. */
export interface Tagged<T> {
  rows: Column<T>;
  tags: Map<string, TagValue>;
}

interface Split<T> {
  key: string;
  common: boolean;
  /** Rows with no tag at this key are under `undefined`. */
  groups: Map<TagValue | undefined, Column<T>>;
}

/**
 * Splits rows by every key whose value predicts their shape. Variants are tried in order, so the
 * commonest tag comes first, and rows with no tag last.
 */
export function splitByTags<T extends object>(
  rows: Column<T>,
  tags = new Map<string, TagValue>(),
  splitsLeft = 3,
): Tagged<T>[] {
  const split = splitsLeft > 0 ? findSplit(rows, predictsShape) : undefined;
  if (!split) return [{ rows, tags }];
  return toTagged(split, tags).flatMap((group) =>
    splitByTags(group.rows, group.tags, splitsLeft - 1),
  );
}

/** Splits rows by a common tag key, even if every value of it has the same shape. */
export function splitByLabel<T extends object>(rows: Column<T>): Tagged<T>[] | undefined {
  const split = findSplit(rows, ({ common }) => common);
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
    [COMMON_KEY, COMMON_FOR_NAMES, COMMON_ENDING, /^/].findIndex((pattern) => pattern.test(key));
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
  const groups = rows.groupBy((row) => {
    const value = Object.hasOwn(row, key) ? (row as Row)[key] : undefined;
    // A Map would take -0 for the tag 0.
    return isScalar(value) ? (Object.is(value, -0) ? Number.NaN : value) : undefined;
  });
  const values = [...groups.keys()].filter(isScalar);
  if (values.length > MAX_TAG_VALUES || !values.every(canBeTag)) return undefined;
  const types = new Set(values.map((value) => typeof value));
  if (types.size !== 1) return undefined;
  const common =
    COMMON_KEY.test(key) ||
    COMMON_ENDING.test(key) ||
    (COMMON_FOR_NAMES.test(key) && types.has("string"));
  return { key, common, groups };
}

function isScalar(value: unknown): value is TagValue {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

function canBeTag(value: TagValue): boolean {
  if (typeof value === "string") return isName(value) || /^\d{1,3}$/.test(value);
  if (typeof value === "boolean") return true;
  return Number.isInteger(value) && Math.abs(value) <= MAX_TAG_NUMBER;
}

/**
 * A union refuses unknown tags, so a key that merely correlates with the shape (a symbol, a
 * channel) must not become one. The less common its name, the more evidence it needs.
 */
function predictsShape<T extends object>({ key, common, groups }: Split<T>): boolean {
  const tagged = [...groups].filter(([value]) => value !== undefined).map(([, rows]) => rows);
  const rowCount = tagged.reduce((total, rows) => total + rows.size, 0);
  const recurs = rowCount >= 3 * tagged.length;
  if (tagged.length < 2) return false;
  const areIds =
    /(^id|Id|ID|_id)$/.test(key) ||
    isPrivateField(key) ||
    [...groups.keys()].some(
      (value) => typeof value === "number" && value > MAX_UNCOMMON_TAG_NUMBER,
    );
  if (!common && (areIds || !recurs || rowCount < MIN_UNCOMMON_TAG_ROWS)) return false;
  const shapes = countShapes(tagged.map(outlineOfRows));
  const shareNeeded = common ? (recurs ? 0.25 : 0.5) : 0.75;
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
