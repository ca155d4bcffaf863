import { compareOptions, compare as compareResults } from "../../report/compare/index.ts";
import { renderComparison } from "../../report/compare/render.ts";
import { readResult } from "../../result/read.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, printWarning, usesColor } from "../print.ts";

export const compare: Command = {
  usage: "compare <old> <new>",
  summary: "show what changed between two results",
  options: { "The gate:": compareOptions },
  examples: ["compare main/result.json branch/result.json --fail-above 10"],
  async run([old = "", next = ""], flags) {
    const comparison = compareResults(readResult(old), readResult(next), flags);
    print(renderComparison(comparison, { color: usesColor(process.stdout) }));
    comparison.warnings.forEach(printWarning);
    return comparison.passed ? EXIT.done : EXIT.failed;
  },
};
