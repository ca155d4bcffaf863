import type { Result } from "../result/result.ts";

export const EXIT = { done: 0, failed: 1, badInput: 2, interrupted: 130 } as const;

let claimed: AbortController | undefined;

/** An interrupt ends the program at once, unless a command has claimed the first to wind down. */
export function listenForInterrupts(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      // `bun run` passes Ctrl-C on to a process that has had it already, so a second means no more.
      if (!claimed) process.exit(EXIT.interrupted);
      claimed.abort();
    });
  }
}

export function claimInterrupt(): AbortSignal {
  claimed = new AbortController();
  return claimed.signal;
}

/** A lossy or unsupported format is a finding, and only a failed case is a failure. */
export function exitStatusOf({ cases }: Result): number {
  return cases.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.done;
}
