import jStat from "jstat";
import { type Interval, tCritical } from "../stats/interval.ts";

/** A 95% interval, with the number of runs behind it. */
export interface Sample {
  interval: Interval;
  runs: number;
}

export interface Change {
  /** After over before, with its own 95% interval when both sides have one. */
  ratio: Interval;
  /** Whether the rise is significant at this one-sided level. */
  risesAt(level: number): boolean;
}

/** The squared standard error of the logarithm, recovered from the interval's width. */
function spreadOf({ interval: { low, high }, runs }: Sample) {
  if (!low || !high) return undefined;
  const freedom = Math.max(1, runs - 1);
  return { freedom, variance: (Math.log(high / low) / 2 / tCritical(freedom)) ** 2 };
}

/** Welch's test on the logarithms of two independent estimates. */
export function changeBetween(before: Sample, after: Sample): Change {
  const value = after.interval.value / before.interval.value;
  const [a, b] = [spreadOf(before), spreadOf(after)];
  if (!a || !b) return { ratio: { value }, risesAt: () => false };
  const variance = a.variance + b.variance;
  const freedom =
    variance > 0 ? variance ** 2 / (a.variance ** 2 / a.freedom + b.variance ** 2 / b.freedom) : 1;
  const reach = (level: number) =>
    Math.exp(jStat.studentt.inv(1 - level, freedom) * Math.sqrt(variance));
  return {
    ratio: { value, low: value / reach(0.025), high: value * reach(0.025) },
    risesAt: (level) => value > reach(level),
  };
}
