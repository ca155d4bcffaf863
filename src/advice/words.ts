import { BASELINE, type Case, type Interval } from "../result/result.ts";
import { judgeRatio } from "../stats/interval.ts";
import { formatCall, formatFactor, formatMargin, formatSize } from "../units.ts";
import { listOf } from "../words.ts";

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
  const { value, low = value, high = value } = ratio;
  const call = judgeRatio(ratio);
  if (call === "unknown") return `at ${formatFactor(value)} JSON's time`;
  if (call === "tie")
    return `tied with JSON (${formatFactor(low)} to ${formatFactor(high)} its time)`;
  return `${formatCall(ratio)} than JSON (${formatMargin(ratio)})`;
}
