export type Tone = "good" | "bad" | "caution" | "quiet";

export interface Cell {
  text: string;
  tone?: Tone;
}

export interface Heading {
  header: string;
  /** The default is right, as for numbers. */
  align?: "left" | "right";
  /** Names the row, so it is repeated where a wide table is split. */
  key?: boolean;
}

export interface Column<Item> extends Heading {
  cell(item: Item): Cell | string | undefined;
}

/** What every renderer draws. Its text is raw: each renderer escapes it in its own way. */
export interface Table {
  headings: Heading[];
  rows: Cell[][];
}

/** One row per item. A column that is undefined for every item is left out. */
export function tabulate<Item>(items: readonly Item[], columns: readonly Column<Item>[]): Table {
  const filled = columns
    .map(({ cell, ...heading }) => ({ heading, cells: items.map((item) => cell(item)) }))
    .filter(({ cells }) => cells.some((cell) => cell !== undefined));
  return {
    headings: filled.map(({ heading }) => heading),
    rows: items.map((_, row) =>
      filled.map(({ cells }) => {
        const cell = cells[row] ?? { text: "-", tone: "quiet" };
        return typeof cell === "string" ? { text: cell } : cell;
      }),
    ),
  };
}

/** Whether the table holds anything besides the names of its rows. */
export function hasFigures(table: Table): boolean {
  return table.headings.some((heading) => !heading.key);
}
