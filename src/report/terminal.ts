import picocolors from "picocolors";
import type { Note } from "../advice/note.ts";
import type { Verdict } from "../advice/verdict.ts";
import type { Result } from "../result/result.ts";
import { alignedTable, paint } from "./aligned-table.ts";
import { captionOf, detailLegend, provenanceOf } from "./captions.ts";
import { detailTables } from "./detail-tables.ts";
import { outlineOf, type Section } from "./outline.ts";
import { CHANGES_HEADING, forOneScreen, runtimeAnswerOf } from "./runtimes/answer.ts";
import { summaryTable } from "./summary-table.ts";
import { hasFigures, type Table, type Tone } from "./table.ts";
import { printable } from "./text.ts";

const WIDTH = 80;

type Pen = ReturnType<typeof terminalPen>;

/** Everything that it draws is made printable, and fits the terminal. */
export function terminalPen(color: boolean) {
  const { bold, cyan } = picocolors.createColors(color);
  const wrap = (text: string, indent = 0) =>
    Bun.wrapAnsi(printable(text), WIDTH - indent, { hard: true });
  return {
    heading: (text: string) => bold(wrap(text)),
    paragraph: (text: string, tone?: Tone) => paint(wrap(text), tone, color),
    item: (text: string, tone?: Tone) =>
      paint(`- ${wrap(text, 2).replaceAll("\n", "\n  ")}`, tone, color),
    /** Never wrapped, so that it can be copied. */
    code: (line: string) => `    ${cyan(printable(line))}`,
    table: (table: Table) => alignedTable(table, { color, width: WIDTH }),
    page: (blocks: string[]) => `${blocks.filter(Boolean).join("\n\n")}\n`,
  };
}

function lines(...parts: string[]): string {
  return parts.filter(Boolean).join("\n");
}

function drawSummary(verdict: Verdict, { verdicts, remarksOn }: Section, pen: Pen): string {
  return lines(
    pen.heading(captionOf(verdict, verdicts.length > 1)),
    pen.table(summaryTable(verdict)),
    ...remarksOn(verdict).map(({ text, tone }) => pen.paragraph(text, tone)),
  );
}

function drawDetails(verdict: Verdict, { detailsOn }: Section, pen: Pen): string[] {
  return [
    ...detailTables(verdict).map(({ title, table }) =>
      lines(pen.paragraph(title), pen.table(table)),
    ),
    lines(...detailsOn(verdict).map(({ text }) => pen.item(text))),
  ];
}

function drawSection(section: Section, pen: Pen, details: boolean): string[] {
  const { headline, verdicts, legend, notes, smallPrint, closing } = section;
  const drawNote = ({ text, code = [] }: Note) => lines(pen.item(text), ...code.map(pen.code));
  return [
    ...verdicts.flatMap((verdict, at) => [
      lines(drawSummary(verdict, section, pen), at === 0 ? pen.paragraph(legend, "quiet") : ""),
      ...(details ? drawDetails(verdict, section, pen) : []),
    ]),
    lines(
      pen.heading(headline),
      ...[...notes, ...(details ? section.details : [])].map(drawNote),
      pen.paragraph(smallPrint, "quiet"),
      ...closing.map(({ text, code = [] }) => lines(pen.paragraph(text), ...code.map(pen.code))),
    ),
  ];
}

function drawRuntimes(result: Result, pen: Pen, details: boolean): string[] {
  const whole = runtimeAnswerOf(result);
  if (!whole) return [];
  const [full = "", brief = ""] = [whole.table, whole.briefTable].filter(hasFigures).map(pen.table);
  const table = brief.split("\n").length < full.split("\n").length ? brief : full;
  const { title, findings, legend, remarks, changes } = details
    ? whole
    : forOneScreen(whole, table.split("\n").length);
  const items = (texts: string[]) => texts.map((text) => pen.item(text));
  return [
    lines(pen.heading(title), table, pen.paragraph(legend, "quiet"), ...items(remarks)),
    changes.length > 0 ? lines(pen.heading(CHANGES_HEADING), ...items(changes)) : "",
    lines(...findings.map(pen.heading)),
  ];
}

/** Only the end of the terminal's report: which runtime is faster. Blank for a run on one. */
export function renderRuntimes(result: Result): string {
  const pen = terminalPen(false);
  return pen.page(drawRuntimes(result, pen, false));
}

export function renderTerminal(
  result: Result,
  { color, details }: { color: boolean; details: boolean },
): string {
  const pen = terminalPen(color);
  const { sections, shared, sharedDetails, smallPrint } = outlineOf(result);
  const footnotes = details
    ? [smallPrint, detailLegend(result), provenanceOf(result)]
    : [smallPrint];
  return pen.page([
    ...sections.flatMap((section) => drawSection(section, pen, details)),
    lines(
      ...[...shared, ...(details ? sharedDetails : [])].map(({ text, tone }) =>
        pen.item(text, tone),
      ),
    ),
    ...footnotes.map((text) => pen.paragraph(text, "quiet")),
    ...drawRuntimes(result, pen, details),
  ]);
}
