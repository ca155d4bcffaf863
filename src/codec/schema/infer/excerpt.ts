import { isRecord } from "../value-type.ts";
import { MAX_TUPLE_LENGTH } from "./arrays.ts";
import { spread } from "./column.ts";
import { MAX_NAMES } from "./warnings.ts";

/** Each item that is kept gets about this many values of the budget, if there are enough. */
const VALUES_PER_ITEM = 8;

export function countValues(value: unknown): number {
  const items: unknown[] = Array.isArray(value)
    ? value
    : isRecord(value)
      ? Object.values(value)
      : [];
  let count = 1;
  for (const item of items) count += typeof item === "object" ? countValues(item) : 1;
  return count;
}

/**
 * A copy with roughly `budget` values. Lists and maps lose items, but stay too long to be taken for
 * tuples and records.
 */
export function excerpt(value: unknown, budget: number): unknown {
  const wanted = Math.floor(budget / VALUES_PER_ITEM);
  if (Array.isArray(value)) {
    const items = spread(value, Math.max(wanted, MAX_TUPLE_LENGTH + 1));
    return items.map((item) => excerpt(item, budget / items.length));
  }
  if (!isRecord(value)) return value;
  const keys = spread(Object.keys(value), Math.max(wanted, MAX_NAMES + 1));
  return Object.fromEntries(keys.map((key) => [key, excerpt(value[key], budget / keys.length)]));
}
