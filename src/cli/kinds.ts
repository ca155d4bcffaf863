import type { KindSizes } from "../progress.ts";
import { tabulate } from "../report/table.ts";
import { terminalPen } from "../report/terminal.ts";
import { formatCount, formatPercent, formatSize, maybe } from "../units.ts";

export function renderKinds(
  { workload, kinds }: { workload: string; kinds: KindSizes[] },
  color: boolean,
): string {
  const formats = Object.keys(kinds[0]?.medianBytes ?? {});
  const table = tabulate(kinds, [
    { header: "kind", align: "left", key: true, cell: (kind) => kind.name },
    { header: "count", cell: (kind) => formatCount(kind.count) },
    { header: "share of bytes", cell: (kind) => maybe(kind.shareOfBytes, formatPercent) },
    ...formats.map((header) => ({
      header,
      cell: (kind: KindSizes) => maybe(kind.medianBytes[header], formatSize),
    })),
  ]);
  const pen = terminalPen(color);
  const sizes = formats.length > 0 ? ", with the median bytes in each format" : "";
  return `${pen.page([pen.heading(`${workload}: kinds of message${sizes}`), pen.table(table)])}\n`;
}
