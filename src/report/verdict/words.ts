import { BASELINE, type Case, type Interval } from "../../result/result.ts";
import { judgeRatio } from "../../stats/interval.ts";
import { listOf } from "../text.ts";
import { formatChange, formatFactor, formatMargin, formatSize } from "../units.ts";

export function nameOf({ format }: Case): string {
  return format === BASELINE ? "JSON" : format;
}

export function namesOf(cases: Case[]): string {
  return listOf(cases.map(nameOf));
}

export function bytesInWords(bytes: number): string {
  return `${formatSize(bytes)} ${bytes === 1 ? "byte" : "bytes"}`;
}

/** A ratio of times, to follow "is": "1.8× faster than JSON (±3%)". */
export function againstJson(ratio: Interval): string {
  const call = judgeRatio(ratio);
  const margin = formatMargin(ratio);
  if (call === "unknown") return `at ${formatFactor(ratio.value)} JSON's time`;
  if (call === "tie")
    return `level with JSON within the noise (${formatChange(ratio.value)} ${margin})`;
  const factor = call === "faster" ? 1 / ratio.value : ratio.value;
  return `${formatFactor(factor)} ${call} than JSON (${margin})`;
}
