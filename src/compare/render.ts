import { RATIO_TONES } from "../report/columns.ts";
import { titleOf } from "../report/contest.ts";
import { type Cell, type Column, type Table, tabulate } from "../report/table.ts";
import { terminalPen } from "../report/terminal.ts";
import { formatChange, formatMargin, formatSize, maybe } from "../report/units.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { judgeRatio } from "../stats/interval.ts";
import { counted } from "../words.ts";
import type { CaseChange, SizeChange, TimeChange } from "./changes.ts";
import type { Comparison } from "./index.ts";

const LEGEND =
  "Each time is the change in that format's ratio to JSON, which a faster or slower machine leaves alone. ± is a 95% interval, and ~ marks a change within the noise.";

function timeCell({ ratio }: TimeChange): Cell {
  const call = judgeRatio(ratio);
  const text = `${call === "tie" ? "~ " : ""}${formatChange(ratio.value)} ${formatMargin(ratio)}`;
  return { text: text.trim(), tone: RATIO_TONES[call] ?? "quiet" };
}

function sizeCell({ before, after }: SizeChange): Cell {
  if (before === after) return { text: formatSize(after), tone: "quiet" };
  const text = `${formatSize(before)} → ${formatSize(after)} (${formatChange(after / before)})`;
  return { text, tone: after > before ? "bad" : "good" };
}

function outcomeCell({ before, after }: CaseChange): Cell {
  const outcome = (c: Case) => (c.status === "ok" ? (c.fidelity?.level ?? c.status) : c.status);
  const [was, is] = [outcome(before), outcome(after)];
  return was === is ? { text: is, tone: "quiet" } : { text: `${was} → ${is}`, tone: "caution" };
}

/** One column for each measure that any of the changes has. */
function columnsOf<Part extends { measure: string }>(
  changes: CaseChange[],
  partsOf: (change: CaseChange) => Part[],
  draw: (part: Part) => Cell,
): Column<CaseChange>[] {
  const measures = new Set(changes.flatMap(partsOf).map(({ measure }) => measure));
  return [...measures].map((header) => ({
    header,
    cell: (change) =>
      maybe(
        partsOf(change).find(({ measure }) => measure === header),
        draw,
      ),
  }));
}

const isJson = ({ after }: CaseChange) => after.format === BASELINE;

function formatsTable(changes: CaseChange[]): Table {
  return tabulate(changes, [
    { header: "format", align: "left", key: true, cell: ({ after }) => after.format },
    ...columnsOf(changes, (change) => (isJson(change) ? [] : change.times), timeCell),
    ...columnsOf(changes, ({ sizes }) => sizes, sizeCell),
    { header: "fidelity", align: "left", cell: outcomeCell },
  ]);
}

function jsonTable(changes: CaseChange[]): Table {
  return tabulate(changes, [
    { header: "workload", align: "left", key: true, cell: ({ contest }) => titleOf(contest) },
    ...columnsOf(changes, ({ times }) => times, timeCell),
  ]);
}

/** Everything but the warnings, which belong on standard error. */
export function renderComparison(comparison: Comparison, { color }: { color: boolean }): string {
  const { changes, onlyOld, onlyNew, failAbovePercent, regressions } = comparison;
  const pen = terminalPen(color);
  const section = (title: string, body: string[]) =>
    body.length > 0 ? [pen.heading(title), ...body].join("\n") : "";
  const timedJson = changes.filter((change) => isJson(change) && change.times.length > 0);
  const limit = `--fail-above ${failAbovePercent}`;
  return pen.page([
    ...[...Map.groupBy(changes, ({ contest }) => contest)].map(([contest, same]) =>
      section(titleOf(contest), [pen.table(formatsTable(same))]),
    ),
    ...(timedJson.length > 0
      ? [
          pen.paragraph(LEGEND, "quiet"),
          section("JSON's own time, which follows the machine and fails no gate", [
            pen.table(jsonTable(timedJson)),
          ]),
        ]
      : []),
    section(
      "Only in the old result",
      onlyOld.map((id) => pen.item(id)),
    ),
    section(
      "Only in the new result",
      onlyNew.map((id) => pen.item(id)),
    ),
    section(
      `${counted(regressions.length, "regression")} at ${limit}`,
      regressions.map((text) => pen.item(text, "bad")),
    ),
    failAbovePercent !== undefined && regressions.length === 0 && changes.length > 0
      ? pen.paragraph(`No regression at ${limit}, in ${counted(changes.length, "case")}.`, "good")
      : "",
  ]);
}
