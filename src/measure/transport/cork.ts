import type { Writable } from "node:stream";

/**
 * Gives a function to call before each write, which holds writes back until the next tick.
 * Without it `ws` makes one system call per message, and that hides the cost of any codec.
 */
export function corkUntilNextTick(stream: Writable): () => void {
  let corked = false;
  const uncork = (): void => {
    corked = false;
    stream.uncork();
  };
  return () => {
    if (corked) return;
    corked = true;
    stream.cork();
    process.nextTick(uncork);
  };
}
