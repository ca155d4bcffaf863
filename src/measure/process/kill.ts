/** Ends a child that leads its own process group, and whatever it has started. */
export function killGroup(pid: number): void {
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, "SIGKILL");
      return;
    } catch {
      // It has already gone, or this system has no process groups.
    }
  }
}
