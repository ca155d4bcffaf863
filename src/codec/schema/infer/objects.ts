import { type Column, countKeys, type Row } from "./column.ts";
import { mayBeFields } from "./gate.ts";
import { isMap } from "./maps.ts";
import { Place } from "./place.ts";
import { splitByTags, type Tagged } from "./tags.ts";
import { isPatchKey } from "./vocabulary.ts";
import { MAX_NAMES } from "./warnings.ts";

const MAX_SHAPE_SPLITS = 3;
/** With fewer rows, shapes that share keys are read as one object with optional fields. */
const MIN_ROWS_PER_SHAPE = 4;

/** Knows nothing of a capture, so keys are judged by their spelling alone. */
const NOWHERE = Place.start([], {});

/** Objects that share one variant of the schema. */
export interface ObjectGroup extends Tagged<Row> {
  isMap: boolean;
  /** Keys that all of these objects have and no other shape does, if told apart by shape. */
  ownKeys: string[];
}

type Shape = Pick<ObjectGroup, "rows" | "ownKeys">;

/**
 * Sorts objects into the variants of a union: by tag where there is one, and else by shape. With a
 * `place` the groups are meant for a schema, and not only to be named.
 */
export function groupObjects(objects: Column<Row>, place?: Place): ObjectGroup[] {
  return splitByTags(objects, place).flatMap(({ rows, tags }) => {
    const whole = { rows, ownKeys: [] };
    if (place ? hasDataKeys(rows, place) : hasDataKeys(rows.part(), NOWHERE))
      return [{ ...whole, tags, isMap: true }];
    const shapes = tags.size > 0 ? [whole] : splitByShape(whole);
    return (place && arePartialUpdates(shapes, place) ? [whole] : shapes).map((shape) => {
      const isTooWide = place !== undefined && countKeys(shape.rows.values).size > MAX_NAMES;
      if (isTooWide) place?.warn("too-many-fields");
      return { ...shape, tags, isMap: isTooWide };
    });
  });
}

/** Whether a schema has these objects as a map: for their shape, or to keep a key out of it. */
export function hasDataKeys(objects: Column<Row>, place: Place): boolean {
  return (
    isMap(objects, place.field) || !mayBeFields(countKeys(objects.values), objects.size, place)
  );
}

/** Single values that have not yet appeared together, such as `speed` and `charge`, soon may. */
function arePartialUpdates(shapes: Shape[], place: Place): boolean {
  const substantial = shapes.filter(({ rows, ownKeys }) =>
    ownKeys.some(
      (key, index) => index > 0 || rows.values.some((row) => row[key] instanceof Object),
    ),
  );
  const rows = shapes.map((shape) => shape.rows.values[0] as Row);
  const shareAKey = Object.keys(rows[0] as Row).some((key) =>
    rows.every((row) => Object.hasOwn(row, key)),
  );
  return isPatchKey(place.key) || substantial.length < (place.isMessage && !shareAKey ? 1 : 2);
}

/** Keys that never appear together, apart from those that all rows have, mark different shapes. */
function splitByShape(whole: Shape, splitsLeft = MAX_SHAPE_SPLITS): Shape[] {
  const { rows } = whole;
  const counts = countKeys(rows.values);
  const common = new Set([...counts.keys()].filter((key) => counts.get(key) === rows.size));
  if (splitsLeft === 0 || common.size === counts.size) return [whole];

  const familyOf = linkKeys(rows.values, common);
  const families = rows.groupBy((row) => {
    const key = Object.keys(row).find((name) => !common.has(name));
    return key === undefined ? key : familyOf(key);
  });
  const shapes = [...families.values()].map((family) => ({
    rows: family,
    ownKeys: Object.keys(family.values[0] as Row).filter(
      (key) => !common.has(key) && counts.get(key) === family.size,
    ),
  }));

  const marked = shapes.filter((shape) => shape.ownKeys.length > 0).length;
  const emptyObjects = common.size === 0 && families.has(undefined) ? 1 : 0;
  const areDistinct = marked >= 2 && marked + emptyObjects === shapes.length;
  const areNotJustOptional =
    common.size === 0 ||
    (rows.size >= MIN_ROWS_PER_SHAPE * shapes.length &&
      shapes.some((shape) => shape.ownKeys.length > 1));
  if (!areDistinct || !areNotJustOptional || shapes.length > MAX_NAMES) return [whole];
  shapes.sort((a, b) => b.rows.size - a.rows.size);
  return shapes.flatMap((shape) => splitByShape(shape, splitsLeft - 1));
}

/** Union-find: maps all keys that appear together, directly or through others, to one of them. */
function linkKeys(rows: readonly Row[], ignored: Set<string>): (key: string) => string {
  const parents = new Map<string, string>();
  const find = (key: string): string => {
    let root = key;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const row of rows) {
    let first: string | undefined;
    for (const key of Object.keys(row)) {
      if (ignored.has(key)) continue;
      const root = find(key);
      first ??= root;
      if (root !== first) parents.set(root, first);
    }
  }
  return find;
}
