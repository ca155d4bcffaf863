import picocolors from "picocolors";
import { sum } from "../stats/interval.ts";
import type { Cell, Heading, Table, Tone } from "./table.ts";
import { printable } from "./text.ts";

export const TERMINAL_WIDTH = 100;

const BAR_WIDTH = { min: 5, max: 20 };
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const TONES = { good: "green", bad: "red", caution: "yellow", quiet: "dim" } as const;

interface Laid extends Heading {
  cells: Cell[];
  isBar: boolean;
  width: number;
}

export function paint(text: string, tone: Tone | undefined, color: boolean): string {
  return tone && text ? picocolors.createColors(color)[TONES[tone]](text) : text;
}

/**
 * The table as aligned lines, with every cell made printable. Given a `width`, bars and gaps
 * shrink to fit it, and columns that still do not fit go on in a block below.
 */
export function alignedTable(
  table: Table,
  { color = false, width = Infinity }: { color?: boolean; width?: number } = {},
): string {
  const columns = table.headings.map((heading, index): Laid => {
    const header = printable(heading.header);
    const cells = table.rows
      .flatMap((row) => row[index] ?? [])
      .map((cell) => ({ ...cell, text: printable(cell.text) }));
    const isBar = cells.some((cell) => cell.bar);
    const widest = cells.reduce((max, { text }) => Math.max(max, Bun.stringWidth(text)), 0);
    const min = isBar ? BAR_WIDTH.min : widest;
    return { ...heading, header, cells, isBar, width: Math.max(min, Bun.stringWidth(header)) };
  });
  return splitToFit(columns, width)
    .map((block) => drawBlock(block, width, color))
    .join("\n\n");
}

function widthOf(columns: Laid[], gap: number): number {
  return sum(columns.map((column) => column.width + gap)) - gap;
}

function splitToFit(columns: Laid[], width: number): Laid[][] {
  if (widthOf(columns, 1) <= width) return [columns];
  const keys = columns.filter((column) => column.key);
  const blocks: Laid[][] = [];
  for (const column of columns.filter(({ key }) => !key)) {
    const last = blocks.at(-1);
    if (last && widthOf([...last, column], 2) <= width) last.push(column);
    else blocks.push([...keys, column]);
  }
  return blocks;
}

function drawBlock(block: Laid[], width: number, color: boolean): string {
  const gap = widthOf(block, 2) <= width ? 2 : 1;
  const spare = Math.max(0, width - widthOf(block, gap));
  const drawn = block.map((column) => {
    const room = column.isBar ? Math.min(BAR_WIDTH.max, column.width + spare) : column.width;
    const header: Cell = { text: column.header, tone: "quiet" };
    return [header, ...column.cells].map((cell) => {
      const text = cell.bar ? drawBar(cell.bar, room) : cell.text;
      const padding = " ".repeat(Math.max(0, room - Bun.stringWidth(text)));
      const painted = paint(text, cell.tone, color);
      return column.align === "left" ? painted + padding : padding + painted;
    });
  });
  const lines = drawn[0]?.map((_, row) => drawn.map((cells) => cells[row]).join(" ".repeat(gap)));
  return (lines ?? []).map((line) => line.trimEnd()).join("\n");
}

function drawBar({ share, floorShare }: NonNullable<Cell["bar"]>, width: number): string {
  const eighths = Math.max(1, Math.round(share * width * 8));
  const whole = Math.floor(eighths / 8);
  const floor = Math.min(whole, Math.round(floorShare * width));
  return "░".repeat(floor) + "█".repeat(whole - floor) + EIGHTHS[eighths % 8];
}
