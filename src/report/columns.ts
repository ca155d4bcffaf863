import { type CaseGroup, labelOf } from "../result/groups.ts";
import type { Measure } from "../result/measures.ts";
import { ranksOf } from "../result/ranks.ts";
import type { Case, Interval, Percentiles } from "../result/result.ts";
import { judgeRatio } from "../support/statistics.ts";
import { formatNs, formatRatio, formatUs, maybe } from "../support/units.ts";
import type { Cell, Column, Tone } from "./table.ts";

export const PERCENTILES = [
  ["p50", "p50"],
  ["p99", "p99"],
  ["p999", "p99.9"],
  ["max", "max"],
] as const;

const RATIO_TONES: Record<string, Tone> = { faster: "good", slower: "bad" };

export function ratioCell(ratio: Interval): Cell {
  return { text: formatRatio(ratio), tone: RATIO_TONES[judgeRatio(ratio)] };
}

/** For a chart, where nothing else warns against a fast, small, lossy format. */
export function chartLabelOf(group: CaseGroup, measured: Case): string {
  const { fidelity, traits } = measured;
  const caveat =
    fidelity?.level === "lossy"
      ? " (lossy)"
      : traits.sameJob === false
        ? " (not the same job)"
        : "";
  return labelOf(group, measured) + caveat;
}

export function formatColumn(group: CaseGroup): Column<Case> {
  return { header: "format", align: "left", key: true, cell: (c) => labelOf(group, c) };
}

/** A column of one number, which a case may lack. */
export function figure(
  header: string,
  of: (c: Case) => number | undefined,
  format: (value: number) => string,
): Column<Case> {
  return { header, cell: (c) => maybe(of(c), format) };
}

export function timeColumn({ name, of }: Measure): Column<Case> {
  return figure(name, (c) => of(c)?.value, formatNs);
}

/** A shared rank reads "1=". */
export function rankColumn({ measured }: CaseGroup, measure: Measure): Column<Case> {
  const ranks = ranksOf(measured, measure);
  const isShared = (rank: number) => measured.filter((c) => ranks.get(c) === rank).length > 1;
  return {
    header: "#",
    align: "left",
    cell: (c) => maybe(ranks.get(c), (rank) => `${rank}${isShared(rank) ? "=" : ""}`),
  };
}

export function againstJsonColumn({ json }: CaseGroup, { of }: Measure): Column<Case> {
  return {
    header: "against JSON",
    align: "left",
    cell: (c) =>
      c === json && of(c) ? { text: "baseline", tone: "quiet" } : maybe(of(c)?.vsJson, ratioCell),
  };
}

export function percentileColumns(
  name: string,
  of: (c: Case) => Percentiles | undefined,
): Column<Case>[] {
  return PERCENTILES.map(([key, label], index) =>
    figure(index === 0 ? `${name} ${label}` : label, (c) => of(c)?.[key], formatUs),
  );
}
