import { todayOf } from "../advice/candidates.ts";
import { tabulate } from "../report/table.ts";
import { terminalPen } from "../report/terminal.ts";
import { groupsByWorkload } from "../result/groups.ts";
import { BASELINE, type Result } from "../result/result.ts";
import type { KindSizes } from "../support/progress.ts";
import { formatCount, formatPercent, formatSize, maybe } from "../support/units.ts";
import { listOf } from "../support/words.ts";

const MAX_LOSSY_KINDS = 3;

/** What no report can say, since the full names of kinds come from the messages and are never saved. */
export function renderKinds(
  { workload, kinds }: { workload: string; kinds: KindSizes[] },
  result: Result,
  { details = false, color }: { details?: boolean; color: boolean },
): string {
  const pen = terminalPen(color);
  const [group] = groupsByWorkload(result).find(([one]) => one.workload === workload) ?? [];
  const today = group ? todayOf(group) : BASELINE;
  const changed = kinds.filter(({ lossyCount }) => lossyCount[today]);
  const named = changed.map(
    ({ name, lossyCount }) => `${name} (${formatCount(lossyCount[today] ?? 0)})`,
  );
  const shown =
    named.length > MAX_LOSSY_KINDS ? [...named.slice(0, MAX_LOSSY_KINDS), "others"] : named;
  const loss =
    kinds.length > 1 && named.length > 0
      ? pen.paragraph(`Kinds of message that ${today} changes: ${listOf(shown)}.`)
      : "";
  if (!details) return loss && pen.page([loss]);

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
  const sizes = formats.length > 0 ? ", with the median bytes in each format" : "";
  return `\n${pen.page([`${pen.heading(`${workload}: kinds of message${sizes}`)}\n${pen.table(table)}`, loss])}`;
}
