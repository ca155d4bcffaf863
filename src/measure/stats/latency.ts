import hdr, { type Histogram } from "hdr-histogram-js";
import type { LatencyCounts } from "../protocol/client.ts";

export interface LatencySummary {
  p50: number;
  p99: number;
  p999: number;
  max: number;
}

function newHistogram(): Histogram {
  return hdr.build({ numberOfSignificantValueDigits: 3, autoResize: true });
}

/** HdrHistogram's own compressed form, which the functions below take. */
export function saveLatencies(counts: LatencyCounts): string {
  const histogram = newHistogram();
  for (const [ns, count] of counts) histogram.recordValueWithCount(ns, count);
  return hdr.encodeIntoCompressedBase64(histogram);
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
