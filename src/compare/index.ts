import { z } from "zod";
import { flag, number, type OptionsIn, parseOptions } from "../options.ts";
import type { Result } from "../result/result.ts";
import { type Comparison, caseChanges } from "./changes.ts";
import { settingWarnings } from "./differences.ts";
import { gate } from "./gate.ts";

const percentage = z.preprocess(
  (given: number) => String(given).replace(/%$/, ""),
  number("a percentage, 0 or more", (value) => value >= 0),
);

export const compareOptions = {
  failAbove: flag(percentage, { value: "percent", help: "exit 1 for a regression beyond this" }),
};

export type { Comparison };
export type CompareOptions = OptionsIn<typeof compareOptions>;

/** What changed from one result to the next. With `failAbove`, a percentage, it is also a gate. */
export function compare(old: Result, next: Result, options: CompareOptions = {}): Comparison {
  const { failAbove } = parseOptions(compareOptions, options);
  const cases = caseChanges(old, next);
  const judged = failAbove === undefined ? undefined : gate(cases, 1 + failAbove / 100);
  const warnings = settingWarnings(old, next);
  if (cases.length === 0)
    warnings.push("The results have no case in common, so nothing was compared.");
  if (cases.some(({ times }) => times.some(({ ratio }) => ratio.low === undefined))) {
    warnings.push(
      "A result of one run has no intervals, so it cannot show a significant slowdown; use --runs 5.",
    );
  }
  const matched = new Set(cases.flatMap(({ before, after }) => [before, after]));
  const unmatched = (result: Result) => result.cases.flatMap((c) => (matched.has(c) ? [] : c.id));
  return {
    passed: !judged?.regressions.length,
    failAbove,
    regressions: judged?.regressions ?? [],
    warnings: warnings.concat(judged?.warnings ?? []),
    cases,
    onlyOld: unmatched(old),
    onlyNew: unmatched(next),
  };
}

export { renderComparison } from "./render.ts";
export const compareResults = (old: Result, next: Result, failAbove?: number): Comparison =>
  compare(old, next, { failAbove });
