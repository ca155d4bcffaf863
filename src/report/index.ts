import { advise } from "../advice/index.ts";
import { adviceOptions, withDeployment } from "../advice/options.ts";
import type { Result } from "../result/result.ts";
import { type OptionsIn, parseOptions, toggle } from "../support/options.ts";
import { renderCsv } from "./csv.ts";
import { renderMarkdown } from "./markdown.ts";
import { reportOptions } from "./options.ts";
import { renderTerminal } from "./terminal.ts";

const renderOptions = { ...reportOptions, ...adviceOptions, color: toggle.optional() };

export type RenderOptions = OptionsIn<typeof renderOptions>;

/** A report of the result, as text. The options override those that it was saved with. */
export function render(saved: Result, options: RenderOptions = {}): string {
  const {
    as = "terminal",
    color = false,
    details = false,
    ...rest
  } = parseOptions(renderOptions, options);
  const result = withDeployment(saved, rest);
  switch (as) {
    case "terminal":
      return renderTerminal(result, { color, details });
    case "html":
      // The chart library is slow to load, so only this form waits for it.
      return (require("./html/index.ts") as typeof import("./html/index.ts")).renderHtml(result);
    case "markdown":
      return renderMarkdown(result);
    case "csv":
      return renderCsv(result);
    case "json":
      return `${JSON.stringify({ advice: advise(result) }, null, 2)}\n`;
  }
}
