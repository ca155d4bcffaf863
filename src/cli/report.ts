import { renderTerminal } from "../report/terminal.ts";
import { readResult } from "../result/read.ts";
import type { Result } from "../result/result.ts";
import { deploymentOf, type Options } from "./options.ts";
import { printWarning, usesColor } from "./print.ts";

export async function report(path: string, options: Options): Promise<void> {
  const result = readResult(path);
  result.options.deployment = deploymentOf(options, result.options.deployment);
  const form = options.as ?? "terminal";
  process.stdout.write(await render(result, form));
  if (form === "terminal") result.warnings.forEach(printWarning);
}

export async function render(result: Result, form: NonNullable<Options["as"]>): Promise<string> {
  switch (form) {
    case "terminal":
      return renderTerminal(result, { color: usesColor(process.stdout) });
    case "html":
      return (await import("../report/html/index.ts")).renderHtml(result);
    case "markdown":
      return (await import("../report/markdown.ts")).renderMarkdown(result);
    case "csv":
      return (await import("../report/csv.ts")).renderCsv(result);
  }
}
