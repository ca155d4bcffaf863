import picocolors from "picocolors";
import { sum } from "../support/statistics.ts";
import type { Cell, Heading, Table, Tone } from "./table.ts";
import { printable } from "./text.ts";

const TONES = { good: "green", bad: "red", caution: "yellow", quiet: "dim" } as const;
/** A column of names is never cut below this. A longer name takes a line of its own. */
const MIN_NAME_WIDTH = 19;

interface TextColumn extends Heading {
  /** One or two lines. */
  headerLines: string[];
  cells: Cell[];
  width: number;
}

export function paint(text: string, tone: Tone | undefined, color: boolean): string {
  return tone && text ? picocolors.createColors(color)[TONES[tone]](text) : text;
}

function widest(texts: string[]): number {
  return texts.reduce((max, text) => Math.max(max, Bun.stringWidth(text)), 0);
}

function columnsOf({ headings, rows }: Table, wrapsHeaders: boolean): TextColumn[] {
  return headings.map((heading, index) => {
    const cells = rows
      .flatMap((row) => row[index] ?? [])
      .map((cell) => ({ ...cell, text: printable(cell.text) }));
    const header = printable(heading.header);
    const textWidth = widest(cells.map(({ text }) => text));
    const wraps = wrapsHeaders && Bun.stringWidth(header) > textWidth;
    const headerLines = wraps ? header.split(/ (?=\S*$)/) : [header];
    return { ...heading, headerLines, cells, width: Math.max(textWidth, widest(headerLines)) };
  });
}

function widthOf(columns: TextColumn[], gap: number): number {
  return sum(columns.map((column) => column.width + gap)) - gap;
}

/**
 * The table as aligned lines, with every cell made printable. To fit a `width` it wraps the headers,
 * then narrows the gaps and the names, and at last goes on in a block below.
 */
export function alignedTable(
  table: Table,
  { color = false, width = Infinity }: { color?: boolean; width?: number } = {},
): string {
  const columns = columnsOf(table, widthOf(columnsOf(table, false), 2) > width);
  const excess = widthOf(columns, 1) - width;
  const names = columns.findLast(({ key }) => key);
  if (names && excess > 0 && names.width - excess >= MIN_NAME_WIDTH) names.width -= excess;
  return splitToFit(columns, width)
    .map((block) => drawBlock(block, widthOf(block, 2) <= width ? 2 : 1, color))
    .join("\n\n");
}

function splitToFit(columns: TextColumn[], width: number): TextColumn[][] {
  const keys = columns.filter(({ key }) => key);
  if (widthOf(columns, 1) <= width || keys.length === columns.length) return [columns];
  const blocks: TextColumn[][] = [];
  for (const column of columns.filter(({ key }) => !key)) {
    const last = blocks.at(-1);
    if (last && widthOf([...last, column], 2) <= width) last.push(column);
    else blocks.push([...keys, column]);
  }
  return blocks;
}

function drawBlock(block: TextColumn[], gap: number, color: boolean): string {
  const headerHeight = Math.max(...block.map(({ headerLines }) => headerLines.length));
  const drawn = block.map(({ headerLines, cells, width, align }, index) => {
    const headers = ["", ...headerLines]
      .slice(-headerHeight)
      .map((text): Cell => ({ text, tone: "quiet" }));
    return [...headers, ...cells].map(({ text, tone }) => {
      const painted = paint(text, tone, color);
      const room = width - Bun.stringWidth(text);
      if (room < 0) return `${painted}\n${" ".repeat(widthOf(block.slice(0, index + 1), gap))}`;
      return align === "left" ? painted + " ".repeat(room) : " ".repeat(room) + painted;
    });
  });
  const lines = drawn[0]?.map((_, row) => drawn.map((cells) => cells[row]).join(" ".repeat(gap)));
  return (lines ?? []).map((line) => line.trimEnd()).join("\n");
}
