import { type Control, forEachPausing } from "../../../support/progress.ts";
import { seededRandom } from "../../../support/random.ts";
import { findMisfit, type Misfit } from "../misfit.ts";
import { formatPath } from "../path.ts";
import type { Schema } from "../tree.ts";
import { SchemaBuilder } from "./builder.ts";
import { countValues, excerpt } from "./excerpt.ts";
import { nodesOf } from "./nodes.ts";
import { type InferOptions, Place } from "./place.ts";
import type { InferenceWarning } from "./warnings.ts";

/** Building cannot be interrupted, and takes a few tenths of a second for this many values. */
const VALUES_EXAMINED = 200_000;
/** At first, only about this many values of a large message are examined. */
const EXCERPT_VALUES = 8000;
const MIN_HOLDOUT_MESSAGES = 5;

export interface Inference {
  schema: Schema;
  warnings: InferenceWarning[];
  /** Of the last fifth of the messages, how many fit a schema inferred from the rest. */
  holdout?: { tested: number; fitted: number; misfit?: Misfit };
}

type Options = InferOptions & Control;

/** Infers a schema that every sample fits, in one step whose time and memory grow with them. */
export function inferSchema(samples: readonly unknown[], options: InferOptions = {}): Schema {
  return new SchemaBuilder(samples, Place.start(samples, options)).finish().schema;
}

/** The same for a capture of any size, in short steps, with a test of how well it generalises. */
export async function infer(
  samples: readonly unknown[],
  options: Options = {},
): Promise<Inference> {
  const sizes: number[] = [];
  await forEachPausing(samples, options, (sample) => void sizes.push(countValues(sample)));
  const { schema, warnings } = await inferFromPart(samples, sizes, options);
  if (samples.length < MIN_HOLDOUT_MESSAGES) return { schema, warnings };

  const seen = Math.floor((samples.length * 4) / 5);
  const early = await inferFromPart(samples.slice(0, seen), sizes.slice(0, seen), options);
  const misfits: Misfit[] = [];
  await forEachPausing(samples.slice(seen), options, (sample) => {
    const misfit = findMisfit(early.schema, sample);
    if (misfit) misfits.push(misfit);
  });
  const tested = samples.length - seen;
  const misfit = commonestMisfit(misfits, schema);
  return {
    schema,
    warnings,
    holdout: { tested, fitted: tested - misfits.length, ...(misfit && { misfit }) },
  };
}

/** Builds from a random part, then again with the samples that did not fit, until all of them do. */
async function inferFromPart(
  samples: readonly unknown[],
  sizes: number[],
  options: Options,
): Promise<Inference> {
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const firstBudget = sum(sizes) <= VALUES_EXAMINED ? VALUES_EXAMINED : EXCERPT_VALUES;
  const share = VALUES_EXAMINED / sum(sizes.map((size) => Math.min(size, firstBudget)));
  const random = seededRandom(1);
  // For each sample, up to how many of its values are examined.
  const budgets = sizes.map((): number => (random() < share ? firstBudget : 0));
  for (let allowance = VALUES_EXAMINED / 4; ; allowance *= 2) {
    const part: unknown[] = [];
    await forEachPausing(budgets, options, (budget, index) => {
      const sample = samples[index];
      if (budget > 0)
        part.push(budget < (sizes[index] as number) ? excerpt(sample, budget) : sample);
    });
    await new Promise(setImmediate);
    options.signal?.throwIfAborted();
    const builder = new SchemaBuilder(part, Place.start(part, options));

    let added = 0;
    await forEachPausing(samples, options, (sample, index) => {
      const [budget, size] = [budgets[index] as number, sizes[index] as number];
      if (added >= allowance || budget >= size || !findMisfit(builder.draft, sample)) return;
      budgets[index] = Math.max(EXCERPT_VALUES, budget * 8);
      added += Math.min(size, budgets[index]);
    });
    if (added === 0) return builder.finish();
  }
}

/** An unexpected key may be data, so the path is cut back to one that the whole schema has. */
function commonestMisfit(misfits: Misfit[], schema: Schema): Misfit | undefined {
  const withoutIndexes = (path: string): string => path.replace(/\[\d+\]/g, "[]");
  const groups = Map.groupBy(misfits, ({ path }) => withoutIndexes(path));
  const [misfit] = [...groups.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  if (!misfit) return undefined;
  const wanted = withoutIndexes(misfit.path);
  const paths = nodesOf(schema).map(({ steps }) => formatPath(steps));
  if (paths.some((path) => withoutIndexes(path) === wanted)) return misfit;
  const parents = paths.filter((path) =>
    [".", "["].some((next) => wanted.startsWith(withoutIndexes(path) + next)),
  );
  return {
    path: parents.sort((a, b) => b.length - a.length)[0] ?? formatPath([]),
    problem: "holds something new",
  };
}
