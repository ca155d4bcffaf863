import type { Frame } from "../recording.ts";
import { BARE_NUMBER, findTimes, type Time } from "./time.ts";

const HALF_A_DAY_MS = 12 * 3600 * 1000;
/** A time with no date is below this, whatever its offset. */
const MAX_UNDATED_MS = 4 * HALF_A_DAY_MS;
/** Every offset from UTC is a multiple of this. */
const QUARTER_HOUR_MS = 15 * 60 * 1000;
const LINES_EXAMINED = 1000;
const MIN_ORDERED_SHARE = 0.9;

/** Gives a log's frames their times, by the clock that runs through the whole of it. */
export function settleClock(frames: Frame[]): void {
  const untimed = frames.filter(({ timeMs, label }) => timeMs === undefined && label);
  const column = chooseColumn(
    untimed.slice(0, LINES_EXAMINED).map(({ label = "" }) => findTimes(label)),
  );
  for (const frame of column < 0 ? [] : untimed)
    frame.timeMs = findTimes(frame.label ?? "")[column]?.timeMs;

  // Log viewers export the newest line first.
  const steps = stepsOf(frames.slice(0, LINES_EXAMINED).map(({ timeMs }) => timeMs));
  if (steps.length > 1 && shareOf(steps, (step) => step < 0) > MIN_ORDERED_SHARE) frames.reverse();
  fillDates(frames.filter(({ timeMs }) => timeMs !== undefined));
}

/** Which of each line's candidates is the clock, or -1. An id stays the same, jumps about, or counts lines. */
function chooseColumn(lines: Time[][]): number {
  const width = Math.max(0, ...lines.map(({ length }) => length));
  const scores = Array.from({ length: width }, (_, column): number => {
    const times = lines.flatMap((line) => line[column] ?? []);
    const steps = stepsOf(times.map(({ timeMs }) => timeMs));
    const forward = shareOf(steps, (step) => step > 0);
    const isOrdered = Math.max(forward, 1 - forward) >= MIN_ORDERED_SHARE;
    const isBare = times.some(({ doubt }) => doubt >= BARE_NUMBER);
    if (!isOrdered) return isBare ? 0 : 1;
    if (2 * times.length < lines.length) return 1;
    const isCounter = [1, 1000].some(
      (unit) => steps.filter((step) => step === unit).length === times.length - 1,
    );
    if (isBare && isCounter) return 2;
    return times.some(({ doubt }) => doubt <= BARE_NUMBER) ? 4 : 3;
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

/** How far the clock moves, each time that it does. */
function stepsOf(all: (number | undefined)[]): number[] {
  const times = all.filter((time) => time !== undefined);
  return times.map((time, at) => time - (times[at - 1] ?? time)).filter((step) => step !== 0);
}

function shareOf(steps: number[], test: (step: number) => boolean): number {
  return steps.filter(test).length / steps.length;
}

function fillDates(frames: Frame[]): void {
  const hasDate = ({ timeMs = 0 }: Frame): boolean => timeMs > MAX_UNDATED_MS;
  let previous = frames.find(hasDate)?.timeMs;
  const isDated = previous !== undefined;
  for (const frame of frames) {
    const timeMs = frame.timeMs as number;
    const behind = (previous ?? timeMs) - timeMs;
    // Among lines with a date, one without has its neighbour's date and offset. Where none has
    // one, the clock starts again at midnight, or twice a day if it has 12 hours.
    const unit = isDated ? QUARTER_HOUR_MS : HALF_A_DAY_MS;
    if (!hasDate(frame)) frame.timeMs = timeMs + Math.max(0, Math.round(behind / unit)) * unit;
    previous = frame.timeMs;
  }
}
