import { z } from "zod";
import { adviceOptions, withDeployment } from "../../advice/options.ts";
import type { Result } from "../../result/result.ts";
import { InputError } from "../../support/errors.ts";
import { flag, number, type OptionsIn, parseOptions } from "../../support/options.ts";
import { type BillChange, billChanges, publicBill, withOneScale } from "./bills.ts";
import { type Comparison, caseChanges } from "./changes.ts";
import { settingWarnings } from "./differences.ts";
import { gate } from "./gate.ts";
import { areOneFileEach, workloadPairs } from "./workloads.ts";

const percentage = z.preprocess(
  (given: number) => String(given).replace(/%$/, ""),
  number("a percentage, 0 or more", (value) => value >= 0),
);

export const gateOptions = {
  failAbove: flag(percentage, { value: "percent", help: "exit 1 for a regression beyond this" }),
};

export const compareOptions = { ...gateOptions, ...adviceOptions };

export type { Comparison };
export type CompareOptions = OptionsIn<typeof compareOptions>;

/** A comparison, with what a report of it needs besides. */
export interface FullComparison {
  comparison: Comparison;
  /** Those of one capture's sockets are together, since they make up one bill. */
  bills: BillChange[][];
  clients?: number;
}

/**
 * What changed from one result to the next. With `failAbove`, a percentage, it is also a gate, and
 * throws an `InputError` if there is nothing to compare.
 */
export function compare(old: Result, next: Result, options: CompareOptions = {}): Comparison {
  return compareInFull(old, next, options).comparison;
}

export function compareInFull(a: Result, b: Result, options: CompareOptions = {}): FullComparison {
  const { failAbove, ...flags } = parseOptions(compareOptions, options);
  const [old, next] = withOneScale(withDeployment(a, flags), withDeployment(b, flags));
  const pairs = workloadPairs(old, next);
  const cases = caseChanges(old, next, pairs);
  const bills = billChanges(old, next, pairs);
  const judged =
    failAbove === undefined ? undefined : gate(pairs, bills, cases, 1 + failAbove / 100);
  const warnings = settingWarnings(old, next, pairs);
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
  const comparison = {
    passed,
    failAbove,
    regressions: judged?.regressions ?? [],
    warnings: warnings.concat(judged?.warnings ?? []),
    bills: bills.map(({ workload, before, after }) => ({
      workload,
      before: publicBill(before),
      after: publicBill(after),
    })),
    cases,
    onlyOld: unmatched(old),
    onlyNew: unmatched(next),
  };
  return {
    comparison,
    bills: areOneFileEach(old, next) ? [bills] : bills.map((bill) => [bill]),
    clients: next.options.deployment?.clients,
  };
}
