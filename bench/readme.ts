import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { render } from "../src/index.ts";
import { renderHeadlineChart } from "../src/report/html/headline-chart.ts";
import { renderRuntimes } from "../src/report/terminal.ts";
import { readResult } from "../src/result/read.ts";

/* Draws the README's reports and chart from saved results, so that no figure is typed by hand. */

const ROOT = join(import.meta.dirname, "..");
const README = join(ROOT, "README.md");
/** A block is the report of the result that its first marker names. */
const BLOCK = /(?<=<!-- from (results\/\w+) -->\n)[\s\S]*?(?=<!-- end -->)/g;
const STUDY = "results/reference";

/** The study's report is long, so the README shows its end: which runtime is faster. */
function shown(folder: string): string {
  return (folder === STUDY ? renderRuntimes : render)(readResult(join(ROOT, folder)));
}

const readme = readFileSync(README, "utf8");
writeFileSync(
  README,
  readme.replace(BLOCK, (_, folder: string) => `\`\`\`text\n${shown(folder)}\`\`\`\n`),
);
writeFileSync(join(ROOT, "docs/headline.svg"), renderHeadlineChart(readResult(join(ROOT, STUDY))));
