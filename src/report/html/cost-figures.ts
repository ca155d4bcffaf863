import type { Candidate } from "../../advice/candidates.ts";
import { billOf } from "../../advice/pricing.ts";
import { scaleInWords } from "../../advice/trade-offs.ts";
import type { Verdict } from "../../advice/verdict.ts";
import { formatChange, formatDollars } from "../../support/units.ts";
import { pricedOptions } from "../summary-table.ts";
import { barChart } from "./bar-chart.ts";
import { BASELINE_COLOR } from "./palette.ts";
import type { Figure } from "./parts.ts";
import { logScale } from "./plot.ts";
import { lineChart, type Point } from "./point-charts.ts";

const ADVISED_COLOR = "#1fa366";
/** For the options that are advised at other scales. */
const OTHER_COLORS = ["#2f7de1", "#e8790c", "#8b5fe0"];
const FAINT_COLOR = "#858d9955";
const CURVE_STEPS = 60;
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

type Costs = NonNullable<Verdict["costs"]>;

/** Today, and each option that is the advice at some scale. */
function colorsOf({ use }: Verdict, { today, thresholds }: Costs): Map<Candidate, string> {
  const advised = use ?? thresholds[0]?.to ?? today;
  const others = new Set(
    thresholds.map(({ to }) => to).filter((to) => to !== advised && to !== today),
  );
  return new Map([
    [today, BASELINE_COLOR],
    ...[...others].map(
      (other, at) => [other, OTHER_COLORS[at % OTHER_COLORS.length] as string] as const,
    ),
    [advised, ADVISED_COLOR],
  ]);
}

export function costByOption(verdict: Verdict, costs: Costs): Figure {
  const { pricing, today } = costs;
  const scale = pricing.scale ?? pricing.exampleScale;
  const colors = colorsOf(verdict, costs);
  const todayCost = billOf(pricing, today, scale).total;
  const options = pricedOptions(verdict).filter(({ ruledOut }) => !ruledOut);
  const bars = options.map((option) => {
    const value = billOf(pricing, option, scale).total;
    const remark =
      option === today ? "today" : `${option.effort}, ${formatChange(value / todayCost)}`;
    return {
      value,
      label: option.name,
      text: `${remark} · ${formatDollars(value)}`,
      color: colors.get(option) ?? FAINT_COLOR,
    };
  });
  const title = "Monthly cost by option";
  const hint = `For ${pricing.scale ? "" : "example, "}${scaleInWords(pricing, scale)}, with the effort of each change. Colour marks what is advised at some scale${verdict.use ? ", and green at yours" : ""}.`;
  return { title, hint, chart: barChart(title, bars) };
}

export function costByScale(verdict: Verdict, costs: Costs): Figure {
  const { pricing, today, thresholds } = costs;
  const colors = colorsOf(verdict, costs);
  const pointAt = (option: Candidate, x: number): Point => {
    const from = thresholds.find(({ to }) => to === option && to !== today);
    const label = `${option.name}${option === today ? ", today" : from ? `, from ${scaleInWords(pricing, from.scale)}` : ""}`;
    return {
      label,
      color: colors.get(option) ?? FAINT_COLOR,
      x,
      y: billOf(pricing, option, x).total,
    };
  };
  const marked = [pricing.scale ?? pricing.exampleScale, ...thresholds.map(({ scale }) => scale)];
  const [min, max] = [Math.max(pricing.minScale, Math.min(...marked) / 5), Math.max(...marked) * 2];
  const scales = Array.from(
    { length: CURVE_STEPS + 1 },
    (_, step) => min * (max / min) ** (step / CURVE_STEPS),
  );
  const points = [...colors.keys()].flatMap((option) => scales.map((x) => pointAt(option, x)));
  const isFree = points.some(({ y }) => y <= 0);
  const title = "Monthly cost against scale";
  return {
    title,
    hint: `By ${pricing.unit.noun}s${pricing.unit.suffix}, on ${isFree ? "a log scale" : "log scales"}. A dot marks where a change starts to pay${pricing.scale ? ", and the dashes your scale" : ""}.`,
    chart: lineChart(title, points, {
      x: logScale(scales, SHORT.format, 1),
      y: isFree ? { zero: true, ticks: 5 } : undefined,
      formatY: (dollars) => `$${SHORT.format(dollars)}`,
      dots: thresholds.map(({ to, scale }) => pointAt(to, scale)),
      markX: pricing.scale,
    }),
    key: points,
  };
}
