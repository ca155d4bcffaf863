import { typeOfValue, type ValueType } from "../value-type.ts";
import type { Column } from "./column.ts";
import type { Place } from "./place.ts";
import { splitByTags, type Tagged } from "./tags.ts";

export const MAX_TUPLE_LENGTH = 40;
const MAX_TUPLE_LENGTHS = 6;
/** Arrays with items of one type are tuples only if they are short and always of one length. */
const MAX_UNIFORM_TUPLE_LENGTH = 12;
const MIN_UNIFORM_TUPLE_ROWS = 16;

/** Arrays that share one variant of the schema. */
export interface ArrayGroup extends Tagged<unknown[]> {
  isTuple: boolean;
}

/** Sorts arrays into lists, whose items are alike, and tuples, whose positions have meanings. */
export function groupArrays(arrays: Column<unknown[]>, place?: Place): ArrayGroup[] {
  const byItemType = arrays.groupBy(typeOfItems);
  if (!byItemType.has("mixed")) return groupUniform(arrays, byItemType);

  const groups = splitByTags(arrays, place).map((group) => ({ group, tuples: asTuples(group) }));
  // Two list types are slow to tell apart, so all arrays that are not tuples share one.
  const tupleTypes = groups.flatMap(({ tuples }) => tuples ?? []);
  const inTuples = new Set(tupleTypes.flatMap(({ rows }) => rows.values));
  const rest = arrays.filter((array) => !inTuples.has(array));
  return rest.size > 0
    ? [...tupleTypes, { rows: rest, tags: new Map(), isTuple: false }]
    : tupleTypes;
}

/** The type that all items have, ignoring nulls. */
function typeOfItems(items: readonly unknown[]): ValueType | "mixed" {
  let shared: ValueType = "null";
  for (const item of items) {
    if (item === null) continue;
    const type = typeOfValue(item);
    if (shared !== "null" && type !== shared) return "mixed";
    shared = type;
  }
  return shared;
}

function groupUniform(
  arrays: Column<unknown[]>,
  byItemType: Map<string, Column<unknown[]>>,
): ArrayGroup[] {
  // An order book sends one level as a tuple and a snapshot as a list of them, in the same place.
  const levels = byItemType.size > 1 ? byItemType.get("number") : undefined;
  const rest = levels && arrays.filter((array) => typeOfItems(array) !== "number");
  const parts = levels && rest && hasFixedLength(levels) ? [levels, rest] : [arrays];
  return parts.map((rows) => ({ rows, tags: new Map(), isTuple: hasFixedLength(rows) }));
}

function hasFixedLength({ values }: Column<unknown[]>): boolean {
  const length = values[0]?.length ?? 0;
  return (
    values.length >= MIN_UNIFORM_TUPLE_ROWS &&
    length >= 2 &&
    length <= MAX_UNIFORM_TUPLE_LENGTH &&
    values.every(
      (row) =>
        row.length === length && row.every((item) => item === null || typeof item !== "object"),
    )
  );
}

/** One tuple per length, if there are few lengths and each has a position that keeps its type. */
function asTuples({ rows, tags }: Tagged<unknown[]>): ArrayGroup[] | undefined {
  const byLength = rows.groupBy((row) => row.length);
  const isPositional = ([length, { values }]: [number, Column<unknown[]>]) =>
    length <= MAX_TUPLE_LENGTH &&
    (length < 2 ||
      Array.from({ length }).some(
        (_, index) => typeOfItems(values.map((row) => row[index])) !== "mixed",
      ));
  if (byLength.size > MAX_TUPLE_LENGTHS || ![...byLength].every(isPositional)) return undefined;
  return [...byLength.values()].map((group) => ({ rows: group, tags, isTuple: true }));
}
