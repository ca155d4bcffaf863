import { detailOptions } from "../report/options.ts";
import { warningsOf } from "../report/warnings.ts";
import type { Result } from "../result/result.ts";
import { formatResult } from "../result/write.ts";
import { flag, toggle } from "../support/options.ts";
import type { Control, ProgressEvent } from "../support/progress.ts";
import { counted } from "../support/words.ts";
import { EXIT } from "./exit.ts";
import { renderKinds } from "./kinds.ts";
import { print, printNote, printWarning, usesColor } from "./print.ts";
import { showProgress } from "./progress.ts";

/** On a terminal, more warnings than this would push the answer off the screen. */
const MAX_WARNINGS = 2;

export const printOptions = {
  ...detailOptions,
  json: flag(toggle, { help: "print the result, and nothing else, on standard output" }),
};

/** Calls `run` or `sizes` with the flags, shows its progress, and prints its result. */
export async function measureAndPrint(
  measure: (options: Control) => Promise<Result>,
  { json, details, ...flags }: { json?: boolean; details?: boolean },
  signal: AbortSignal,
): Promise<number> {
  const progress = showProgress();
  const afterwards: ProgressEvent[] = [];
  const onProgress = (event: ProgressEvent): void => {
    progress.show(event);
    if (event.type === "kinds" || event.type === "saved") afterwards.push(event);
  };
  const result = await measure({ ...flags, signal, onProgress }).finally(progress.end);

  const { render } = await import("../report/index.ts");
  const color = usesColor(process.stdout);
  const kinds = afterwards.map((one) =>
    one.type === "kinds" ? renderKinds(one, result, { details, color }) : "",
  );
  print(json ? formatResult(result) : render(result, { details, color }) + kinds.join(""));
  const warnings = warningsOf(result);
  const shown = warnings.slice(0, process.stderr.isTTY && !details ? MAX_WARNINGS : undefined);
  shown.forEach(printWarning);
  const others = warnings.length - shown.length;
  if (others > 0) printNote(`--details shows ${counted(others, "more warning")}.`);
  for (const event of afterwards) {
    if (event.type === "saved") printNote(`Saved ${event.path}, with report.html beside it.`);
  }
  if (signal.aborted) return EXIT.interrupted;
  // A lossy or unsupported format is a finding, and only a failed case is a failure.
  return result.cases.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.done;
}
