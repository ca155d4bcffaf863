import { compareResults, renderComparison } from "../compare/index.ts";
import { readResult } from "../result/read.ts";
import { EXIT } from "./exit.ts";
import type { Options } from "./options.ts";
import { printWarning, usesColor } from "./print.ts";

export function compare(oldPath: string, newPath: string, { failAbove }: Options): void {
  const comparison = compareResults(readResult(oldPath), readResult(newPath), failAbove);
  process.stdout.write(renderComparison(comparison, { color: usesColor(process.stdout) }));
  comparison.warnings.forEach(printWarning);
  if (failAbove !== undefined && comparison.regressions.length > 0) process.exitCode = EXIT.failed;
}
