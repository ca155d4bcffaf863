import { capitalized } from "../../advice/note.ts";
import type { Verdict } from "../../advice/verdict.ts";
import { wireBytesOf } from "../../result/groups.ts";
import { decidingMeasures, type Measure } from "../../result/measures.ts";
import type { Case, Percentiles } from "../../result/result.ts";
import { scenarioFacts } from "../../result/scenarios.ts";
import {
  formatBytes,
  formatNs,
  formatRatio,
  formatSize,
  formatTick,
  maybe,
} from "../../support/units.ts";
import { chartLabelOf, PERCENTILES } from "../columns.ts";
import { standings } from "../summary-table.ts";
import { type Bar, barChart } from "./bar-chart.ts";
import type { Palette } from "./palette.ts";
import type { Figure } from "./parts.ts";
import { lineChart, type Point, scatterChart } from "./point-charts.ts";

/* The charts of one group's measurements. */

export function timeBars(
  verdict: Verdict,
  measure: Measure,
  palette: Palette,
): (Bar & { measured: Case })[] {
  const { group } = verdict;
  return standings(verdict).flatMap((measured) => {
    const estimate = measure.of(measured);
    if (!estimate) return [];
    const ratio = measured === group.json ? undefined : maybe(estimate.vsJson, formatRatio);
    return {
      ...estimate,
      measured,
      label: chartLabelOf(group, measured),
      text: [ratio, formatNs(estimate.value)].filter(Boolean).join(" · "),
      color: palette(measured.format),
      // The floor is part of the round trip, and of no other time.
      floor: estimate === measured.roundTripNs ? measured.floorNs : undefined,
    };
  });
}

export function timeHint(bars: Bar[]): string {
  return [
    "Time per message; shorter is better.",
    bars.some(({ low }) => low !== undefined) && "Lines are 95% intervals.",
    bars.some(({ floor }) => floor) && "The faint part is the socket alone.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function timeFigure(
  verdict: Verdict,
  measure: Measure,
  palette: Palette,
): Figure | undefined {
  const bars = timeBars(verdict, measure, palette);
  const title = capitalized(measure.name);
  return bars.length > 0
    ? { title, hint: timeHint(bars), chart: barChart(title, bars) }
    : undefined;
}

export function sizeFigure(verdict: Verdict, palette: Palette): Figure | undefined {
  const bars = standings(verdict).map((c) => {
    const value = wireBytesOf(c) ?? 0;
    return {
      value,
      label: chartLabelOf(verdict.group, c),
      text: formatSize(value),
      color: palette(c.format),
    };
  });
  const title = "Bytes on the wire";
  return bars.length > 0
    ? { title, hint: "Per message; shorter is better.", chart: barChart(title, bars) }
    : undefined;
}

/** A point, unless a coordinate is missing or has no place on a logarithmic axis. */
export function pointOf(
  { group }: Verdict,
  measured: Case,
  palette: Palette,
  x: number | undefined,
  y: number | undefined,
): Point[] {
  return x && y
    ? [{ label: chartLabelOf(group, measured), color: palette(measured.format), x, y }]
    : [];
}

export function sizeAgainstTime(verdict: Verdict, palette: Palette): Figure | undefined {
  const [measure] = decidingMeasures(verdict.group);
  const points = standings(verdict).flatMap((c) =>
    pointOf(verdict, c, palette, wireBytesOf(c), measure?.of(c)?.value),
  );
  if (!measure || points.length === 0) return undefined;
  const title = "Size against time";
  return {
    title,
    hint: `${capitalized(measure.name)} by bytes, on log scales; the lower left is best.`,
    chart: scatterChart(title, points, { x: formatBytes, y: formatTick }),
    key: points,
  };
}

const LATENCIES: Record<string, (c: Case) => Percentiles | undefined> = {
  Latency: (c) => c.latencyUs,
  "POST latency": (c) => c.store?.post.latencyUs,
  "GET latency": (c) => c.store?.get.latencyUs,
};

const PERCENTILE_AXIS = {
  domain: [0.9, PERCENTILES.length],
  ticks: PERCENTILES.map((_, index) => index + 1),
  tickFormat: (place: number) => PERCENTILES[place - 1]?.[1],
  tickSize: 0,
  label: null,
};

export function latencyFigures(verdict: Verdict, palette: Palette): Figure[] {
  const { options, scenario, measured } = verdict.group;
  const method = options.rate
    ? "From when each message was due."
    : scenarioFacts(scenario).latencyNote;
  return Object.entries(LATENCIES).flatMap(([name, of]) => {
    const points = measured.flatMap((c) =>
      PERCENTILES.flatMap(([key], index) =>
        pointOf(verdict, c, palette, index + 1, (of(c)?.[key] ?? 0) * 1000),
      ),
    );
    if (points.length === 0) return [];
    const title = `${name} by percentile`;
    const chart = lineChart(title, points, { x: PERCENTILE_AXIS, formatY: formatTick });
    return { title, hint: `${method} Log scale; lower is better.`, chart, key: points };
  });
}
