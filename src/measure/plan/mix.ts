import { MIB } from "../../support/limits.ts";
import { sum } from "../../support/statistics.ts";
import type { Range } from "../protocol/case.ts";

/* A capture's messages can differ in size a thousandfold, so what is timed must keep their mix. */

const MAX_TIMED = { samples: 10_000, bytes: 16 * MIB };
/** When no subset has the capture's mix, all of it is timed, if it is no bigger than this. */
const MAX_TIMED_WHOLE_BYTES = 64 * MIB;
const MIX_TOLERANCE = 0.05;
const UNEVEN_RATIO = 1.5;

export function isUneven(sizes: readonly number[]): boolean {
  const smallest = sizes.reduce((a, b) => Math.min(a, b));
  return sizes.some((size) => size > smallest * UNEVEN_RATIO);
}

export function meanOf(sizes: readonly number[]): number {
  return sum(sizes) / sizes.length;
}

export function isSameMix(meanBytes: number, sizes: readonly number[]): boolean {
  return Math.abs(meanBytes - meanOf(sizes)) <= MIX_TOLERANCE * meanOf(sizes);
}

/**
 * The samples to time, when a run cannot reach them all or they would make too long a slice.
 * They are spread evenly over the range of sizes, and keep their order.
 */
export function timedSubset(sizes: readonly number[], messages: number): number[] | undefined {
  const fitting = Math.floor(MAX_TIMED.bytes / meanOf(sizes));
  const count = Math.max(1, Math.min(messages, MAX_TIMED.samples, fitting));
  if (count >= sizes.length) return undefined;
  const sizeAt = (index: number): number => sizes[index] as number;
  const bySize = [...sizes.keys()].sort((a, b) => sizeAt(a) - sizeAt(b));
  const subset = Array.from(
    { length: count },
    (_, pick) => bySize[Math.floor(((pick + 0.5) * sizes.length) / count)] as number,
  ).sort((a, b) => a - b);
  const wholeFits = messages >= sizes.length && sum(sizes) <= MAX_TIMED_WHOLE_BYTES;
  return wholeFits && !isSameMix(meanOf(subset.map(sizeAt)), sizes) ? undefined : subset;
}

/** Where `count` messages in a row come closest to the mean size. For whole passes, that is 0. */
export function typicalStart(sizes: readonly number[], count: number): number {
  const length = count % sizes.length;
  const wanted = meanOf(sizes) * length;
  let bytes = sum(sizes.slice(0, length));
  let best = { start: 0, error: Infinity };
  for (const [start, size] of sizes.entries()) {
    if (Math.abs(bytes - wanted) < best.error) best = { start, error: Math.abs(bytes - wanted) };
    bytes += (sizes[(start + length) % sizes.length] as number) - size;
  }
  return best.start;
}

/** The mean size of the messages that these ranges of the replay send. */
export function meanBytesSent(sizes: readonly number[], ranges: readonly Range[]): number {
  const passBytes = sum(sizes);
  const bytesOf = ({ start, count }: Range): number => {
    let bytes = Math.floor(count / sizes.length) * passBytes;
    for (let at = 0; at < count % sizes.length; at++) {
      bytes += sizes[(start + at) % sizes.length] as number;
    }
    return bytes;
  };
  return sum(ranges.map(bytesOf)) / sum(ranges.map(({ count }) => count));
}
