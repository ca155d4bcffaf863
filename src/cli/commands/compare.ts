import { adviceOptions } from "../../advice/options.ts";
import { fileOptions } from "../../capture/options.ts";
import { gateOptions } from "../../report/compare/index.ts";
import { formOptions, renderComparison } from "../../report/compare/render.ts";
import { parseOptions } from "../../support/options.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, printWarning, usesColor } from "../print.ts";
import { showProgress } from "../progress.ts";

export const compare: Command = {
  usage: "compare <old> <new>",
  summary: "price what changed between two captures or results, and gate it",
  options: {
    "The gate:": gateOptions,
    "Your captures (- is standard input):": fileOptions,
    "Your deployment, for the dollars:": adviceOptions,
    "Output:": formOptions,
  },
  examples: [
    "compare before.har after.har --clients 30000",
    "compare main/result.json branch/result.json --fail-above 10 --as markdown",
  ],
  async run([old = "", next = ""], { as: form, ...flags }, signal) {
    const { as = "terminal" } = parseOptions(formOptions, { as: form });
    const { compareFiles } = await import("../../library/compare.ts");
    const progress = showProgress();
    const options = { ...flags, signal, onProgress: progress.show };
    const { hasCapture, ...full } = await compareFiles([old, next], options).finally(progress.end);
    print(
      renderComparison(full, { as, color: usesColor(process.stdout), showsCases: !hasCapture }),
    );
    if (as === "terminal") full.comparison.warnings.forEach(printWarning);
    return full.comparison.passed ? EXIT.done : EXIT.failed;
  },
};
