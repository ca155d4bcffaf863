import type { Writable } from "node:stream";

/** Half of the usual window. If all of it left at once, each end would wait while the other works. */
const MAX_HELD = 512;

/**
 * Gives a function to call before each message, which holds writes back until the next tick.
 * Without it `ws` makes one system call per message, and that hides the cost of any codec.
 */
export function corkUntilNextTick(stream: Writable): () => void {
  let held = 0;
  const uncork = (): void => {
    held = 0;
    stream.uncork();
  };
  return () => {
    if (held++ % MAX_HELD !== 0) return;
    if (held === 1) process.nextTick(uncork);
    else stream.uncork();
    stream.cork();
  };
}
