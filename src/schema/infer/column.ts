/** The values at one path of the messages, in order, each with the index of its message. */
export class Column<T = unknown> {
  constructor(
    readonly values: T[] = [],
    readonly messageIndexes: number[] = [],
  ) {}

  static of(messages: readonly unknown[]): Column {
    return new Column([...messages], [...messages.keys()]);
  }

  get size(): number {
    return this.values.length;
  }

  map<U>(pick: (value: T) => U): Column<U> {
    return new Column(this.values.map(pick), this.messageIndexes);
  }

  flatMap<U>(pick: (value: T) => readonly U[]): Column<U> {
    const items = this.split<0, U>((value, add) => {
      for (const item of pick(value)) add(0, item);
    });
    return items.get(0) ?? new Column();
  }

  groupBy<K>(keyOf: (value: T) => K): Map<K, Column<T>> {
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
      column.values.push(item);
      column.messageIndexes.push(this.messageIndexes[at] as number);
    };
    for (; at < this.size; at++) visit(this.values[at] as T, add);
    return columns;
  }
}

export type Row = Record<string, unknown>;

export function fieldColumns(rows: Column<Row>): Map<string, Column> {
  return rows.split((row, add) => {
    for (const key of Object.keys(row)) add(key, row[key]);
  });
}

/** At most `limit` items, evenly spaced. */
export function spread<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  const step = items.length / limit;
  return Array.from({ length: limit }, (_, index) => items[Math.floor(index * step)] as T);
}

/** In how many rows each key appears. */
export function countKeys(rows: readonly object[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) {
    for (const key of Object.keys(row)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
