import * as Plot from "@observablehq/plot";
import { printable } from "../text.ts";
import type { Markup } from "./markup.ts";
import { CHART_WIDTH, drawPlot, FRAME, logScale } from "./plot.ts";

export interface Point {
  label: string;
  color: string;
  x: number;
  y: number;
}

type Format = (value: number) => string;

const title = ({ label }: Point) => printable(label);

interface LineOptions {
  x: Plot.ScaleOptions;
  formatY: Format;
  /** The points to mark. By default, all. */
  dots?: Point[];
  /** Where to draw a vertical rule. */
  markX?: number;
  /** By default, a logarithmic scale. */
  y?: Plot.ScaleOptions;
}

/** One line for each label. */
export function lineChart(
  description: string,
  points: Point[],
  { x, formatY, dots = points, markX, y }: LineOptions,
): Markup {
  const at = { x: "x", y: "y", title };
  return drawPlot(description, {
    ...FRAME,
    x,
    y: y
      ? { tickFormat: formatY, tickSize: 0, grid: true, label: null, ...y }
      : logScale(
          points.map((point) => point.y),
          formatY,
          1.15,
        ),
    marks: [
      markX === undefined ? null : Plot.ruleX([markX], { strokeDasharray: "3 3" }),
      Plot.line(points, { ...at, z: "label", stroke: "color", strokeWidth: 2, sort: "x" }),
      Plot.dot(dots, { ...at, fill: "color", r: dots === points ? 2.5 : 4.5 }),
    ],
  });
}

const LABEL = { fontSize: 10.5, letterWidth: 6.2, height: 12, dotRadius: 5 };

/** Where a label may sit; `share` is how much of its width lies left of its anchor. */
const PLACES = [
  { textAnchor: "start", dx: 8, dy: 0, share: 0 },
  { textAnchor: "end", dx: -8, dy: 0, share: 1 },
  { textAnchor: "middle", dx: 0, dy: -12, share: 0.5 },
  { textAnchor: "middle", dx: 0, dy: 12, share: 0.5 },
  { textAnchor: "start", dx: 4, dy: 12, share: 0 },
  { textAnchor: "end", dx: -4, dy: -12, share: 1 },
] as const;

interface Box {
  left: number;
  right: number;
  middle: number;
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && Math.abs(a.middle - b.middle) < LABEL.height - 1;
}

/** Gives each point the first place that is free. One with no room is named by the key alone. */
function placeLabels(points: Point[], pixelsOf: (point: Point) => [number, number]) {
  const taken = points.map(pixelsOf).map(([x, middle]): Box => {
    return { left: x - LABEL.dotRadius, right: x + LABEL.dotRadius, middle };
  });
  return Map.groupBy(points, (point) => {
    const [x, y] = pixelsOf(point);
    const width = title(point).length * LABEL.letterWidth;
    for (const place of PLACES) {
      const left = x + place.dx - width * place.share;
      const box = { left, right: left + width, middle: y + place.dy };
      const isInside = left >= FRAME.marginLeft && box.right <= CHART_WIDTH;
      if (!isInside || taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      return place;
    }
    return undefined;
  });
}

/** Labelled dots on two logarithmic axes. */
export function scatterChart(
  description: string,
  points: Point[],
  formats: { x: Format; y: Format },
): Markup {
  const x = logScale(
    points.map((point) => point.x),
    formats.x,
  );
  const y = logScale(
    points.map((point) => point.y),
    formats.y,
    1.35,
  );
  const toX = Plot.scale({
    x: { ...x, range: [FRAME.marginLeft, CHART_WIDTH - FRAME.marginRight] },
  });
  const toY = Plot.scale({
    y: { ...y, range: [FRAME.height - FRAME.marginBottom, FRAME.marginTop] },
  });
  const placed = placeLabels(points, (point) => [toX.apply(point.x), toY.apply(point.y)]);
  const labels = PLACES.map((place) => {
    const { textAnchor, dx, dy } = place;
    const look = { textAnchor, dx, dy, fontSize: LABEL.fontSize };
    return Plot.text(placed.get(place) ?? [], { x: "x", y: "y", text: title, ...look });
  });
  return drawPlot(description, {
    ...FRAME,
    x,
    y,
    marks: [Plot.dot(points, { x: "x", y: "y", fill: "color", r: LABEL.dotRadius, title }), labels],
  });
}
