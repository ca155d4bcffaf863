import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Result, render } from "../src/index.ts";
import { renderHeadlineChart } from "../src/report/html/headline-chart.ts";
import { readResult } from "../src/result/read.ts";

/* Draws the README's reports and chart from saved results, so that no figure is typed by hand. */

const ROOT = join(import.meta.dirname, "..");
const README = join(ROOT, "README.md");
/** A block is the report of the result that its first marker names. */
const BLOCK = /(?<=<!-- from (results\/\w+) -->\n)[\s\S]*?(?=<!-- end -->)/g;
const STUDY = "results/reference";
const STUDY_TABLE = "large";

/** The study's report is long, so the README shows one workload on the first runtime. */
function shown(folder: string): Result {
  const result = readResult(join(ROOT, folder));
  if (folder !== STUDY) return result;
  const runtime = result.cases[0]?.runtime;
  return {
    ...result,
    cases: result.cases.filter((c) => c.workload === STUDY_TABLE && c.runtime === runtime),
  };
}

const readme = readFileSync(README, "utf8");
writeFileSync(
  README,
  readme.replace(BLOCK, (_, folder: string) => `\`\`\`text\n${render(shown(folder))}\`\`\`\n`),
);
writeFileSync(join(ROOT, "docs/headline.svg"), renderHeadlineChart(readResult(join(ROOT, STUDY))));
