import { typeOfValue, type ValueType } from "../value-type.ts";
import { type Column, fieldColumns, type Row, spread } from "./column.ts";
import {
  areNumbered,
  isData,
  isDirectoryField,
  isIdentifying,
  isPrefixedId,
  isSpelledAsField,
} from "./names.ts";
import { countShapes, outlineOf } from "./outline.ts";

/** A hand-written type seldom has more fields than this with values of one type. */
const MANY_KEYS = 128;
const SEVERAL_KEYS = 8;
const FEW_KEYS = 4;
const KEYS_COMPARED = 32;
const MIN_ROWS_FOR_FIXED_KEYS = 5;

/** Whether the keys of these objects are data rather than the names of fields. */
export function isMap(rows: Column<Row>, parentKey: string): boolean {
  const fields = fieldColumns(rows);
  const keys = [...fields.keys()];
  const columns = [...fields.values()];
  const mostKeys = (test: (key: string) => boolean) => keys.filter(test).length > keys.length / 2;
  if (keys.some(isIdentifying) || mostKeys((key) => isData(key) || isPrefixedId(key))) return true;

  const entries = columns.reduce((total, column) => total + column.size, 0);
  const keysVary = entries < 0.75 * keys.length * rows.size;
  const keysRarelyRepeat =
    keysVary && keys.length >= SEVERAL_KEYS && entries < 2 * keys.length && rows.size >= 4;
  if (keysRarelyRepeat && keys.length > MANY_KEYS) return true;

  const valueType = sharedType(columns);
  if (!valueType) return false;
  const keysAreFixed = !keysVary && rows.size >= MIN_ROWS_FOR_FIXED_KEYS;
  if (keysRarelyRepeat || (keys.length > MANY_KEYS && !keysAreFixed)) return true;

  const holdsRecords = valueType === "object";
  if (isDirectoryField(parentKey) && (holdsRecords || keys.length >= FEW_KEYS)) return true;
  if (areNumbered(keys)) return keysVary || holdsRecords;
  if (keys.filter((key) => !isSpelledAsField(key)).length > keys.length / 3) {
    if (keysVary || holdsRecords) return keys.length > 2;
    return !keysAreFixed && keys.length >= FEW_KEYS;
  }
  const mostAreOptional = mostKeys((key) => fields.get(key)?.size !== rows.size);
  return holdsRecords && keys.length >= (keysVary || mostAreOptional ? FEW_KEYS : SEVERAL_KEYS);
}

/** The type of the values, if every key holds the same shape. */
function sharedType(columns: Column[]): ValueType | undefined {
  const outlines = spread(columns, KEYS_COMPARED).map((column) => outlineOf(column.values));
  const first = columns[0]?.values.find((value) => value !== null);
  return first !== undefined && countShapes(outlines) === 1 ? typeOfValue(first) : undefined;
}
