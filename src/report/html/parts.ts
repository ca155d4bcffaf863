import type { Note } from "../../advice/note.ts";
import type { Cell, Heading, Table } from "../table.ts";
import { type Content, html, type Markup } from "./markup.ts";

function classOf(heading: Heading | undefined, cell?: Cell): Content {
  const names = [heading?.align, cell?.tone].filter(Boolean).join(" ");
  return names && html` class="${names}"`;
}

/** Text in which a line does not break at the hyphens of a flag or a format. */
export function prose(text: string): Content {
  return text
    .split(/(\s+)/)
    .map((word) => (/--\w|\+\w+-/.test(word) ? html`<span class="whole">${word}</span>` : word));
}

export function htmlTable({ headings, rows }: Table): Markup {
  const head = headings.map(
    (heading) => html`<th scope="col"${classOf(heading)}>${heading.header}</th>`,
  );
  const cellOf = (cell: Cell, column: number) =>
    html`<td${classOf(headings[column], cell)}>${cell.text}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(cellOf)}</tr>`);
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function bulletList(items: (Note & { tone?: string })[]): Content {
  const listed = items.map(({ text, tone, code = [] }) => {
    const block =
      code.length > 0 && html`<pre>${code.map((line) => html`<code>${prose(line)}</code>`)}</pre>`;
    return html`<li${tone && html` class="${tone}"`}>${prose(text)}${block}</li>`;
  });
  return items.length > 0 && html`<ul>${listed}</ul>`;
}

export function smallPrint(text: string): Content {
  return text && html`<p class="small">${prose(text)}</p>`;
}

export function folded(summary: Content, body: Content): Content {
  return body && html`<details><summary>${summary}</summary>${body}</details>\n`;
}

/** A chart, and the words that explain it. */
export interface Figure {
  title: string;
  hint: string;
  chart: Markup;
  /** What the colours mean, where the chart does not say. */
  key?: { label: string; color: string }[];
}

export function drawFigure(figure: Figure | undefined): Content {
  if (!figure) return false;
  const { title, hint, chart, key } = figure;
  const entries = [...new Map(key?.map(({ label, color }) => [label, color]))];
  const legend = entries.map(
    ([label, color]) => html`<span><i style="background:${color}"></i>${label}</span>`,
  );
  return html`<figure><figcaption><b>${title}</b> <span class="small">${hint}</span></figcaption>${chart}${
    key && html`<p class="key">${legend}</p>`
  }</figure>`;
}

export function figureGrid(figures: (Figure | undefined)[]): Content {
  return figures.some(Boolean) && html`<div class="figures">${figures.map(drawFigure)}</div>`;
}
