import { spread } from "../../codec/schema/infer/column.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import type { FieldBytes } from "../../result/result.ts";
import { MIB } from "../../support/limits.ts";
import { seededRandom, shuffled } from "../../support/random.ts";
import { FieldTally } from "./field-tally.ts";

const MAX_FIELDS = 5;
const MIN_SHARE = 0.05;
const MESSAGES_EXAMINED = 20_000;
const BYTES_EXAMINED = 4 * MIB;

export interface Breakdown {
  /** The largest first. None lies inside another. */
  fields: FieldBytes[];
  /** The share of the bytes that is short decimals, such as prices. */
  decimalShare: number;
}

/** Finds where the samples' bytes go, as JSON. A large capture is judged by a random part. */
export function breakDown(schema: Schema, samples: readonly unknown[]): Breakdown {
  const root = new FieldTally(schema);
  let total = 0;
  for (const sample of shuffled(spread(samples, MESSAGES_EXAMINED), seededRandom(1))) {
    total += root.add(sample);
    if (total >= BYTES_EXAMINED) break;
  }
  if (total === 0) return { fields: [], decimalShare: 0 };

  const fields = root
    .innermost(MIN_SHARE * total)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_FIELDS)
    .map(({ bytes, ...field }) => ({ ...field, share: bytes / total }));
  return { fields, decimalShare: root.sum(({ scalars }) => scalars.decimalBytes) / total };
}
