import {
  geometricInterval,
  type Interval,
  judgeRatio,
  median,
  sum,
} from "../../support/statistics.ts";

/** One case's times: for each run, the nanoseconds of each slice. */
export type SliceTimes = readonly (readonly number[])[];

export interface PairedRatio extends Interval {
  /** The medians hid pauses, so this is a ratio of sums. */
  fromSums: boolean;
}

/** One run has no intervals to compare, so its two ratios disagree only if they are this far apart. */
const LONE_RUN_DISAGREEMENT = 1.25;

const DRIFT = 1.15;
const MIN_DRIFT_SLICES = 3;

/** Total time over total messages. Its interval is as wide as the runs' totals scatter. */
export function timePerMessage(runs: SliceTimes, messagesPerRun: number): Interval {
  const perRun = runs.map((slices) => measurable(sum(slices)) / messagesPerRun);
  const value = sum(perRun) / perRun.length;
  const { value: centre, high } = geometricInterval(perRun);
  return high === undefined
    ? { value }
    : { value, low: (value * centre) / high, high: (value * high) / centre };
}

/**
 * The time of `a` over the time of `b`, whose slices took turns. A run's ratio is the median over
 * its pairs of slices, which ignores the machine's brief stalls. It would also ignore a format's
 * own rare pauses, so where the ratio of the sums disagrees with it, that one is used.
 */
export function pairedRatio(a: SliceTimes, b: SliceTimes): PairedRatio {
  const overRuns = (ratio: (a: readonly number[], b: readonly number[]) => number): Interval =>
    geometricInterval(a.map((slices, run) => ratio(slices, b[run] as number[])));
  const ofMedians = overRuns((x, y) =>
    // The median of logarithms, so that swapping the two cases inverts the ratio exactly.
    Math.exp(median(x.map((ns, at) => Math.log(measurable(ns) / measurable(y[at] as number))))),
  );
  const ofSums = overRuns((x, y) => measurable(sum(x)) / measurable(sum(y)));
  const fromSums = disagree(ofMedians, ofSums) || disagree(ofSums, ofMedians);
  return { ...(fromSums ? ofSums : ofMedians), fromSums };
}

/** 1 plus the number of rivals that are faster. `ranksOf` makes the final ranks from these. */
export function rankAmong(own: SliceTimes, rivals: readonly SliceTimes[]): number | undefined {
  if (own.length < 2) return undefined;
  return 1 + rivals.filter((rival) => judgeRatio(pairedRatio(rival, own)) === "faster").length;
}

/** Whether the ratio of `a` to `b` moved the same way, by a good deal, from the start to the end of every run. */
export function driftsApart(a: SliceTimes, b: SliceTimes): boolean {
  const third = Math.floor((a[0]?.length ?? 0) / 3);
  if (a.length < 2 || third < MIN_DRIFT_SLICES) return false;
  const changes = a.map((slices, run) => {
    const ratios = slices.map((ns, at) => measurable(ns) / measurable(b[run]?.[at] as number));
    return median(ratios.slice(-third)) / median(ratios.slice(0, third));
  });
  return changes.every((change) => change > DRIFT) || changes.every((change) => change < 1 / DRIFT);
}

function disagree(lower: Interval, higher: Interval): boolean {
  if (lower.high === undefined || higher.low === undefined) {
    return higher.value > lower.value * LONE_RUN_DISAGREEMENT;
  }
  return higher.low > lower.high;
}

/** A coarse clock can read zero for a short slice. */
function measurable(ns: number): number {
  return Math.max(ns, 1);
}
