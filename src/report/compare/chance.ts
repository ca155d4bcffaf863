// Whether two recordings differ by more than two recordings of the same traffic would. If they are
// of the same traffic they also vary alike, so each test pools the variance of both.
import jStat from "jstat";
import { type Size, SLICES } from "../../result/kinds.ts";
import { sum } from "../../support/statistics.ts";

/** The chance that two recordings of the same traffic fail the gate, shared among their kinds. */
export const FALSE_ALARM_RATE = 0.01;
/** A few messages can be of one size by luck, so none is taken to vary by fewer bytes than this. */
const MIN_DEVIATION = 2;

export interface SizeSample extends Size {
  messages: number;
}

export interface RateSample {
  /** What came in each slice of the time, as a count or as bytes. */
  slices: number[];
  seconds: number;
}

function critical(level: number, degreesOfFreedom: number): number {
  return jStat.studentt.inv(1 - level, degreesOfFreedom);
}

/** The largest change in a mean size that chance explains. One message on each side explains any. */
export function sizeMargin(before: SizeSample, after: SizeSample, level: number): number {
  const freedomOf = ({ messages }: SizeSample): number => Math.min(SLICES, messages) - 1;
  const freedom = freedomOf(before) + freedomOf(after);
  if (freedom === 0) return Number.POSITIVE_INFINITY;
  const squares = [before, after].map((one) => freedomOf(one) * one.messages * one.error ** 2);
  const deviation = Math.max(MIN_DEVIATION, Math.sqrt(sum(squares) / freedom));
  return critical(level, freedom) * deviation * Math.sqrt(1 / before.messages + 1 / after.messages);
}

/** The same for an amount per second. `unit` is what one message adds to a slice. */
export function rateMargin(sides: RateSample[], unit: number, level: number): number {
  const variances = sides.map(
    ({ slices, seconds }) => (jStat.stdev(slices, true) ** 2 * SLICES) / seconds,
  );
  const perSecond = sum(sides.map(({ seconds }) => 1 / seconds));
  const error = Math.sqrt(jStat.mean(variances) * perSecond);
  // Even steady traffic has a message more or less, by where the recording was cut.
  return critical(level, sides.length * (SLICES - 1)) * error + unit * perSecond;
}
