import picocolors from "picocolors";
import { unweighed, type Verdict, verdictsOf } from "../advice/verdict.ts";
import { type Contest, conditionsOf, contestsByWorkload, titleOf } from "../result/groups.ts";
import type { Result } from "../result/result.ts";
import { alignedTable, paint, TERMINAL_WIDTH } from "./aligned-table.ts";
import { againstBunTable, detailTables, mainTable } from "./figures.ts";
import { legendOf, notesOf } from "./notes.ts";
import { priceListsOf } from "./prices.ts";
import { hasFigures, type Table, type Tone } from "./table.ts";
import { printable, wrap } from "./text.ts";

export function renderTerminal(result: Result, { color }: { color: boolean }): string {
  const pen = terminalPen(color);
  const contests = contestsByWorkload(result).flat();
  return pen.page([
    ...contests.flatMap((contest) => drawContest(contest, pen)),
    pen.paragraph(legendOf(result), "quiet"),
    pen.heading("Verdict"),
    ...verdictsOf(result).flatMap((verdict) => drawVerdict(verdict, pen)),
    pen.paragraph(unweighed(result), "quiet"),
  ]);
}

function drawVerdict(verdict: Verdict, pen: Pen): string[] {
  const { title, headline, sentences } = verdict;
  const { priceLists, assumptions } = priceListsOf(verdict);
  return [
    [pen.heading(`${title}: ${headline}`), ...sentences.map((text) => pen.item(text))].join("\n"),
    ...priceLists.map((list) => `${pen.paragraph(list.title)}\n${pen.table(list.table)}`),
    pen.paragraph(assumptions, "quiet"),
  ];
}

function drawContest(contest: Contest, pen: Pen): string[] {
  const againstBun = againstBunTable(contest);
  const notes = notesOf(contest).map(({ text, tone }) => pen.item(text, tone));
  return [
    `${pen.heading(titleOf(contest))}\n${pen.paragraph(conditionsOf(contest), "quiet")}`,
    ...[mainTable(contest), ...detailTables(contest)].map(pen.table),
    notes.join("\n"),
    ...(hasFigures(againstBun)
      ? [pen.heading(`${titleOf(contest)}, against bun`), pen.table(againstBun)]
      : []),
  ];
}

type Pen = ReturnType<typeof terminalPen>;

/** Everything that it draws is made printable, and fits the terminal. */
export function terminalPen(color: boolean) {
  const { bold } = picocolors.createColors(color);
  const lines = (text: string, indent = 0) => wrap(printable(text), TERMINAL_WIDTH - indent);
  return {
    heading: (text: string) => bold(lines(text).join("\n")),
    paragraph: (text: string, tone?: Tone) => paint(lines(text).join("\n"), tone, color),
    item: (text: string, tone?: Tone) => paint(`- ${lines(text, 2).join("\n  ")}`, tone, color),
    table: (table: Table) => alignedTable(table, { color, width: TERMINAL_WIDTH }),
    page: (blocks: string[]) => `${blocks.filter(Boolean).join("\n\n")}\n`,
  };
}
