import * as Plot from "@observablehq/plot";
import type { Interval } from "../../result/result.ts";
import { printable } from "../text.ts";
import type { Markup } from "./markup.ts";
import { CHART_WIDTH, drawPlot } from "./plot.ts";

export const BAR_ROW_HEIGHT = 34;

/** A very wide interval runs off the chart at this multiple of the longest bar. */
const MAX_WHISKER_FACTOR = 1.4;

/** In pixels, allowing for a wide system font. */
const LETTER_WIDTH = 6.5;
const BOLD_LETTER_WIDTH = 7.5;
const BOLD_EM_WIDTH = 14;

export interface Bar extends Interval {
  label: string;
  /** The figure, in words. */
  text: string;
  color: string;
  floor?: number;
}

/** Each label sits above its bar, beside the figure. Where they would meet, the figure moves down. */
export function barChart(description: string, bars: Bar[]): Markup {
  const longest = Math.max(...bars.map(({ value }) => value));
  const furthest = Math.max(...bars.map(({ value, high }) => high ?? value));
  const end = Math.min(furthest, longest * MAX_WHISKER_FACTOR) || 1;
  const y = (_: Bar, row: number) => row;
  const band = { y, insetTop: 18, insetBottom: 6, rx: 2 };
  const solidFrom = ({ floor = 0, value }: Bar) => Math.min(floor, value);
  const textWidth = Math.max(...bars.map(({ text }) => text.length)) * LETTER_WIDTH;
  const isCrowded = bars.some(
    ({ label, text }) =>
      label.length * BOLD_LETTER_WIDTH + text.length * LETTER_WIDTH > CHART_WIDTH,
  );
  const marginRight = isCrowded ? textWidth : 0;
  return drawPlot(description, {
    height: bars.length * BAR_ROW_HEIGHT,
    margin: 0,
    marginRight,
    x: { domain: [0, end], axis: null, clamp: true },
    y: { type: "band", domain: bars.map(y), axis: null, padding: 0 },
    marks: [
      Plot.barX(bars, { ...band, x1: 0, x2: end, fill: "currentColor", fillOpacity: 0.05 }),
      Plot.barX(bars, { ...band, x1: 0, x2: "value", fill: "color", fillOpacity: 0.4 }),
      Plot.barX(bars, { ...band, x1: solidFrom, x2: "value", fill: "color" }),
      Plot.ruleY(bars, { y, x1: "low", x2: "high", dy: 6, strokeWidth: 1.5, strokeOpacity: 0.85 }),
      Plot.text(bars, {
        y,
        text: ({ label }: Bar) => printable(label),
        frameAnchor: "left",
        dy: -8,
        fontWeight: 600,
        lineWidth: CHART_WIDTH / BOLD_EM_WIDTH,
        textOverflow: "ellipsis-middle",
      }),
      Plot.text(bars, {
        y,
        text: "text",
        frameAnchor: "right",
        dx: marginRight,
        dy: isCrowded ? 6 : -8,
        fillOpacity: 0.8,
      }),
    ],
  });
}
