import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { renderTerminal } from "../report/terminal.ts";
import { formatResult, writeResult } from "../result/write.ts";
import type { Measured } from "../runner/session.ts";
import { renderKinds } from "./kinds.ts";
import type { Options } from "./options.ts";
import { printNote, printWarning, usesColor } from "./print.ts";
import { render } from "./report.ts";

const REPORT_FILES = { html: "report.html", markdown: "report.md", csv: "report.csv" } as const;

/** Saves the result before anything is drawn, so that no fault in a report can lose it. */
export async function present(
  { result, outcomes }: Measured,
  dir: string | undefined,
  { json }: Options,
): Promise<void> {
  const saved = dir && writeResult(dir, result);

  const kindsStream = json ? process.stderr : process.stdout;
  const color = usesColor(kindsStream);
  for (const outcome of outcomes)
    kindsStream.write(renderKinds(outcome, result.options.batch, color));
  process.stdout.write(json ? formatResult(result) : renderTerminal(result, { color }));
  result.warnings.forEach(printWarning);

  if (!dir) return;
  for (const [form, name] of Object.entries(REPORT_FILES)) {
    writeFileSync(join(dir, name), await render(result, form as keyof typeof REPORT_FILES));
  }
  printNote(`Saved ${saved}, with ${Object.values(REPORT_FILES).join(", ")} beside it.`);
}
