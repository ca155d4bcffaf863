import type { OnProgress } from "../progress.ts";
import { printable } from "../report/text.ts";
import { printNote, printWarning } from "./print.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** Before this much is done, an estimate of the time left would be a guess. */
const ESTIMATE_FROM = 0.06;
const CLEAR_LINE = "\r\u001b[K";

/** Prints notes and warnings. Steps are a bar on a terminal, and otherwise one plain line each. */
export function showProgress(): { show: OnProgress; end(): void } {
  const stream = process.stderr;
  const isLive = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  const end = (): void => void (isLive && stream.write(CLEAR_LINE));
  let [startMs, drawnMs, lastShare, lastStep] = [performance.now(), -Infinity, 0, ""];

  const show: OnProgress = (event) => {
    if (event.type === "note" || event.type === "warning") {
      end();
      (event.type === "note" ? printNote : printWarning)(event.text);
    }
    if (event.type !== "step") return;
    const { step, share } = event;
    const nowMs = performance.now();
    // Loading and measuring each count from 0.
    if (share < lastShare) startMs = nowMs;
    lastShare = share;
    if (step === lastStep && !(isLive && nowMs - drawnMs > REDRAW_MS)) return;
    [lastStep, drawnMs] = [step, nowMs];
    const percent = `${Math.floor(share * 100)}%`.padStart(4);
    const line = `${percent}  ${printable(step)}${timeLeft(nowMs - startMs, share)}`;
    if (!isLive) return printNote(line);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    stream.write(CLEAR_LINE + `${bar} ${line}`.slice(0, (stream.columns || 80) - 1));
  };
  return { show, end };
}

function timeLeft(elapsedMs: number, share: number): string {
  if (share < ESTIMATE_FROM) return "";
  const seconds = Math.ceil((elapsedMs * (1 - share)) / share / 1000);
  return `, about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}
