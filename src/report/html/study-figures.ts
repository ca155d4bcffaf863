import * as Plot from "@observablehq/plot";
import { capitalized } from "../../advice/note.ts";
import type { Verdict } from "../../advice/verdict.ts";
import { wireBytesOf } from "../../result/groups.ts";
import { CODEC, decidingMeasures } from "../../result/measures.ts";
import type { Case } from "../../result/result.ts";
import { formatBytes, formatRough, formatTick } from "../../support/units.ts";
import { chartLabelOf } from "../columns.ts";
import { printable } from "../text.ts";
import type { Palette } from "./palette.ts";
import type { Figure } from "./parts.ts";
import { drawPlot, logScale } from "./plot.ts";
import { lineChart } from "./point-charts.ts";
import { pointOf } from "./time-figures.ts";

/* The charts that span several workloads. */

const ROW_HEIGHT = 54;

/** A row for each workload, with a dot for each format's speed, or size, as a multiple of JSON's. */
export function overviewFigure(verdicts: Verdict[], palette: Palette): Figure | undefined {
  const measures = verdicts.flatMap(({ group }) => decidingMeasures(group).slice(0, 1));
  const dots = verdicts.flatMap(({ group }, row) => {
    const [measure] = decidingMeasures(group);
    const jsonSize = group.json && wireBytesOf(group.json);
    return group.measured.flatMap((c, place) => {
      const sizeRatio = jsonSize && (wireBytesOf(c) ?? 0) / jsonSize;
      const {
        value,
        low = value,
        high = value,
      } = (measure ? measure.of(c)?.vsJson : { value: sizeRatio }) ?? {};
      if (!value || !low || !high) return [];
      // Each format has a height of its own in the row, so that none hides another.
      const y = row + 0.38 + (0.5 * place) / Math.max(1, group.measured.length - 1);
      return {
        y,
        x: 1 / value,
        x1: 1 / high,
        x2: 1 / low,
        label: chartLabelOf(group, c),
        color: palette(c.format),
      };
    });
  });
  if (dots.length === 0) return undefined;

  const names = [...new Set(measures.map(({ name }) => name))].join(" or ");
  const title = names ? `Times as fast as JSON, by ${names}` : "Times as small as JSON";
  const x = logScale(
    dots.map((dot) => dot.x),
    (factor) => `${formatRough(factor)}×`,
    1.2,
  );
  const chart = drawPlot(title, {
    height: verdicts.length * ROW_HEIGHT + 24,
    margin: 0,
    marginBottom: 24,
    x: { ...x, clamp: true },
    y: { domain: [verdicts.length, 0], axis: null },
    marks: [
      Plot.ruleX([1], { strokeOpacity: 0.4 }),
      Plot.ruleY(verdicts, { y: (_, row) => row, strokeOpacity: 0.15 }),
      Plot.text(verdicts, {
        y: (_, row) => row + 0.18,
        text: ({ group }: Verdict) => printable(group.title),
        frameAnchor: "left",
        fontWeight: 600,
        lineWidth: 24,
        textOverflow: "ellipsis-middle",
      }),
      Plot.ruleY(dots, { y: "y", x1: "x1", x2: "x2", stroke: "color", strokeWidth: 1.5 }),
      Plot.dot(dots, {
        x: "x",
        y: "y",
        fill: "color",
        r: 4.5,
        title: ({ label }) => printable(label),
      }),
    ],
  });
  const intervals = dots.some(({ x1, x2 }) => x1 !== x2) ? " Lines are 95% intervals." : "";
  return { title, hint: `Further right is better.${intervals}`, chart, key: dots };
}

/** Each format's time and size against the size of the JSON, over workloads that were run alike. */
export function growthFigures(verdicts: Verdict[], palette: Palette): Figure[] {
  const jsonSize = ({ group }: Verdict) => group.json?.bytes?.mean;
  const sizes = [...new Set(verdicts.flatMap((verdict) => jsonSize(verdict) || []))];
  if (!verdicts[0] || sizes.length < 2) return [];
  const times = [CODEC, ...decidingMeasures(verdicts[0].group).slice(0, 1)];
  const quantities = [
    ...times.map(({ name, of }) => ({ name, of: (c: Case) => of(c)?.value, formatY: formatTick })),
    { name: "bytes on the wire", of: wireBytesOf, formatY: formatBytes },
  ];
  return quantities.flatMap(({ name, of, formatY }) => {
    const points = verdicts.flatMap((verdict) =>
      verdict.group.measured.flatMap((c) => pointOf(verdict, c, palette, jsonSize(verdict), of(c))),
    );
    if (points.length === 0) return [];
    const title = `${capitalized(name)} by message size`;
    const chart = lineChart(title, points, { x: logScale(sizes, formatBytes, 1.1), formatY });
    return {
      title,
      hint: "Against the size of each workload's JSON, on log scales.",
      chart,
      key: points,
    };
  });
}
