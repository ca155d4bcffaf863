/** The values seen at one place in the messages, in order, and the message that each came from. */
export class Column<T = unknown> {
  readonly values: T[] = [];
  readonly messageIndexes: number[] = [];

  static of(messages: readonly unknown[]): Column {
    const column = new Column();
    for (const [index, message] of messages.entries()) column.add(message, index);
    return column;
  }

  get size(): number {
    return this.values.length;
  }

  add(value: T, messageIndex: number): void {
    this.values.push(value);
    this.messageIndexes.push(messageIndex);
  }

  each(visit: (value: T, messageIndex: number) => void): void {
    for (let index = 0; index < this.values.length; index++) {
      visit(this.values[index] as T, this.messageIndexes[index] as number);
    }
  }

  countMessages(): number {
    let count = 0;
    let previous = -1;
    for (const index of this.messageIndexes) {
      if (index !== previous) count++;
      previous = index;
    }
    return count;
  }

  map<U>(pick: (value: T) => U): Column<U> {
    const column = new Column<U>();
    this.each((value, messageIndex) => column.add(pick(value), messageIndex));
    return column;
  }

  gather<U>(pick: (value: T) => readonly U[]): Column<U> {
    const column = new Column<U>();
    this.each((value, messageIndex) => {
      for (const item of pick(value)) column.add(item, messageIndex);
    });
    return column;
  }

  groupBy<K>(keyOf: (value: T) => K): Map<K, Column<T>> {
    const groups = new Map<K, Column<T>>();
    this.each((value, messageIndex) => columnAt(groups, keyOf(value)).add(value, messageIndex));
    return groups;
  }
}

export type Row = Record<string, unknown>;

/** One column a key, in order of first appearance. */
export function fieldColumns(rows: Column<Row>): Map<string, Column> {
  const fields = new Map<string, Column>();
  rows.each((row, messageIndex) => {
    for (const key of Object.keys(row)) columnAt(fields, key).add(row[key], messageIndex);
  });
  return fields;
}

/** Reads an own key only, so that an absent `constructor` is absent. */
export function ownValue(row: object, key: string): unknown {
  return Object.hasOwn(row, key) ? (row as Row)[key] : undefined;
}

/** At most `limit` items, evenly spaced. */
export function spread<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  const step = items.length / limit;
  return Array.from({ length: limit }, (_, index) => items[Math.floor(index * step)] as T);
}

export function tally<T>(items: Iterable<T>, counts = new Map<T, number>()): Map<T, number> {
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** In how many rows each key appears. */
export function countKeys(rows: readonly object[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) tally(Object.keys(row), counts);
  return counts;
}

function columnAt<K, T>(columns: Map<K, Column<T>>, key: K): Column<T> {
  let column = columns.get(key);
  if (!column) {
    column = new Column<T>();
    columns.set(key, column);
  }
  return column;
}
