import { z } from "zod";
import type { Result } from "../../result/result.ts";
import { InputError } from "../../support/errors.ts";
import { flag, number, type OptionsIn, parseOptions } from "../../support/options.ts";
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

/**
 * What changed from one result to the next. With `failAbove`, a percentage, it is also a gate, and
 * throws an `InputError` if there is nothing to compare.
 */
export function compare(old: Result, next: Result, options: CompareOptions = {}): Comparison {
  const { failAbove } = parseOptions(compareOptions, options);
  const cases = caseChanges(old, next);
  const judged = failAbove === undefined ? undefined : gate(cases, 1 + failAbove / 100);
  const warnings = settingWarnings(old, next);
  const passed = !judged?.regressions.length;
  if (
    passed &&
    !cases.some(({ before, after }) => before.status === "ok" && after.status === "ok")
  ) {
    const cause = "The results have no measured case in common, so nothing was compared.";
    if (judged) {
      const [was, is] = [old, next].map((result) => result.cases[0]?.id ?? "none");
      throw new InputError(
        `${cause} The first case of the old is ${was}, and of the new ${is}.\nMake both with the same command, on files of the same names.`,
      );
    }
    warnings.push(cause);
  }
  if (cases.some(({ times }) => times.some(({ ratio }) => ratio.low === undefined))) {
    warnings.push(
      "A result of one run has no intervals, so it cannot show a significant slowdown; use --runs 5.",
    );
  }
  const matched = new Set(cases.flatMap(({ before, after }) => [before, after]));
  const unmatched = (result: Result) => result.cases.flatMap((c) => (matched.has(c) ? [] : c.id));
  return {
    passed,
    failAbove,
    regressions: judged?.regressions ?? [],
    warnings: warnings.concat(judged?.warnings ?? []),
    cases,
    onlyOld: unmatched(old),
    onlyNew: unmatched(next),
  };
}
