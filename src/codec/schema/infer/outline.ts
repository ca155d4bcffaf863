import { isRecord, typeOfValue, type ValueType } from "../value-type.ts";
import { spread } from "./column.ts";
import { isData } from "./names.ts";

const DEPTH = 3;
const VALUES_EXAMINED = 32;
/** A path that only a few of many values reach may have its shape by chance. */
const MIN_VALUES = 4;
const KEYS_EXAMINED = 64;
const ITEMS_EXAMINED = 4;

/** The approximate structure of some values, from a sample of fixed size. */
export interface Outline {
  /** Null is left out, since a value of any type may be nullable. */
  types: Set<ValueType>;
  fields: Map<string, { required: boolean; outline: Outline }>;
  items?: Outline;
}

export function outlineOf(
  values: readonly unknown[],
  depth = DEPTH,
  minValues = Math.min(values.length, MIN_VALUES),
): Outline {
  const examined = values.length < minValues ? [] : spread(values, VALUES_EXAMINED);
  const outline: Outline = { types: new Set(examined.map(typeOfValue)), fields: new Map() };
  outline.types.delete("null");
  if (depth === 0) return outline;

  const records = examined.filter(isRecord);
  const entries = records.flatMap((record) =>
    Object.keys(record)
      .slice(0, KEYS_EXAMINED)
      .map((key) => [key, record[key]] as const),
  );
  for (const [key, group] of Map.groupBy(entries, ([name]) => name)) {
    const children = group.map(([, value]) => value);
    const required = children.length === records.length && !isData(key);
    outline.fields.set(key, { required, outline: outlineOf(children, depth - 1, minValues) });
  }

  const items = examined.filter(Array.isArray).flatMap((array) => array.slice(0, ITEMS_EXAMINED));
  if (items.length > 0) outline.items = outlineOf(items, depth - 1, minValues);
  return outline;
}

/** Whether they have different types somewhere, or one always has a key that the other never has. */
export function differ(a: Outline, b: Outline): boolean {
  if (a.types.size === 0 || b.types.size === 0) return false;
  if (![...a.types].some((type) => b.types.has(type))) return true;
  if (a.items && b.items && differ(a.items, b.items)) return true;
  for (const [key, field] of a.fields) {
    const other = b.fields.get(key);
    if (other ? differ(field.outline, other.outline) : field.required) return true;
  }
  return [...b.fields].some(([key, field]) => field.required && !a.fields.has(key));
}

/** Whether at least `count` of the outlines all differ from each other. */
export function haveShapes(outlines: readonly Outline[], count: number): boolean {
  const shapes: Outline[] = [];
  return outlines.some(
    (outline) => shapes.every((shape) => differ(shape, outline)) && shapes.push(outline) >= count,
  );
}
