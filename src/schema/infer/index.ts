import { type Control, forEachPausing } from "../../progress.ts";
import { seededRandom } from "../../random.ts";
import { findMisfit, type Misfit } from "../misfit.ts";
import { formatPath } from "../path.ts";
import type { Schema } from "../tree.ts";
import { SchemaBuilder } from "./builder.ts";
import { nodesOf } from "./nodes.ts";
import type { InferOptions } from "./place.ts";
import type { InferenceWarning } from "./warnings.ts";

/** Building cannot be interrupted, and takes a few tenths of a second for this many values. */
const VALUES_EXAMINED = 200_000;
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
  return new SchemaBuilder(samples, options).finish().schema;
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
  const share = VALUES_EXAMINED / sizes.reduce((total, size) => total + size, 0);
  const random = seededRandom(1);
  const isExamined = sizes.map(() => random() < share);
  for (let allowance = VALUES_EXAMINED / 4; ; allowance *= 2) {
    await new Promise(setImmediate);
    options.signal?.throwIfAborted();
    const builder = new SchemaBuilder(
      samples.filter((_, index) => isExamined[index]),
      options,
    );
    let added = 0;
    await forEachPausing(samples, options, (sample, index) => {
      if (added >= allowance || isExamined[index] || !findMisfit(builder.draft, sample)) return;
      isExamined[index] = true;
      added += sizes[index] as number;
    });
    if (added === 0) return builder.finish();
  }
}

function countValues(value: unknown): number {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return 1;
  const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return items.reduce<number>((count, item) => count + countValues(item), 1);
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
