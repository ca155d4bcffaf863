import type { RunOptions } from "./plan/options.ts";
import type { Result } from "./result/result.ts";
import { run as runWithOverrides } from "./runner/index.ts";

/**
 * Times each format over a real socket. When `signal` aborts, it gives the workloads that had
 * finished, with a warning; if none had, it rejects with the signal's reason.
 */
export function run(options: RunOptions = {}): Promise<Result> {
  return runWithOverrides(options);
}

export { type Advice, type AdviseOptions, advise } from "./advice/index.ts";
export { type CompareOptions, type Comparison, compare } from "./compare/index.ts";
export type { Codec, Format } from "./formats/format.ts";
export { type Generated, type GenerateOptions, generate } from "./generate/index.ts";
export type { SizesOptions } from "./plan/options.ts";
export type { ProgressEvent } from "./progress.ts";
export { type RenderOptions, render } from "./report/index.ts";
export { sizes } from "./runner/index.ts";
export type { Schema } from "./schema/tree.ts";
export type { Result, RunOptions };
