import { CODEC, type Contest, decidingMeasures, sizeOf, standings } from "../../result/groups.ts";
import type { Case, Percentiles } from "../../result/result.ts";
import { scenarioNamed } from "../../scenarios/index.ts";
import { formatBytes, formatNs, formatSize, formatTick, maybe } from "../../units.ts";
import {
  FORMAT_COLUMN,
  figure,
  fullLabelOf,
  PERCENTILES,
  percentileColumns,
  timeColumn,
} from "../columns.ts";
import { type Column, tabulate } from "../table.ts";
import type { Palette } from "./palette.ts";
import { capitalized, type Figure } from "./parts.ts";
import { logScale } from "./plot.ts";
import { lineChart, type Point, scatterChart } from "./point-charts.ts";

/** A point, unless a coordinate is missing or has no place on a logarithmic axis. */
function pointOf(
  measured: Case,
  palette: Palette,
  x: number | undefined,
  y: number | undefined,
): Point[] {
  return x && y ? [{ label: fullLabelOf(measured), color: palette(measured.format), x, y }] : [];
}

function sizeAgainstTime(contest: Contest, palette: Palette): Figure | undefined {
  const [measure] = decidingMeasures(contest);
  if (!measure) return undefined;
  const cases = standings(contest);
  const points = cases.flatMap((c) => pointOf(c, palette, sizeOf(c), measure.of(c)?.value));
  if (points.length === 0) return undefined;
  const title = "Size against time";
  const size = cases.some((c) => c.wireBytes) ? "bytes on the wire" : "bytes";
  return {
    title,
    hint: `${capitalized(measure.name)} by ${size}; the lower left is best. Log scales.`,
    chart: scatterChart(title, points, { x: formatBytes, y: formatTick }),
    key: points,
    table: tabulate(cases, [FORMAT_COLUMN, figure(size, sizeOf, formatSize), timeColumn(measure)]),
  };
}

const LATENCIES: Record<string, (c: Case) => Percentiles | undefined> = {
  latency: (c) => c.latencyUs,
  "POST latency": (c) => c.store?.post.latencyUs,
  "GET latency": (c) => c.store?.get.latencyUs,
};

function latencyHint({ options, scenario }: Contest): string {
  if (options.rate) return "From when each message was due.";
  return scenarioNamed(scenario).latencyNote;
}

function latencyFigures(contest: Contest, palette: Palette): Figure[] {
  const cases = standings(contest);
  return Object.entries(LATENCIES).flatMap(([name, of]) => {
    const points = cases.flatMap((c) =>
      PERCENTILES.flatMap(([key], index) =>
        pointOf(
          c,
          palette,
          index + 1,
          maybe(of(c), (us) => us[key] * 1000),
        ),
      ),
    );
    if (points.length === 0) return [];
    const title = `${capitalized(name)} by percentile`;
    const x = {
      domain: [0.9, PERCENTILES.length],
      ticks: PERCENTILES.map((_, index) => index + 1),
      tickFormat: (place: number) => PERCENTILES[place - 1]?.[1],
      tickSize: 0,
      label: null,
    };
    return {
      title,
      hint: `${latencyHint(contest)} Lower is better. Log scale.`,
      chart: lineChart(title, points, { x, formatY: formatTick }),
      key: points,
      table: tabulate(cases, [FORMAT_COLUMN, ...percentileColumns(name, of)]),
    };
  });
}

export function pointFigures(contest: Contest, palette: Palette): (Figure | undefined)[] {
  return [sizeAgainstTime(contest, palette), ...latencyFigures(contest, palette)];
}

/** Each format's time and size against the size of the JSON, over workloads that were run alike. */
export function growthFigures(contests: Contest[], palette: Palette): Figure[] {
  const sized = contests
    .flatMap(
      (contest) => maybe(contest.json?.bytes?.mean || undefined, (x) => ({ contest, x })) ?? [],
    )
    .sort((a, b) => a.x - b.x);
  if (!sized[0] || new Set(sized.map(({ x }) => x)).size < 2) return [];
  const times = [CODEC, ...decidingMeasures(sized[0].contest).slice(0, 1)];
  const quantities = [
    ...times.map(({ name, of }) => ({
      name,
      of: (c: Case) => of(c)?.value,
      tick: formatTick,
      format: formatNs,
    })),
    { name: "bytes on the wire", of: sizeOf, tick: formatBytes, format: formatSize },
  ];
  const everyCase = sized.flatMap(({ contest }) => contest.measured);
  const formats = [...new Map(everyCase.map((c) => [c.format, c])).values()];
  return quantities.flatMap(({ name, of, tick, format }) => {
    const points = sized.flatMap(({ contest, x }) =>
      contest.measured.flatMap((c) =>
        pointOf(c, palette, x, of(c)).map((point) => ({ ...point, label: c.format })),
      ),
    );
    if (points.length === 0) return [];
    const columns = sized.map(({ contest, x }): Column<Case> => {
      const here = (row: Case) => contest.measured.find((c) => c.format === row.format);
      return figure(
        `${contest.workload} (${formatBytes(x)})`,
        (row) => maybe(here(row), of),
        format,
      );
    });
    const title = `${capitalized(name)} by message size`;
    return {
      title,
      hint: "Against the size of each workload's JSON. Log scales.",
      chart: lineChart(title, points, {
        x: logScale(
          sized.map(({ x }) => x),
          formatBytes,
          1.1,
        ),
        formatY: tick,
      }),
      key: points,
      table: tabulate(formats, [FORMAT_COLUMN, ...columns]),
    };
  });
}
