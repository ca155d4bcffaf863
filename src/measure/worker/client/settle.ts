import { heartbeat } from "../heartbeat.ts";
import type { Host } from "../host.ts";

/** Longer than a tick of the kernel's CPU accounting. */
const LOOK_MS = 12;
const IDLE_SHARE = 0.1;
const MAX_MS = 2000;

/**
 * Waits while the engine's own threads are at work, and tells for how many milliseconds they were.
 * Optimizing a codec for many kinds can take half a second, during which its speed looks steady.
 */
export async function settle({ cpuNs }: Host): Promise<number> {
  let busyMs = 0;
  for (; busyMs < MAX_MS; busyMs += LOOK_MS) {
    const before = cpuNs() ?? 0;
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    if ((cpuNs() ?? 0) - before < IDLE_SHARE * LOOK_MS * 1e6) break;
    heartbeat();
  }
  return busyMs;
}
