import jStat from "jstat";
import { type Interval, tCritical } from "../../support/statistics.ts";

/** A 95% interval, with the number of runs behind it. */
interface Sample {
  interval: Interval;
  runs: number;
}

export interface Change {
  /** New over old. It has a 95% interval, and degrees of freedom, when both sides have one. */
  ratio: Interval;
  degreesOfFreedom?: number;
}

/** Of the logarithm, recovered from the interval's width. */
function standardError({ low, high }: Interval, freedom: number): number | undefined {
  return low && high ? Math.log(high / low) / 2 / tCritical(freedom) : undefined;
}

/** Welch's test on the logarithms of two independent estimates. */
export function changeBetween(before: Sample, after: Sample): Change {
  const value = after.interval.value / before.interval.value;
  const [m, n] = [Math.max(1, before.runs - 1), Math.max(1, after.runs - 1)];
  const [a, b] = [standardError(before.interval, m), standardError(after.interval, n)];
  if (a === undefined || b === undefined) return { ratio: { value } };
  const error = Math.hypot(a, b);
  const degreesOfFreedom = error > 0 ? error ** 4 / (a ** 4 / m + b ** 4 / n) : 1;
  const factor = Math.exp(tCritical(degreesOfFreedom) * error);
  return { ratio: { value, low: value / factor, high: value * factor }, degreesOfFreedom };
}

/** Whether the ratio is above 1 at this one-sided level of significance. */
export function isRise({ ratio, degreesOfFreedom = 1 }: Change, level: number): boolean {
  const error = standardError(ratio, degreesOfFreedom) ?? Number.POSITIVE_INFINITY;
  return Math.log(ratio.value) > jStat.studentt.inv(1 - level, degreesOfFreedom) * error;
}
