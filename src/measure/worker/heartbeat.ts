/*
 * The parent ends a worker that falls silent. A loop shows that it is slow and not stuck by calling
 * `heartbeat` for each message, which reads the clock only as often as the loop's pace calls for.
 */

const HEARTBEAT_MS = 200;
/** The most messages between two readings of the clock. */
const MAX_STRIDE = 256;

let report: () => void = () => {};
let stride = 1;
let countdown = 1;
let checkedMs = 0;
let reportedMs = 0;

/** Starts afresh, since the next loop may be far slower than the last. */
export function startHeartbeat(reportAlive: () => void): void {
  report = reportAlive;
  stride = countdown = 1;
  checkedMs = reportedMs = performance.now();
}

export function heartbeat(): void {
  if (--countdown === 0) checkClock();
}

function checkClock(): void {
  const nowMs = performance.now();
  stride = nowMs - checkedMs < 1 ? Math.min(stride * 4, MAX_STRIDE) : Math.ceil(stride / 4);
  countdown = stride;
  checkedMs = nowMs;
  if (nowMs - reportedMs < HEARTBEAT_MS) return;
  reportedMs = nowMs;
  report();
}

const WATCH_MS = 100;

/**
 * Sends heartbeats while replies are awaited, and calls `onStall` once `progress` has stood still for
 * `stallMs`. It counts ticks and not time, so the worker's own slow code is never blamed on a peer.
 * `progress` gives undefined while nothing is awaited. Returns the function that ends the watch.
 */
export function watchForStall(
  stallMs: number,
  progress: () => number | undefined,
  onStall: () => void,
): () => void {
  let last = progress();
  let stillTicks = 0;
  const timer = setInterval(() => {
    checkClock();
    const current = progress();
    stillTicks = current !== undefined && current === last ? stillTicks + 1 : 0;
    last = current;
    if (stillTicks * WATCH_MS >= stallMs) onStall();
  }, WATCH_MS);
  return () => clearInterval(timer);
}
