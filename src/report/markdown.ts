import { unweighed, type Verdict, verdictsOf } from "../advice/verdict.ts";
import { type Contest, conditionsOf, contestsByWorkload, titleOf } from "../result/groups.ts";
import type { Result } from "../result/result.ts";
import { againstBunTable, detailTables, mainTable } from "./figures.ts";
import { legendOf, machineOf, notesOf, versionsOf } from "./notes.ts";
import { priceListsOf } from "./prices.ts";
import { hasFigures, type Table, withoutBars } from "./table.ts";
import { printable } from "./text.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** Text that GitHub shows as it is: no markup, table break, mathematics, link or mention. */
function plain(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~$#]/g, "\\$&")
    .replace(/[<>&]/g, (mark) => ENTITIES[mark] ?? mark)
    .replace(/@(?=\w)|:(?=\/\/)|(?<=www)\./gi, "$&&#8203;");
}

/** At the start of a line, more than that would be markup: a list's marker, a rule, an indent. */
function line(text: string): string {
  return plain(text.trim()).replace(/^(\d*)([-+=]|(?<=\d)[.)])/, "$1\\$2");
}

function list(items: string[]): string {
  return items.map((item) => `- ${line(item)}`).join("\n");
}

function markdownTable(table: Table): string {
  const { headings, rows } = withoutBars(table);
  return [
    headings.map(({ header }) => plain(header)),
    headings.map(({ align }) => (align === "left" ? ":--" : "--:")),
    ...rows.map((row) => row.map(({ text }) => plain(text))),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function tables(all: Table[]): string[] {
  return all.filter(hasFigures).map(markdownTable);
}

function folded(summary: string, blocks: string[]): string[] {
  return blocks.length > 0
    ? [`<details><summary>${summary}</summary>`, ...blocks, "</details>"]
    : [];
}

function writeVerdict(verdict: Verdict): string[] {
  const { title, headline, sentences } = verdict;
  const { priceLists, assumptions } = priceListsOf(verdict);
  return [
    `### ${plain(`${title}: ${headline}`)}`,
    list(sentences),
    ...priceLists.flatMap((prices) => [`${line(prices.title)}:`, markdownTable(prices.table)]),
    line(assumptions),
  ];
}

function writeContest(contest: Contest): string[] {
  const againstBun = tables([againstBunTable(contest)]);
  return [
    `### ${plain(titleOf(contest))}`,
    line(conditionsOf(contest)),
    ...tables([mainTable(contest)]),
    list(notesOf(contest).map(({ text }) => text)),
    ...againstBun.flatMap((table) => [`${line(contest.runtime)} against bun:`, table]),
    ...folded("More figures", tables(detailTables(contest))),
  ];
}

export function renderMarkdown(result: Result): string {
  const { wirebench, startedAt, environment, warnings } = result;
  const setting = [
    `wirebench ${wirebench}`,
    startedAt,
    versionsOf(environment.runtimes),
    machineOf(result),
  ];
  const blocks = [
    "## Verdict",
    ...verdictsOf(result).flatMap(writeVerdict),
    line(unweighed(result)),
    ...(warnings.length > 0 ? ["## Warnings", list(warnings)] : []),
    "## Figures",
    ...contestsByWorkload(result).flat().flatMap(writeContest),
    line(legendOf(result)),
    line(setting.filter(Boolean).join("; ")),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
