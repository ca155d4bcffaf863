import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { Markup } from "./markup.ts";

/** A chart is drawn to fit a phone, and a wider page sets several side by side. */
export const CHART_WIDTH = 340;

const { document } = parseHTML("<!doctype html><html><body></body></html>");

/**
 * A chart as static SVG. Marks give their colours as CSS, and take their text's from the page.
 * Users' words belong in marks, never in the description: attributes are not escaped for XML.
 */
export function drawPlot(description: string, options: Plot.PlotOptions): Markup {
  const svg = Plot.plot({
    document,
    width: CHART_WIDTH,
    className: "plot",
    ariaLabel: description,
    color: { type: "identity" },
    ...options,
  });
  // The page styles every chart at once.
  svg.querySelector("style")?.remove();
  svg.setAttribute("role", "img");
  svg.setAttribute("font-size", "11.5");
  return new Markup(svg.toString());
}

const TICK_MANTISSAS = [
  [1],
  [1, 3],
  [1, 2, 5],
  [1, 1.5, 2, 3, 5, 7],
  [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8],
];
const MAX_TICKS = 5;

export const FRAME = {
  height: 250,
  marginTop: 8,
  marginRight: 22,
  marginBottom: 24,
  marginLeft: 54,
};

/** A logarithmic scale around positive values, with a few round ticks however narrow its range. */
export function logScale(values: number[], tickFormat: (value: number) => string, padding = 1.25) {
  const domain = [Math.min(...values) / padding, Math.max(...values) * padding] as const;
  const firstPower = Math.floor(Math.log10(domain[0]));
  const length = Math.floor(Math.log10(domain[1])) - firstPower + 1;
  const powers = Array.from({ length }, (_, step) => 10 ** (firstPower + step));
  const choices = TICK_MANTISSAS.map((mantissas) =>
    powers
      .flatMap((power) => mantissas.map((mantissa) => mantissa * power))
      .filter((tick) => tick >= domain[0] && tick <= domain[1]),
  );
  const round = choices.find((ticks) => ticks.length >= 3) ?? choices.at(-1) ?? [];
  const ticks = round.filter((_, index) => index % Math.ceil(round.length / MAX_TICKS) === 0);
  return { type: "log", domain, ticks, tickFormat, tickSize: 0, grid: true, label: null } as const;
}
