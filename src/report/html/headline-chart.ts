import { capitalized } from "../../advice/note.ts";
import { verdictsOf } from "../../advice/verdict.ts";
import { wireBytesOf } from "../../result/groups.ts";
import { decidingMeasures } from "../../result/measures.ts";
import type { Result } from "../../result/result.ts";
import { formatBytes, maybe } from "../../support/units.ts";
import { BAR_ROW_HEIGHT, barChart } from "./bar-chart.ts";
import { html } from "./markup.ts";
import { paletteOf } from "./palette.ts";
import { CHART_WIDTH } from "./plot.ts";
import { timeBars, timeHint } from "./time-figures.ts";

const PANELS_PER_ROW = 3;
const GAP = 24;
const HEADER_HEIGHT = 64;
const PANEL_TITLE_HEIGHT = 26;

/**
 * A standalone SVG with the deciding time of each workload, on its first runtime. It paints its own
 * background, so it stays readable where a page's theme is not the system's.
 */
export function renderHeadlineChart(result: Result): string {
  const palette = paletteOf(result);
  const panels = verdictsOf(result).flatMap(([verdict]) => {
    const [measure] = decidingMeasures(verdict.group);
    if (!measure) return [];
    const bars = timeBars(verdict, measure, palette).map((bar) => ({
      ...bar,
      label: [bar.label, maybe(wireBytesOf(bar.measured), formatBytes)].filter(Boolean).join(", "),
    }));
    return { title: verdict.group.title, measure: measure.name, bars };
  });
  const rows = Math.max(0, ...panels.map(({ bars }) => bars.length));
  const step = { x: CHART_WIDTH + GAP, y: PANEL_TITLE_HEIGHT + rows * BAR_ROW_HEIGHT + GAP };
  const width = GAP + step.x * Math.max(2, Math.min(PANELS_PER_ROW, panels.length));
  const height = HEADER_HEIGHT + step.y * Math.ceil(panels.length / PANELS_PER_ROW);
  const heading = capitalized([...new Set(panels.map(({ measure }) => measure))].join(" or "));
  const drawn = panels.map(({ title, measure, bars }, index) => {
    const x = GAP + step.x * (index % PANELS_PER_ROW);
    const y = HEADER_HEIGHT + PANEL_TITLE_HEIGHT + step.y * Math.floor(index / PANELS_PER_ROW);
    return html`<g transform="translate(${x} ${y})"><text y="-8" font-size="14" font-weight="600">${title}</text>${barChart(measure, bars)}</g>\n`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif" fill="currentColor"><title>Round trip and bytes on the wire, by format</title>
<style>
svg { color: #1b2029; overflow: visible } .page { fill: #fff }
@media (prefers-color-scheme: dark) { svg { color: #e6e9ee } .page { fill: #0d1117 } }
</style>
<rect class="page" width="100%" height="100%" rx="8"/>
<text x="${GAP}" y="30" font-size="17" font-weight="600">${heading}, and bytes on the wire</text>
<text x="${GAP}" y="48" font-size="12" fill-opacity="0.75">${timeHint(panels.flatMap(({ bars }) => bars))}</text>
${drawn}</svg>
`.source;
}
