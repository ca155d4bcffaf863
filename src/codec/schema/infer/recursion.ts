import { ANY_INDEX, MAP_KEY, type PathStep } from "../path.ts";
import { isRecord } from "../value-type.ts";
import { Column, countKeys, fieldColumns, itemsOf, ownValue, type Row } from "./column.ts";
import { hasDataKeys } from "./objects.ts";
import { differ, outlineOf } from "./outline.ts";
import type { Place } from "./place.ts";

/** From an object to one of its own type, as in `replies.edges[].node`. */
const MAX_ROUTE_STEPS = 4;
/** Fewer levels may be an envelope inside an envelope. */
const MIN_LEVELS_WITH_UNLIKE_LEAVES = 3;
/** Packed messages, such as `["state", [tick, [[id, [x, y]]]]]`, have fewer levels. */
const MIN_MIXED_ARRAY_LEVELS = 5;

/** The steps from an object to the objects of its own type inside it. The first is a key. */
type Route = PathStep[];

/** If these objects are of a recursive type: they and all the objects of that type inside them. */
export function poolObjects(objects: Column<Row>, place: Place): Column<Row> | undefined {
  const routes: Route[] = [];
  let levels = [objects];
  // One route can reveal another: a call's `args` may only ever appear under a sum's `left`.
  for (;;) {
    const found = findRoutes(Column.concat(levels), routes, place);
    if (found.length === 0) break;
    routes.push(...found);
    levels = descend(objects, (level) =>
      Column.concat(routes.map((route) => follow(level, route))),
    );
  }
  return routes.length > 0 && isRecursive(levels, routes) ? Column.concat(levels) : undefined;
}

/** The same for arrays that hold both arrays and other values, level after level. */
export function poolArrays(arrays: Column<unknown[]>): Column<unknown[]> | undefined {
  const levels = descend(arrays, (level) => level.flatMap((items) => items.filter(Array.isArray)));
  const isMixed = (items: unknown[]): boolean =>
    items.some(Array.isArray) && !items.every(Array.isArray);
  const mixedLevels = levels.filter(({ values }) => values.some(isMixed));
  return mixedLevels.length >= MIN_MIXED_ARRAY_LEVELS ? Column.concat(levels) : undefined;
}

function descend<T>(top: Column<T>, next: (level: Column<T>) => Column<T>): Column<T>[] {
  const levels: Column<T>[] = [];
  for (let level = top; level.size > 0; level = next(level)) levels.push(level);
  return levels;
}

function follow(objects: Column<Row>, route: Route): Column<Row> {
  const take = (value: unknown, step: PathStep): unknown[] => {
    if (step === ANY_INDEX) return itemsOf(value);
    if (!isRecord(value)) return [];
    return step === MAP_KEY ? Object.values(value) : [ownValue(value, step)];
  };
  return route
    .reduce<Column>((column, step) => column.flatMap((value) => take(value, step)), objects)
    .filter(isRecord);
}

/** Routes that start at a new key, and lead to objects like those that they start from. */
function findRoutes(objects: Column<Row>, known: Route[], place: Place): Route[] {
  const { survey, pooled } = place.context;
  const { nestedKeys } = survey;
  const knownKeys = known.map(([key]) => key as string);
  const hasNestedKey = (row: Row): boolean => Object.keys(row).some((key) => nestedKeys.has(key));
  if (nestedKeys.size === 0 || !objects.values.some(hasNestedKey) || hasDataKeys(objects, place))
    return [];

  const having = ({ values }: Column<Row>, key: string): Row[] =>
    values.filter((row) => Object.hasOwn(row, key));
  const areAlike = (inner: Column<Row>, key: string): boolean => {
    const holders = having(inner, key);
    return holders.length > 0 && !differ(outlineOf(having(objects, key), 1), outlineOf(holders, 1));
  };
  const search = (column: Column, at: Place, keys: string[]): Route[] => {
    const route = at.steps.slice(place.steps.length);
    // Pooling would move private values to a public path.
    if (column.size === 0 || route.length > MAX_ROUTE_STEPS || at.privacy !== place.privacy)
      return [];
    const inner = column.filter((value): value is Row => isRecord(value) && !pooled.has(value));
    if (keys.some((key) => areAlike(inner, key))) return [route];
    const items = column.flatMap(itemsOf);
    const children: [Place, Column][] = hasDataKeys(inner, at)
      ? [[at.atValuesOf(countKeys(inner.values).keys()), inner.flatMap(Object.values)]]
      : [...fieldColumns(inner)].map(([key, values]) => [at.at(key), values]);
    return [[at.at(ANY_INDEX), items] as const, ...children].flatMap(([child, values]) =>
      search(values, child, keys),
    );
  };
  return [...fieldColumns(objects)].flatMap(([key, column]) => {
    const keys = nestedKeys.has(key) ? [key, ...knownKeys] : knownKeys;
    return keys.length === 0 || knownKeys.includes(key) ? [] : search(column, place.at(key), keys);
  });
}

/** The innermost objects must resemble the others, or else the nesting must be deep and frequent. */
function isRecursive(levels: Column<Row>[], routes: Route[]): boolean {
  const isBranch = (row: Row): boolean => routes.some(([key]) => Object.hasOwn(row, key as string));
  const inner = Column.concat(levels.slice(1)).values;
  const branches = inner.filter(isBranch);
  const branchKeys = countKeys(branches);
  const leafKeys = inner.flatMap((row) => (isBranch(row) ? [] : Object.keys(row)));
  if (leafKeys.filter((key) => branchKeys.has(key)).length >= leafKeys.length / 2) return true;
  const depth = levels.filter(({ values }) => values.some(isBranch)).length;
  return depth >= MIN_LEVELS_WITH_UNLIKE_LEAVES && branches.length >= inner.length / 10;
}
