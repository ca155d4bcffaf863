export const EXIT = { done: 0, failed: 1, badInput: 2, internal: 70, interrupted: 130 } as const;

/** Aborts at Ctrl-C, so that a command can end its children and save what it has. */
export function interruptSignal(): AbortSignal {
  const interrupt = new AbortController();
  // `bun run` passes Ctrl-C on to a process that has had it already, so a second means no more.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interrupt.abort());
  return interrupt.signal;
}
