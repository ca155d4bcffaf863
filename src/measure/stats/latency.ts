import hdr, { type Histogram } from "hdr-histogram-js";

export interface LatencySummary {
  p50: number;
  p99: number;
  p999: number;
  max: number;
}

function newHistogram(): Histogram {
  return hdr.build({ numberOfSignificantValueDigits: 3, autoResize: true });
}

/** Holds any number of latencies in constant memory, to three significant digits. */
export class LatencyLog {
  readonly #nanoseconds = newHistogram();

  recordMs(latencyMs: number): void {
    this.#nanoseconds.recordValue(Math.max(0, Math.round(latencyMs * 1e6)));
  }

  /** HdrHistogram's own compressed form, which the functions below take. */
  save(): string {
    return hdr.encodeIntoCompressedBase64(this.#nanoseconds);
  }
}

export function meanLatencyNs(savedLog: string): number {
  return hdr.decodeFromCompressedBase64(savedLog).mean;
}

/** Percentiles of all the logs' values together, since percentiles cannot be averaged. */
export function pooledPercentilesUs(savedLogs: readonly string[]): LatencySummary {
  const pooled = newHistogram();
  for (const saved of savedLogs) pooled.add(hdr.decodeFromCompressedBase64(saved));
  const at = (percentile: number): number => pooled.getValueAtPercentile(percentile) / 1000;
  return { p50: at(50), p99: at(99), p999: at(99.9), max: at(100) };
}
