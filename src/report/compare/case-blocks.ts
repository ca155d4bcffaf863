import type { Case } from "../../result/result.ts";
import { judgeRatio } from "../../support/statistics.ts";
import { formatChange, formatMargin, formatSize } from "../../support/units.ts";
import { type Cell, type Column, type Table, tabulate } from "../table.ts";
import { type Block, changeCell } from "./blocks.ts";
import type { CaseChange } from "./changes.ts";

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
  return sizes.map((size) => [size.measure, changeCell(size, formatSize)]);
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

/** Every format that both results measured. */
export function caseBlocks(cases: CaseChange[]): Block[] {
  const ratioCells: Cells = (change) => (change.isBaseline ? [] : timeCells(change));
  const blocks: Block[] = [...Map.groupBy(cases, titleOf)].map(([heading, group]) => ({
    heading,
    table: tableOf(group, FORMAT_COLUMN, ratioCells, sizeCells, fidelityCells),
  }));
  const baselines = cases.filter(({ isBaseline, times }) => isBaseline && times.length > 0);
  if (baselines.length === 0) return blocks;
  return [
    ...blocks,
    { note: LEGEND },
    {
      heading: "JSON's own time, which follows the machine and fails no gate",
      table: tableOf(baselines, { header: "workload", cell: titleOf }, timeCells),
    },
  ];
}
