import type { Note } from "../advice/note.ts";
import type { Verdict } from "../advice/verdict.ts";
import type { Result } from "../result/result.ts";
import { captionOf, detailLegend, detailRemarks, provenanceOf, tableRemarks } from "./captions.ts";
import { detailTables } from "./detail-tables.ts";
import { outlineOf, type Section } from "./outline.ts";
import { summaryTable } from "./summary-table.ts";
import type { Table } from "./table.ts";
import { printable } from "./text.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** Text that GitHub shows as it is: no markup, table break, mathematics, link or mention. */
export function plain(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~$#]/g, "\\$&")
    .replace(/[<>&]/g, (mark) => ENTITIES[mark] ?? mark)
    .replace(/@(?=\w)|:(?=\/\/)|(?<=www)\./gi, "$&&#8203;");
}

/** At the start of a line, more than that would be markup: a list's marker, a rule, an indent. */
export function line(text: string): string {
  return plain(text.trim()).replace(/^(\d*)([-+=]|(?<=\d)[.)])/, "$1\\$2");
}

/** Code is indented and not fenced, since nothing in it can end an indented block. */
export function list(items: Note[]): string {
  const block = (code: string[]) =>
    `\n\n${code.map((text) => `      ${printable(text)}\n`).join("")}`;
  return items
    .map(({ text, code }) => `- ${line(text)}${code?.length ? block(code) : ""}`)
    .join("\n");
}

export function markdownTable({ headings, rows }: Table): string {
  return [
    headings.map(({ header }) => plain(header)),
    headings.map(({ align }) => (align === "left" ? ":--" : "--:")),
    ...rows.map((row) => row.map(({ text }) => plain(text))),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function writeSummary(verdict: Verdict, _: number, all: Verdict[]): string[] {
  const { group } = verdict;
  return [
    line(captionOf(verdict, all.length > 1)),
    group.measured.length > 0 ? markdownTable(summaryTable(verdict)) : "",
    list(tableRemarks(verdict)),
  ];
}

function writeDetails(verdict: Verdict): string[] {
  return [
    ...detailTables(verdict).flatMap(({ title, table }) => [
      `#### ${plain(`${verdict.group.title}: ${title}`)}`,
      markdownTable(table),
    ]),
    list(detailRemarks(verdict.group)),
  ];
}

function writeSection({
  workload,
  headline,
  verdicts,
  legend,
  notes,
  smallPrint,
  details,
  closing,
}: Section): string[] {
  return [
    `## ${plain(`${workload}: ${headline}`)}`,
    list([...notes, ...closing]),
    ...verdicts.flatMap(writeSummary),
    line(`${legend} ${smallPrint}`),
    "<details><summary>Details</summary>",
    list(details),
    ...verdicts.flatMap(writeDetails),
    "</details>",
  ];
}

export function renderMarkdown(result: Result): string {
  const { sections, smallPrint } = outlineOf(result);
  const warnings = list(result.warnings.map((text) => ({ text })));
  const blocks = [
    ...sections.flatMap(writeSection),
    ...(warnings ? ["## Warnings", warnings] : []),
    "## Notes",
    ...[smallPrint, detailLegend(result), provenanceOf(result)].map(line),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
