import { flag, oneOf } from "../../support/options.ts";
import { counted } from "../../support/words.ts";
import { line, list, markdownTable, plain } from "../markdown.ts";
import type { Tone } from "../table.ts";
import { terminalPen } from "../terminal.ts";
import { billBlocks, headlineOf } from "./bill-blocks.ts";
import type { Block } from "./blocks.ts";
import { caseBlocks } from "./case-blocks.ts";
import type { FullComparison } from "./index.ts";

export const formOptions = {
  as: flag(oneOf(["terminal", "markdown", "json"]), {
    value: "form",
    help: "terminal (the default), markdown for a pull request, or json",
  }),
};

interface Form {
  as?: "terminal" | "markdown" | "json";
  color?: boolean;
  /** Whether to list each format. Of a capture, only today's is asked about. */
  showsCases?: boolean;
}

interface Outline {
  /** Each starts with its headline. */
  sections: [Block, ...Block[]][];
  verdict: Block[];
  details: Block[];
}

function listed(heading: string, items: string[], tone?: Tone): Block[] {
  return items.length > 0 ? [{ heading, items, tone }] : [];
}

function outlineOf({ comparison, bills, clients }: FullComparison, showsCases: boolean): Outline {
  const { cases, onlyOld, onlyNew, failAbove, regressions, passed } = comparison;
  const sections = bills.flatMap((together): Outline["sections"] => {
    const [first] = together;
    const headline = first && headlineOf(together, clients);
    const blocks = together.flatMap((bill) => billBlocks(bill, together.length === 1));
    if (!headline)
      return first?.facts?.after.kinds ? [[{ heading: "Egress per message" }, ...blocks]] : [];
    return [
      [{ heading: bills.length > 1 ? `${first.workload}: ${headline}` : headline }, ...blocks],
    ];
  });
  const limit = `at --fail-above ${failAbove}`;
  const scope = showsCases ? `, in ${counted(cases.length, "case")}` : "";
  const verdict: Block[] =
    failAbove !== undefined && passed
      ? [{ note: `No regression ${limit}${scope}.`, tone: "good" }]
      : listed(`${counted(regressions.length, "regression")} ${limit}`, regressions, "bad");
  const details = [
    ...caseBlocks(cases),
    ...listed("Only in the old result", onlyOld),
    ...listed("Only in the new result", onlyNew),
  ];
  return { sections, verdict, details: showsCases ? details : [] };
}

/** The verdict is last, where a terminal leaves it in view. Warnings belong on standard error. */
function drawTerminal({ sections, verdict, details }: Outline, color: boolean): string {
  const pen = terminalPen(color);
  const draw = ({ heading, table, items = [], note, tone }: Block): string =>
    [
      heading && pen.heading(heading),
      table && pen.table(table),
      ...items.map((item) => pen.item(item, tone)),
      note && pen.paragraph(note, tone ?? "quiet"),
    ]
      .filter(Boolean)
      .join("\n");
  return pen.page([...sections.flat(), ...details, ...verdict].map(draw));
}

function writeMarkdown({ sections, verdict, details }: Outline, warnings: string[]): string {
  const [[headline, ...first] = [], ...others] = sections;
  const write = ({ heading, table, items = [], note }: Block, level = "####") => [
    heading && `${level} ${plain(heading)}`,
    table && markdownTable(table),
    list(items.map((text) => ({ text }))),
    note && line(note),
  ];
  const writeAll = (blocks: Block[]) => blocks.flatMap((block) => write(block));
  const formats = writeAll(details);
  const parts = [
    ...(headline ? write(headline, "###") : []),
    ...writeAll([...verdict, ...first]),
    ...others.flatMap(([title, ...blocks]) => [...write(title, "###"), ...writeAll(blocks)]),
    ...writeAll(listed("Warnings", warnings)),
    ...(headline && details.length > 0
      ? ["<details><summary>Every format</summary>", ...formats, "</details>"]
      : formats),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

export function renderComparison(
  full: FullComparison,
  { as = "terminal", color = false, showsCases = true }: Form = {},
): string {
  if (as === "json") return `${JSON.stringify(full.comparison, null, 2)}\n`;
  const outline = outlineOf(full, showsCases);
  return as === "markdown"
    ? writeMarkdown(outline, full.comparison.warnings)
    : drawTerminal(outline, color);
}
