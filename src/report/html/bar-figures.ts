import {
  type Contest,
  DESERIALIZE,
  decidingMeasures,
  type Measure,
  SERIALIZE,
  standings,
} from "../../result/groups.ts";
import type { Case } from "../../result/result.ts";
import { BASELINE } from "../../result/result.ts";
import { formatCall, formatNs, maybe } from "../../units.ts";
import {
  againstJsonColumn,
  FORMAT_COLUMN,
  figure,
  fullLabelOf,
  rankColumn,
  ratioCell,
  timeColumn,
} from "../columns.ts";
import { type Column, tabulate } from "../table.ts";
import { type Bar, barChart } from "./bar-chart.ts";
import type { Palette } from "./palette.ts";
import { capitalized, type Figure } from "./parts.ts";

/** The floor is part of the end-to-end time, and of no other. */
function floorOf(measured: Case, { of }: Measure): number | undefined {
  return of(measured) === measured.roundTripNs ? measured.floorNs : undefined;
}

export function timeBars(
  cases: Case[],
  measure: Measure,
  palette: Palette,
): (Bar & { measured: Case })[] {
  return cases.flatMap((measured) => {
    const estimate = measure.of(measured);
    if (!estimate) return [];
    const ratio = measured.format === BASELINE ? undefined : maybe(estimate.vsJson, formatCall);
    return {
      ...estimate,
      measured,
      label: fullLabelOf(measured),
      text: [ratio, formatNs(estimate.value)].filter(Boolean).join(" · "),
      color: palette(measured.format),
      floor: floorOf(measured, measure),
    };
  });
}

function intervalColumn({ of }: Measure): Column<Case> {
  return {
    header: "95% interval",
    cell: (c) => {
      const { low, high } = of(c) ?? {};
      return low === undefined || high === undefined
        ? undefined
        : `${formatNs(low)} to ${formatNs(high)}`;
    },
  };
}

export function timeHint(bars: Bar[]): string {
  return [
    "Time a message; shorter is better.",
    bars.some(({ low }) => low !== undefined) && "Lines are 95% intervals.",
    bars.some(({ floor }) => floor) && "The faint part is the floor: the socket alone.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function timeFigure(
  contest: Contest,
  measure: Measure,
  palette: Palette,
): Figure | undefined {
  const cases = standings(contest);
  const bars = timeBars(cases, measure, palette);
  if (bars.length === 0) return undefined;
  const title = capitalized(measure.name);
  const table = tabulate(cases, [
    rankColumn(cases, measure),
    FORMAT_COLUMN,
    timeColumn(measure),
    intervalColumn(measure),
    againstJsonColumn(measure),
    figure("floor", (c) => floorOf(c, measure), formatNs),
  ]);
  return { title, hint: timeHint(bars), chart: barChart(title, bars), table };
}

export function barFigures(contest: Contest, palette: Palette): (Figure | undefined)[] {
  return [SERIALIZE, DESERIALIZE, ...decidingMeasures(contest)].map((measure) =>
    timeFigure(contest, measure, palette),
  );
}

/** One workload's runtimes on one scale, each format's bars together. */
export function runtimeFigures(contests: [Contest, ...Contest[]], palette: Palette): Figure[] {
  const inOrder = contests.flatMap(standings);
  const cases = [...Map.groupBy(inOrder, ({ format }) => format).values()].flat();
  return [SERIALIZE, DESERIALIZE, ...decidingMeasures(contests[0])].flatMap((measure) => {
    const bars = timeBars(cases, measure, palette).map((bar) => ({
      ...bar,
      label: `${bar.label} on ${bar.measured.runtime}`,
      text: formatNs(bar.value),
    }));
    if (bars.length === 0) return [];
    const title = `${capitalized(measure.name)}, by runtime`;
    const table = tabulate(cases, [
      FORMAT_COLUMN,
      { header: "runtime", align: "left", cell: ({ runtime }) => runtime },
      timeColumn(measure),
      { header: "against bun", align: "left", cell: (c) => maybe(measure.of(c)?.vsBun, ratioCell) },
    ]);
    return { title, hint: timeHint(bars), chart: barChart(title, bars), table };
  });
}
