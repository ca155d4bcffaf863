import type { LatencyCounts } from "../../protocol/client.ts";

/** Counts any number of latencies in bounded memory, to four significant digits. */
export class LatencyLog {
  readonly #counts = new Map<number, number>();

  recordMs(latencyMs: number): void {
    const exactNs = Math.max(0, latencyMs * 1e6);
    const unit = 10 ** Math.max(0, Math.floor(Math.log10(exactNs)) - 3);
    const ns = Math.round(exactNs / unit) * unit;
    this.#counts.set(ns, (this.#counts.get(ns) ?? 0) + 1);
  }

  counts(): LatencyCounts {
    return [...this.#counts];
  }
}
