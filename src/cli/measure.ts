import { flag, toggle } from "../options.ts";
import type { Control, ProgressEvent } from "../progress.ts";
import type { Result } from "../result/result.ts";
import { formatResult } from "../result/write.ts";
import { EXIT } from "./exit.ts";
import { renderKinds } from "./kinds.ts";
import { print, printNote, printWarning, usesColor } from "./print.ts";
import { showProgress } from "./progress.ts";

export const printOptions = {
  json: flag(toggle, { help: "print the result, and nothing else, on standard output" }),
};

/** Calls `run` or `sizes` with the flags, shows its progress, and prints its result. */
export async function measureAndPrint(
  measure: (options: Control) => Promise<Result>,
  { json, ...flags }: { json?: boolean },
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
    one.type === "kinds" ? renderKinds(one, result, { color }) : "",
  );
  print(json ? formatResult(result) : kinds.join("") + render(result, { color }));
  result.warnings.forEach(printWarning);
  for (const event of afterwards) {
    if (event.type === "saved") printNote(`Saved ${event.path}, with report.html beside it.`);
  }
  if (signal.aborted) return EXIT.interrupted;
  // A lossy or unsupported format is a finding, and only a failed case is a failure.
  return result.cases.some(({ status }) => status === "failed") ? EXIT.failed : EXIT.done;
}
