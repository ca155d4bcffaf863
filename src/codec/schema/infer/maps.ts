import { typeOfValue, type ValueType } from "../value-type.ts";
import { type Column, countKeys, type Row, spread } from "./column.ts";
import { areNumbered, isData, isPrefixedId, isSpelledAsField } from "./names.ts";
import { haveShapes, outlineOf } from "./outline.ts";
import { endsInFieldWord, isCollectionKey } from "./vocabulary.ts";
import { MAX_NAMES } from "./warnings.ts";

/** A hand-written type seldom has more fields than this with values of one type. */
const MANY_KEYS = 128;
const SEVERAL_KEYS = 8;
const FEW_KEYS = 4;
const KEYS_COMPARED = 32;
const MIN_ROWS_FOR_FIXED_KEYS = 5;

/** Whether these objects, under this field, have the shape of a map: keys that are data. */
export function isMap({ values: rows }: Column<Row>, field = ""): boolean {
  const counts = countKeys(rows);
  const keys = spread([...counts.keys()], MAX_NAMES);
  const mostKeys = (test: (key: string) => boolean): boolean =>
    keys.filter(test).length > keys.length / 2;
  if (keys.length === 0) return false;
  if (mostKeys((key) => isData(key) || isPrefixedId(key))) return true;

  const entries = counts.values().reduce((total, count) => total + count);
  const keysVary = entries < 0.75 * counts.size * rows.length;
  const keysRarelyRepeat =
    keysVary && keys.length >= SEVERAL_KEYS && entries < 2 * counts.size && rows.length >= 4;
  if (keysRarelyRepeat && keys.length > MANY_KEYS) return true;

  const valueType = sharedType(rows, keys);
  if (!valueType) return false;
  const keysAreFixed = !keysVary && rows.length >= MIN_ROWS_FOR_FIXED_KEYS;
  if (keysRarelyRepeat || (keys.length > MANY_KEYS && !keysAreFixed)) return true;

  const holdsRecords = valueType === "object";
  if (areNumbered(keys)) return keysVary || holdsRecords;
  const isCollection = holdsRecords || isCollectionKey(field);
  const areUnlikeFields = (isCollection && keys.length > 1) || !mostKeys(isSpelledAsField);
  if (areUnlikeFields && !keys.some(endsInFieldWord)) return true;
  if (keys.filter((key) => !isSpelledAsField(key)).length > keys.length / 3) {
    if (keysVary || holdsRecords) return keys.length > 2;
    return !keysAreFixed && keys.length >= FEW_KEYS;
  }
  const mostAreOptional = mostKeys((key) => counts.get(key) !== rows.length);
  return holdsRecords && keys.length >= (keysVary || mostAreOptional ? FEW_KEYS : SEVERAL_KEYS);
}

/** The type of the values, if every key holds the same shape. */
function sharedType(rows: Row[], keys: readonly string[]): ValueType | undefined {
  const byKey = new Map(spread(keys, KEYS_COMPARED).map((key) => [key, [] as unknown[]]));
  for (const row of rows) for (const key of Object.keys(row)) byKey.get(key)?.push(row[key]);
  const columns = [...byKey.values()];
  const first = columns[0]?.find((value) => value !== null);
  const outlines = columns.map((values) => outlineOf(values));
  return first === undefined || haveShapes(outlines, 2) ? undefined : typeOfValue(first);
}
