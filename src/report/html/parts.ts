import { type Cell, type Heading, type Table, withoutBars } from "../table.ts";
import { type Content, html, type Markup } from "./markup.ts";
import type { Palette } from "./palette.ts";

function swatch(color: string): Markup {
  return html`<i class="swatch" style="background:${color}"></i>`;
}

function classOf(heading: Heading | undefined, cell?: Cell): Content {
  const names = [heading?.align, cell?.tone].filter(Boolean).join(" ");
  return names && html` class="${names}"`;
}

/** Bars are left out, since the page has charts. */
export function htmlTable(table: Table, palette: Palette): Markup {
  const { headings, rows } = withoutBars(table);
  const head = headings.map(
    (heading) => html`<th scope="col"${classOf(heading)}>${heading.header}</th>`,
  );
  const cellOf = (cell: Cell, column: number) =>
    html`<td${classOf(headings[column], cell)}>${cell.format !== undefined && swatch(palette(cell.format))}${cell.text}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(cellOf)}</tr>`);
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function bulletList(items: { text: string; tone?: string }[]): Content {
  const listed = items.map(
    ({ text, tone }) => html`<li${tone && html` class="${tone}"`}>${text}</li>`,
  );
  return items.length > 0 && html`<ul>${listed}</ul>`;
}

/** A chart with its numbers. */
export interface Figure {
  title: string;
  hint: string;
  chart: Markup;
  /** What the colours mean, where the chart does not say. */
  key?: { label: string; color: string }[];
  table: Table;
}

export function drawFigure({ title, hint, chart, key, table }: Figure, palette: Palette): Markup {
  const entries = [...new Map(key?.map(({ label, color }) => [label, color]))];
  const legend = entries.map(([label, color]) => html`<span>${swatch(color)}${label}</span>`);
  return html`<figure><figcaption><b>${title}</b><small>${hint}</small></figcaption>${chart}${
    key && html`<p class="key">${legend}</p>`
  }<details><summary>Table</summary>${htmlTable(table, palette)}</details></figure>`;
}

export function figureGrid(figures: (Figure | undefined)[], palette: Palette): Content {
  const drawn = figures.flatMap((figure) => (figure ? drawFigure(figure, palette) : []));
  return drawn.length > 0 && html`<div class="figures">${drawn}</div>`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
