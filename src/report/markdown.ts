import type { Note } from "../advice/note.ts";
import type { Verdict } from "../advice/verdict.ts";
import type { Result } from "../result/result.ts";
import { captionOf, detailLegend, provenanceOf } from "./captions.ts";
import { detailTables } from "./detail-tables.ts";
import { outlineOf, type Section } from "./outline.ts";
import { CHANGES_HEADING, forOneScreen, runtimeAnswerOf } from "./runtimes/answer.ts";
import { summaryTable } from "./summary-table.ts";
import { hasFigures, type Table } from "./table.ts";
import { printable } from "./text.ts";
import { warningsOf } from "./warnings.ts";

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

function writeSummary(verdict: Verdict, { verdicts, remarksOn }: Section): string[] {
  const { group } = verdict;
  return [
    line(captionOf(verdict, verdicts.length > 1)),
    group.measured.length > 0 ? markdownTable(summaryTable(verdict)) : "",
    list(remarksOn(verdict)),
  ];
}

function writeDetails(verdict: Verdict, { detailsOn }: Section): string[] {
  return [
    ...detailTables(verdict).flatMap(({ title, table }) => [
      `#### ${plain(`${verdict.group.title}: ${title}`)}`,
      markdownTable(table),
    ]),
    list(detailsOn(verdict)),
  ];
}

function writeSection(section: Section): string[] {
  const { workload, headline, verdicts, legend, notes, smallPrint, details, closing } = section;
  return [
    `## ${plain(`${workload}: ${headline}`)}`,
    list([...notes, ...closing]),
    ...verdicts.flatMap((verdict) => writeSummary(verdict, section)),
    line(`${legend} ${smallPrint}`),
    "<details><summary>Details</summary>",
    list(details),
    ...verdicts.flatMap((verdict) => writeDetails(verdict, section)),
    "</details>",
  ];
}

function listTexts(texts: string[]): string {
  return list(texts.map((text) => ({ text })));
}

function writeRuntimes(result: Result): string[] {
  const whole = runtimeAnswerOf(result);
  if (!whole) return [];
  const { title, findings, table, legend, remarks, changes } = forOneScreen(
    whole,
    whole.rows.length + 2,
  );
  return [
    `## ${plain(title)}`,
    listTexts(findings),
    hasFigures(table) ? markdownTable(table) : "",
    line(legend),
    listTexts(remarks),
    ...(changes.length > 0 ? [`### ${CHANGES_HEADING}`, listTexts(changes)] : []),
  ];
}

export function renderMarkdown(result: Result): string {
  const { sections, shared, sharedDetails, smallPrint } = outlineOf(result);
  const warnings = listTexts(warningsOf(result));
  const blocks = [
    ...sections.flatMap(writeSection),
    ...(warnings ? ["## Warnings", warnings] : []),
    "## Notes",
    list([...shared, ...sharedDetails]),
    ...[smallPrint, detailLegend(result), provenanceOf(result)].map(line),
    ...writeRuntimes(result),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
