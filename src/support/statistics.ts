import jStat from "jstat";

/** `low` and `high` bound a 95% interval. One observation has none. */
export interface Interval {
  value: number;
  low?: number;
  high?: number;
}

/** Below this gap, a difference is not worth acting on even when it is real. */
export const SMALLEST_GAP = 0.02;

/** The multiple of the standard error that gives a two-sided 95% interval. */
export function tCritical(degreesOfFreedom: number): number {
  return jStat.studentt.inv(0.975, degreesOfFreedom);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: readonly number[]): number {
  return jStat.median(values);
}

/** The geometric mean of positive values, with Student's t interval over their logarithms. */
export function geometricInterval(values: readonly number[]): Interval {
  const logs = values.map(Math.log);
  const value = Math.exp(jStat.mean(logs));
  if (logs.length < 2) return { value };
  const standardError = jStat.stdev(logs, true) / Math.sqrt(logs.length);
  const factor = Math.exp(tCritical(logs.length - 1) * standardError);
  return { value, low: value / factor, high: value * factor };
}

/** What a ratio of times says of its numerator. Without an interval, nothing is called. */
export function judgeRatio({
  value,
  low,
  high,
}: Interval): "faster" | "slower" | "tie" | "unknown" {
  if (low === undefined || high === undefined) return "unknown";
  if (high < 1 && 1 / value > 1 + SMALLEST_GAP) return "faster";
  if (low > 1 && value > 1 + SMALLEST_GAP) return "slower";
  return "tie";
}
