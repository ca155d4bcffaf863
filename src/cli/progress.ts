import { printable } from "../report/text.ts";

export interface Progress {
  update(step: string, share: number): void;
  end(): void;
}

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** Before this much is done, an estimate of the time left would be a guess. */
const ESTIMATE_FROM = 0.06;
const CLEAR_LINE = "\r\u001b[K";

/** A bar on a terminal, and otherwise one plain line for each step. */
export function showProgress(stream: NodeJS.WriteStream = process.stderr): Progress {
  const isLive = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  const startMs = performance.now();
  let drawnMs = -Infinity;
  let lastStep = "";
  return {
    update(step, share) {
      const nowMs = performance.now();
      if (step === lastStep && !(isLive && nowMs - drawnMs > REDRAW_MS)) return;
      [lastStep, drawnMs] = [step, nowMs];
      const percent = `${Math.floor(share * 100)}%`.padStart(4);
      const line = `${percent}  ${printable(step)}${timeLeft(nowMs - startMs, share)}`;
      if (!isLive) return void stream.write(`${line}\n`);
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      stream.write(CLEAR_LINE + `${bar} ${line}`.slice(0, (stream.columns || 80) - 1));
    },
    end() {
      if (isLive) stream.write(CLEAR_LINE);
    },
  };
}

function timeLeft(elapsedMs: number, share: number): string {
  if (share < ESTIMATE_FROM) return "";
  const seconds = Math.ceil((elapsedMs * (1 - share)) / share / 1000);
  return `, about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}
