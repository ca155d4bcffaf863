import { type Measure, uncompressedDirections } from "../result/groups.ts";
import { BASELINE, type Case, type Interval, type Percentiles } from "../result/result.ts";
import { judgeRatio } from "../stats/interval.ts";
import { formatNs, formatRatio, formatSize, formatUs, maybe } from "../units.ts";
import type { Cell, Column } from "./table.ts";

export const RATIO_TONES = {
  faster: "good",
  slower: "bad",
  tie: undefined,
  unknown: undefined,
} as const;
const FIDELITY_TONES = { exact: undefined, rounded: "caution", lossy: "bad" } as const;

export const NOT_SAME_JOB_MARK = "*";
export const NOT_COMPRESSED_MARK = "†";

export const PERCENTILES = [
  ["p50", "p50"],
  ["p99", "p99"],
  ["p999", "p99.9"],
  ["max", "max"],
] as const;

/** The format's name, with the marks that the notes explain. */
export function labelOf(measured: Case): string {
  const job = measured.traits.sameJob === false ? NOT_SAME_JOB_MARK : "";
  const compression = uncompressedDirections(measured).length > 0 ? NOT_COMPRESSED_MARK : "";
  return measured.format + job + compression;
}

/** For a chart or an estimate, where no fidelity column warns against a fast, small, lossy format. */
export function fullLabelOf(measured: Case): string {
  return labelOf(measured) + (measured.fidelity?.level === "lossy" ? " (lossy)" : "");
}

export function ratioCell(ratio: Interval): Cell {
  return { text: formatRatio(ratio), tone: RATIO_TONES[judgeRatio(ratio)] };
}

export const FORMAT_COLUMN: Column<Case> = {
  header: "format",
  align: "left",
  key: true,
  cell: (c) => ({ text: labelOf(c), format: c.format }),
};

export const FIDELITY_COLUMN: Column<Case> = {
  header: "fidelity",
  align: "left",
  cell: (c) => maybe(c.fidelity, ({ level }) => ({ text: level, tone: FIDELITY_TONES[level] })),
};

/** A column of one number, which a case may lack. */
export function figure<Item = Case>(
  header: string,
  of: (item: Item) => number | undefined,
  format: (value: number) => string,
): Column<Item> {
  return { header, cell: (item) => maybe(of(item), format) };
}

export const BYTES_COLUMN = figure("bytes", (c) => c.bytes?.mean, formatSize);

export function timeColumn({ name, of }: Measure): Column<Case> {
  return figure(name, (c) => of(c)?.value, formatNs);
}

/** A shared rank reads "1=". */
export function rankColumn(cases: Case[], { of }: Measure): Column<Case> {
  const isShared = (rank: number) => cases.filter((c) => of(c)?.rank === rank).length > 1;
  return {
    header: "#",
    align: "left",
    key: true,
    cell: (c) => maybe(of(c)?.rank, (rank) => `${rank}${isShared(rank) ? "=" : ""}`),
  };
}

export function againstJsonColumn({ of }: Measure): Column<Case> {
  return {
    header: "against JSON",
    align: "left",
    cell: (c) =>
      c.format === BASELINE && of(c)
        ? { text: "baseline", tone: "quiet" }
        : maybe(of(c)?.vsJson, ratioCell),
  };
}

export function barColumn(
  cases: Case[],
  of: (c: Case) => number | undefined,
  floorOf?: (c: Case) => number | undefined,
): Column<Case> {
  const longest = Math.max(...cases.map((c) => of(c) ?? 0)) || 1;
  return {
    header: "",
    align: "left",
    cell: (c) =>
      maybe(of(c), (value) => ({
        text: "",
        format: c.format,
        bar: { share: value / longest, floorShare: Math.min(value, floorOf?.(c) ?? 0) / longest },
      })),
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
