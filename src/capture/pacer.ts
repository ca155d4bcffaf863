import { setImmediate } from "node:timers/promises";
import type { Control } from "../support/progress.ts";

const PAUSE_EVERY_MS = 50;

/** Lets the event loop run during long work, so that progress shows and an abort takes effect. */
export class Pacer {
  private nextPauseMs = 0;

  constructor(
    readonly control: Control,
    private readonly step = "Loading",
    private readonly start = 0,
    private readonly size = 1,
  ) {}

  /** A pacer for one of `count` equal parts of this one's work. */
  part(index: number, count: number, step = this.step): Pacer {
    return new Pacer(
      this.control,
      step,
      this.start + (this.size * index) / count,
      this.size / count,
    );
  }

  /** Cheap enough to await for every message. `share` is how much of this part is done. */
  tick(share: number): Promise<void> | undefined {
    return performance.now() < this.nextPauseMs ? undefined : this.pause(share);
  }

  private async pause(share: number): Promise<void> {
    const { onProgress, signal } = this.control;
    onProgress?.({ type: "step", step: this.step, share: this.start + this.size * share });
    await setImmediate();
    signal?.throwIfAborted();
    this.nextPauseMs = performance.now() + PAUSE_EVERY_MS;
  }
}
