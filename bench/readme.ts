import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { verdictsOf } from "../src/advice/verdict.ts";
import { alignedTable, TERMINAL_WIDTH } from "../src/report/aligned-table.ts";
import { mainTable } from "../src/report/figures.ts";
import { renderHeadlineChart } from "../src/report/html/headline-chart.ts";
import { wrap } from "../src/report/text.ts";
import { conditionsOf, contestsByWorkload, titleOf } from "../src/result/groups.ts";
import { readResult } from "../src/result/read.ts";
import type { Result } from "../src/result/result.ts";

/* Draws the README's table and chart from the reference run, so that no figure is typed by hand. */

const ROOT = join(import.meta.dirname, "..");
const TABLE_WORKLOAD = "large";
const CHART_WORKLOADS = ["small", "medium", "large"];
const GENERATED = /(?<=<!-- from results\/reference -->\n)[\s\S]*?(?=<!-- end -->)/;

const reference = readResult(join(ROOT, "results/reference"));

function only(names: readonly string[]): Result {
  return {
    ...reference,
    workloads: reference.workloads.filter(({ name }) => names.includes(name)),
    cases: reference.cases.filter(({ workload }) => names.includes(workload)),
  };
}

const shown = only([TABLE_WORKLOAD]);
const [contest] = contestsByWorkload(shown).flat();
const [verdict] = verdictsOf(shown);
if (!contest || !verdict) throw new Error(`The reference run lacks ${TABLE_WORKLOAD}.`);

const output = [
  `${titleOf(contest)}: ${conditionsOf(contest)}`,
  "",
  alignedTable(mainTable(contest), { width: TERMINAL_WIDTH }),
  "",
  `${verdict.title}: ${verdict.headline}`,
  ...verdict.sentences
    .slice(0, 2)
    .map((text) => `- ${wrap(text, TERMINAL_WIDTH - 2).join("\n  ")}`),
];
const readme = join(ROOT, "README.md");
const block = ["```text", ...output, "```", ""].join("\n");
writeFileSync(
  readme,
  readFileSync(readme, "utf8").replace(GENERATED, () => block),
);
writeFileSync(join(ROOT, "docs/headline.svg"), renderHeadlineChart(only(CHART_WORKLOADS)));
