import { type RunOptions, run as runWithOverrides } from "./library/measure.ts";
import type { Result } from "./result/result.ts";

/**
 * Times each format over a real socket. When `signal` aborts, it gives the workloads that had
 * finished, with a warning; if none had, it rejects with the signal's reason.
 */
export function run(options: RunOptions = {}): Promise<Result> {
  return runWithOverrides(options);
}

export { type Advice, type AdviseOptions, advise } from "./advice/index.ts";
export type { Codec, Format } from "./codec/formats/format.ts";
export type { Schema } from "./codec/schema/tree.ts";
export { type SizesOptions, sizes } from "./library/measure.ts";
export { type CompareOptions, type Comparison, compare } from "./report/compare/index.ts";
export { type RenderOptions, render } from "./report/index.ts";
export { type Generated, type GenerateOptions, generate } from "./ship/index.ts";
export type { ProgressEvent } from "./support/progress.ts";
export type { Result, RunOptions };
