import { BASELINE, type Result } from "../../result/result.ts";

/** Mid tones, which stand out from a light page and from a dark one. */
const COLORS = [
  "#2f7de1",
  "#e8790c",
  "#1fa366",
  "#d6408f",
  "#8b5fe0",
  "#12a9bd",
  "#c9a100",
  "#e04438",
  "#7fae22",
  "#a5693f",
  "#f08fb0",
  "#7fb2f0",
  "#22796f",
  "#a23fb0",
];
export const BASELINE_COLOR = "#858d99";
const GOLDEN_ANGLE = 137.5;

/** Gives a format's colour, which is the same in every chart of measurements. */
export type Palette = (format: string) => string;

export function paletteOf({ cases }: Result): Palette {
  const formats = [...new Set(cases.map((c) => c.format))].filter((name) => name !== BASELINE);
  return (format) => {
    const index = formats.indexOf(format);
    if (index < 0) return BASELINE_COLOR;
    return COLORS[index] ?? `hsl(${Math.round(index * GOLDEN_ANGLE) % 360}, 45%, 58%)`;
  };
}
