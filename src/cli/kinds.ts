import { tabulate } from "../report/table.ts";
import { terminalPen } from "../report/terminal.ts";
import { formatCount, formatPercent, formatSize } from "../report/units.ts";
import { BASELINE } from "../result/result.ts";
import type { StudyOutcome } from "../runner/outcome.ts";
import { median, sum } from "../stats/interval.ts";

/** The kinds of message in a capture. Their names come from the messages, so no result holds them. */
export function renderKinds(
  { study, surveys }: StudyOutcome,
  batch: number,
  color: boolean,
): string {
  const { name, capture } = study.workload;
  // In a batch, a message has no size of its own.
  const sized = [...surveys].filter(([{ format }]) => batch === 1 && !format.spec.compression);
  const sizesByFormat = new Map(
    sized.map(([{ format }, { frameSizes }]) => [format.name, frameSizes]),
  );
  if (!capture) return "";

  type Kind = (typeof capture.kinds)[number];
  const sizesOf = ({ sampleIndexes }: Kind, sizes: number[]): number[] =>
    sampleIndexes.map((index) => sizes[index] as number);
  const jsonSizes = sizesByFormat.get(BASELINE);
  const table = tabulate<Kind>(capture.kinds, [
    { header: "kind", align: "left", key: true, cell: (kind) => kind.name },
    { header: "count", cell: (kind) => formatCount(kind.sampleIndexes.length) },
    {
      header: "share of bytes",
      cell: (kind) => jsonSizes && formatPercent(sum(sizesOf(kind, jsonSizes)) / sum(jsonSizes)),
    },
    ...[...sizesByFormat].map(([header, sizes]) => ({
      header,
      cell: (kind: Kind) => formatSize(median(sizesOf(kind, sizes))),
    })),
  ]);
  const pen = terminalPen(color);
  const title = `${name}: kinds of message${jsonSizes ? ", with the median bytes in each format" : ""}`;
  return `${pen.page([pen.heading(title), pen.table(table)])}\n`;
}
