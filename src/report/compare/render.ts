import type { Case } from "../../result/result.ts";
import { judgeRatio } from "../../support/statistics.ts";
import { formatChange, formatMargin, formatSize } from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import { type Cell, type Column, type Table, type Tone, tabulate } from "../table.ts";
import { terminalPen } from "../terminal.ts";
import type { CaseChange, Comparison } from "./changes.ts";

const LEGEND =
  "Each time is the change in that format's ratio to JSON, which a faster or slower machine leaves alone. ± is a 95% interval, and ~ marks a change within the noise.";

/** Some of a case's cells, each with its column's header. */
type Cells = (change: CaseChange) => [string, Cell][];

function timeCells({ times }: CaseChange): [string, Cell][] {
  return times.map(({ measure, ratio }) => {
    const call = judgeRatio(ratio);
    const text = `${call === "tie" ? "~ " : ""}${formatChange(ratio.value)} ${formatMargin(ratio)}`;
    const tone = call === "slower" ? "bad" : call === "faster" ? "good" : "quiet";
    return [measure, { text: text.trim(), tone }];
  });
}

function sizeCells({ sizes }: CaseChange): [string, Cell][] {
  return sizes.map(({ measure, before, after }) => {
    if (before === after) return [measure, { text: formatSize(after), tone: "quiet" }];
    const text = `${formatSize(before)} → ${formatSize(after)} (${formatChange(after / before)})`;
    return [measure, { text, tone: after > before ? "bad" : "good" }];
  });
}

function fidelityCells({ before, after }: CaseChange): [string, Cell][] {
  const outcome = (c: Case) => (c.status === "ok" && c.fidelity?.level) || c.status;
  const [was, is] = [outcome(before), outcome(after)];
  return [
    [
      "fidelity",
      was === is ? { text: is, tone: "quiet" } : { text: `${was} → ${is}`, tone: "caution" },
    ],
  ];
}

function titleOf({ after: { workload, runtime, server } }: CaseChange): string {
  return `${workload} on ${runtime}${server ? `, served by ${server.name}` : ""}`;
}

const FORMAT_COLUMN: Column<CaseChange> = {
  header: "format",
  cell: ({ after: { format, server } }) => (server ? `${format} (${server.library})` : format),
};

function tableOf(cases: CaseChange[], key: Column<CaseChange>, ...groups: Cells[]): Table {
  const columns = groups.flatMap((cellsOf) =>
    [...new Map(cases.flatMap(cellsOf)).keys()].map((header) => ({
      header,
      cell: (change: CaseChange) => new Map(cellsOf(change)).get(header),
    })),
  );
  return tabulate(cases, [{ ...key, align: "left", key: true }, ...columns]);
}

/** Everything but the warnings, which belong on standard error. */
export function renderComparison(comparison: Comparison, { color }: { color: boolean }): string {
  const { cases, onlyOld, onlyNew, failAbove, regressions } = comparison;
  const pen = terminalPen(color);
  const list = (title: string, items: string[], tone?: Tone) =>
    items.length > 0
      ? [pen.heading(title), ...items.map((item) => pen.item(item, tone))].join("\n")
      : "";
  const ratioCells: Cells = (change) => (change.isBaseline ? [] : timeCells(change));
  const blocks = [...Map.groupBy(cases, titleOf)].map(
    ([title, group]) =>
      `${pen.heading(title)}\n${pen.table(tableOf(group, FORMAT_COLUMN, ratioCells, sizeCells, fidelityCells))}`,
  );
  const baselines = cases.filter(({ isBaseline, times }) => isBaseline && times.length > 0);
  if (baselines.length > 0) {
    const heading = pen.heading("JSON's own time, which follows the machine and fails no gate");
    const table = tableOf(baselines, { header: "workload", cell: titleOf }, timeCells);
    blocks.push(pen.paragraph(LEGEND, "quiet"), `${heading}\n${pen.table(table)}`);
  }
  const limit = `at --fail-above ${failAbove}`;
  blocks.push(
    list("Only in the old result", onlyOld),
    list("Only in the new result", onlyNew),
    list(`${counted(regressions.length, "regression")} ${limit}`, regressions, "bad"),
  );
  if (failAbove !== undefined && comparison.passed) {
    blocks.push(
      pen.paragraph(`No regression ${limit}, in ${counted(cases.length, "case")}.`, "good"),
    );
  }
  return pen.page(blocks);
}
