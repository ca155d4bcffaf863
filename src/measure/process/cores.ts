import { dlopen } from "bun:ffi";

/*
 * Cores differ in speed from moment to moment: one shares its hardware with a busy neighbour, or is
 * an efficiency core. A process tends to wake where it last ran, which would bias a whole run of
 * one case. Only Linux lets a program choose.
 */

const CPU_SET_BYTES = 128;
const AFFINITY = { args: ["i32", "usize", "ptr"], returns: "i32" } as const;

const libc =
  process.platform === "linux"
    ? dlopen("libc.so.6", {
        sched_getcpu: { returns: "i32" },
        sched_getaffinity: AFFINITY,
        sched_setaffinity: AFFINITY,
      }).symbols
    : undefined;

/** The core that this process is on, and so one that is free as soon as it waits. */
export function currentCore(): number | undefined {
  return libc?.sched_getcpu();
}

/** Makes a sleeping process wake on `core`. It is then free to move, as are the threads that it starts. */
export function wakeOn(core: number | undefined, pid: number, wake: () => void): void {
  const allowed = new Uint8Array(CPU_SET_BYTES);
  if (core === undefined || libc?.sched_getaffinity(pid, CPU_SET_BYTES, allowed) !== 0) {
    wake();
    return;
  }
  const only = new Uint8Array(CPU_SET_BYTES);
  only[core >> 3] = 1 << (core & 7);
  libc.sched_setaffinity(pid, CPU_SET_BYTES, only);
  wake();
  libc.sched_setaffinity(pid, CPU_SET_BYTES, allowed);
}
