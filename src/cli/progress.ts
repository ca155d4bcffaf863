import { printable } from "../report/text.ts";
import type { OnProgress } from "../support/progress.ts";
import { isDebugging, printNote, printWarning } from "./print.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** A step that is over this soon gets no line in a log. */
const BRIEF_STEP_MS = 250;
const PLAIN_COUNT_MS = 1000;
/** Before this much is done, an estimate of the time left would be a guess. */
const ESTIMATE_FROM = 0.06;
const CLEAR_LINE = "\r\u001b[K";

export interface ProgressDisplay {
  /** Prints notes and warnings. Steps are a bar on a terminal, and otherwise one plain line each. */
  show: OnProgress;
  /** A line that changes as work of no known length goes on. */
  count(text: string): void;
  end(): void;
}

export function showProgress(): ProgressDisplay {
  const stream = process.stderr;
  const isLive = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  let pending: Timer | undefined;
  const clear = (): void => void (isLive && stream.write(CLEAR_LINE));
  const draw = (line: string): void => {
    if (isLive) stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
    else printNote(line);
  };
  let [startMs, drawnMs, lastShare, lastText] = [performance.now(), -Infinity, 0, ""];

  const showStep = (step: string, share: number): void => {
    const nowMs = performance.now();
    // Loading and measuring each count from 0.
    if (share < lastShare) startMs = nowMs;
    lastShare = share;
    if (step === lastText && !(isLive && nowMs - drawnMs > REDRAW_MS)) return;
    [lastText, drawnMs] = [step, nowMs];
    const bar = `${"█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")} `;
    const percent = `${Math.floor(share * 100)}%`.padStart(4);
    const line = `${percent}  ${printable(step)}${timeLeft(nowMs - startMs, share)}`;
    clearTimeout(pending);
    if (isLive) draw(bar + line);
    else pending = setTimeout(draw, BRIEF_STEP_MS, line);
  };

  return {
    show(event) {
      if (event.type === "step") return showStep(event.step, event.share);
      if (!("text" in event) || (event.type === "output" && !isDebugging())) return;
      clear();
      (event.type === "warning" ? printWarning : printNote)(event.text);
    },
    count(text) {
      const nowMs = performance.now();
      if (text === lastText || nowMs - drawnMs < (isLive ? REDRAW_MS : PLAIN_COUNT_MS)) return;
      [lastText, drawnMs] = [text, nowMs];
      draw(printable(text));
    },
    end() {
      clearTimeout(pending);
      clear();
    },
  };
}

function timeLeft(elapsedMs: number, share: number): string {
  if (share < ESTIMATE_FROM) return "";
  const seconds = Math.ceil((elapsedMs * (1 - share)) / share / 1000);
  return `, about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}
