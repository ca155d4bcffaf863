import * as Plot from "@observablehq/plot";
import { capitalized } from "../../advice/note.ts";
import type { Interval } from "../../result/result.ts";
import { formatRough } from "../../support/units.ts";
import { type RuntimeAnswer, raceCell } from "../runtimes/answer.ts";
import { isCodecPhase, type Race } from "../runtimes/races.ts";
import { printable } from "../text.ts";
import type { Figure } from "./parts.ts";
import { CHART_WIDTH, drawPlot } from "./plot.ts";

/** Apart from the formats' colours, since a page shows both. */
const COLORS = ["#c98a4b", "#4f9d8f", "#7d86d6", "#c4719b", "#8a9a3f", "#858d99"];

/** In pixels. */
const HEIGHTS = { title: 18, bar: 14, gap: 8, axis: 34 };
const LETTER_WIDTH = 6.5;
const MAX_NAME_LETTERS = 16;
const MAX_WHISKER_FACTOR = 1.25;

/** Each runtime's time, as a multiple of the fastest's. */
function timesOf({ runtimes, leads }: Race): (Interval & { runtime: string })[] {
  if (leads.length === 0) return [];
  return runtimes.map((runtime) => ({
    runtime,
    ...(leads.find(({ over }) => over === runtime)?.ratio ?? { value: 1 }),
  }));
}

/** A chart for each phase, on one scale, with a bar for each format on each runtime. */
export function runtimeFigures({ rows }: RuntimeAnswer): Figure[] {
  const entries = rows.flatMap(({ label, races }) =>
    races.map((race) => ({ label, race, times: timesOf(race) })).filter(({ times }) => times[0]),
  );
  const all = entries.flatMap(({ times }) => times);
  const runtimes = [...new Set(all.map(({ runtime }) => runtime))];
  const end = Math.min(
    Math.max(...all.map(({ value, high }) => high ?? value)),
    Math.max(...all.map(({ value }) => value)) * MAX_WHISKER_FACTOR,
  );
  const letters = Math.min(MAX_NAME_LETTERS, Math.max(...runtimes.map(({ length }) => length)));
  const marginLeft = letters * LETTER_WIDTH + 12;

  const endToEndFirst = entries.toSorted(
    (a, b) => Number(isCodecPhase(a.race.measure)) - Number(isCodecPhase(b.race.measure)),
  );
  return [...Map.groupBy(endToEndFirst, ({ race }) => race.measure.name)].map(([name, formats]) => {
    let top = 0;
    const blocks = formats.map(({ label, race, times }) => {
      const y = top + HEIGHTS.title / 2;
      const bars = times.map((time, at) => ({
        ...time,
        y: top + HEIGHTS.title + (at + 0.5) * HEIGHTS.bar,
        color: COLORS[runtimes.indexOf(time.runtime) % COLORS.length],
      }));
      top += HEIGHTS.title + times.length * HEIGHTS.bar + HEIGHTS.gap;
      return { y, label: printable(label), text: printable(raceCell(race)?.text ?? ""), bars };
    });
    const bars = blocks.flatMap((block) => block.bars);
    const left = { y: "y", frameAnchor: "left", dx: -marginLeft } as const;
    const title = capitalized(name);
    const chart = drawPlot(`${title} by runtime`, {
      height: top + HEIGHTS.axis,
      margin: 0,
      marginLeft,
      marginBottom: HEIGHTS.axis,
      x: {
        domain: [0, end],
        clamp: true,
        ticks: 4,
        tickFormat: (factor: number) => `${formatRough(factor)}×`,
        label: "time, as a multiple of the shortest",
        labelAnchor: "center",
        labelArrow: "none",
      },
      y: { domain: [top, 0], axis: null },
      marks: [
        Plot.ruleY(bars, { y: "y", x1: 0, x2: "value", stroke: "color", strokeWidth: 11 }),
        Plot.ruleY(bars, { y: "y", x1: "low", x2: "high", strokeWidth: 1.5 }),
        Plot.text(bars, {
          ...left,
          text: ({ runtime }) => printable(runtime),
          fillOpacity: 0.8,
          lineWidth: MAX_NAME_LETTERS * 0.6,
          textOverflow: "ellipsis-middle",
        }),
        blocks.map((block) =>
          Plot.text([block], {
            ...left,
            text: "label",
            fontWeight: 600,
            lineWidth: Math.max(4, (CHART_WIDTH - block.text.length * LETTER_WIDTH) / 14),
            textOverflow: "ellipsis-middle",
          }),
        ),
        Plot.text(blocks, { y: "y", text: "text", frameAnchor: "right" }),
      ],
    });
    return { title, hint: "Shorter is faster.", chart };
  });
}
