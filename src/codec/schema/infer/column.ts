import { seededRandom } from "../../../support/random.ts";

const PART_SIZE = 8192;

/** The values at one path of the messages, in order, each with the index of its message. */
export class Column<T = unknown> {
  constructor(
    readonly values: T[] = [],
    readonly messageIndexes: number[] = [],
  ) {}

  static of(messages: readonly unknown[]): Column {
    return new Column([...messages], [...messages.keys()]);
  }

  static concat<T>(columns: Column<T>[]): Column<T> {
    const indexes = columns.flatMap((column) => column.messageIndexes);
    return new Column(
      columns.flatMap((column) => column.values),
      indexes,
    );
  }

  get size(): number {
    return this.values.length;
  }

  /** The column itself, or an even sample of it if it is long. */
  part(): Column<T> {
    if (this.size <= PART_SIZE) return this;
    return new Column(
      [...spread(this.values, PART_SIZE)],
      [...spread(this.messageIndexes, PART_SIZE)],
    );
  }

  map<U>(pick: (value: T) => U): Column<U> {
    return new Column(this.values.map(pick), this.messageIndexes);
  }

  flatMap<U>(pick: (value: T) => readonly U[]): Column<U> {
    const column = new Column<U>();
    for (const [at, value] of this.values.entries()) {
      for (const item of pick(value)) column.#add(item, this.messageIndexes[at] as number);
    }
    return column;
  }

  filter<U extends T>(keep: (value: T) => value is U): Column<U>;
  filter(keep: (value: T) => boolean): Column<T>;
  filter(keep: (value: T) => boolean): Column<T> {
    return this.groupBy(keep).get(true) ?? new Column();
  }

  groupBy<K>(keyOf: (value: T) => K): Map<K, Column<T>> {
    const keys = this.values.slice(0, 1).map(keyOf);
    // Most columns are uniform, and the largest are worth not copying.
    if (this.values.every((value) => keyOf(value) === keys[0]))
      return new Map(keys.map((key) => [key, this]));
    return this.split((value, add) => add(keyOf(value), value));
  }

  /** One column per key that `visit` adds a value to, in order of first appearance. */
  split<K, U>(visit: (value: T, add: (key: K, item: U) => void) => void): Map<K, Column<U>> {
    const columns = new Map<K, Column<U>>();
    let at = 0;
    const add = (key: K, item: U): void => {
      let column = columns.get(key);
      if (!column) {
        column = new Column();
        columns.set(key, column);
      }
      column.#add(item, this.messageIndexes[at] as number);
    };
    for (; at < this.size; at++) visit(this.values[at] as T, add);
    return columns;
  }

  #add(value: T, messageIndex: number): void {
    this.values.push(value);
    this.messageIndexes.push(messageIndex);
  }
}

export type Row = Record<string, unknown>;

export function fieldColumns(rows: Column<Row>): Map<string, Column> {
  return rows.split((row, add) => {
    for (const key of Object.keys(row)) add(key, row[key]);
  });
}

export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Reads an own key only, so that an absent `constructor` is absent. */
export function ownValue(row: object, key: string | number): unknown {
  return Object.hasOwn(row, key) ? (row as Row)[key] : undefined;
}

/** At most `limit` items, one from each equal stretch, so that a periodic mix keeps its shares. */
export function spread<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  const step = items.length / limit;
  const random = seededRandom(limit);
  return Array.from({ length: limit }, (_, at) => items[Math.floor((at + random()) * step)] as T);
}

/** In how many rows each key appears. */
export function countKeys(rows: readonly object[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) {
    for (const key of Object.keys(row)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
