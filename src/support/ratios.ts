import { type Interval, judgeRatio, sum } from "./statistics.ts";

/* Arithmetic on positive figures whose 95% intervals are symmetric on a log scale. */

/** An interval wider than this shows that the run was noisy, not that two times are alike. */
const WIDEST_TIE = 1.25;

export function isUnclear(ratio: Interval): boolean {
  return judgeRatio(ratio) === "tie" && (ratio.high ?? 0) > ratio.value * WIDEST_TIE;
}

export function inverse({ value, low, high }: Interval): Interval {
  return low && high ? { value: 1 / value, low: 1 / high, high: 1 / low } : { value: 1 / value };
}

/**
 * The product of independent figures, to a power. Their variances add. Each keeps its own degrees
 * of freedom, which errs on the wide side.
 */
function product(factors: Interval[], power: number): Interval {
  const value = Math.exp(power * sum(factors.map((factor) => Math.log(factor.value))));
  const widths = factors.flatMap(({ low, high }) => (low && high ? Math.log(high / low) / 2 : []));
  if (widths.length < factors.length) return { value };
  const spread = Math.exp(power * Math.hypot(...widths));
  return { value, low: value / spread, high: value * spread };
}

/** `a` over `b`, where the two were not paired. */
export function quotient(a: Interval, b: Interval): Interval {
  return product([a, inverse(b)], 1);
}

/** The geometric mean of ratios that were measured apart. Its interval is for these, and no others. */
export function meanRatio(ratios: Interval[]): Interval {
  return product(ratios, 1 / ratios.length);
}
