import { sum } from "../../support/statistics.ts";
import type { Direction, Frame, Recording } from "../recording.ts";
import type { Source } from "./reader.ts";

const HALF_A_DAY_MS = 12 * 3600 * 1000;

/** Decides what only a whole log shows: what its arrows mean, and where its clock wraps around. */
export function settleLog(log: Recording, { options }: Source): Recording {
  const going = (direction?: Direction): Frame[] =>
    log.frames.filter((frame) => frame.direction === direction);
  const [sent, received, unmarked] = [going("send"), going("receive"), going(undefined)];
  const isMessage = ({ payload }: Frame): boolean => /[[{]/.test(String(payload));
  const bytesOf = (frames: Frame[]): number => sum(frames.map(({ bytes }) => bytes));
  const marked = [...sent, ...received].filter(isMessage).length;

  if (marked > 0 && ![...received, ...unmarked].some(isMessage) && !options.direction) {
    // This is a server's log of what it sent, or the arrow is only punctuation.
    for (const frame of sent) frame.direction = "receive";
    log.notes.add("Every message is marked as sent, so they count as what a client receives.");
  } else if (received.some(isMessage) && bytesOf(sent) > bytesOf(received)) {
    log.warnings.add(
      "the log sent more than it received, and was read as a client's. If a server wrote it, swap its marks: < is what the client received.",
    );
  }
  if (
    marked > unmarked.filter(isMessage).length &&
    (received.some(isMessage) || !unmarked.some(isMessage))
  ) {
    log.frames = log.frames.filter(({ direction }) => direction);
    for (const _ of unmarked) log.skip("other line");
  }

  // A time with no date starts again at midnight, or on a 12-hour clock twice a day.
  let [previous, shift] = [0, 0];
  for (const frame of log.frames) {
    if (frame.timeMs === undefined || frame.timeMs > 2 * HALF_A_DAY_MS) continue;
    shift += Math.max(0, Math.round((previous - frame.timeMs) / HALF_A_DAY_MS)) * HALF_A_DAY_MS;
    previous = frame.timeMs;
    frame.timeMs += shift;
  }
  return log;
}
