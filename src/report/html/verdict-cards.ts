import { unweighed, type Verdict, verdictsOf } from "../../advice/verdict.ts";
import { decidingMeasures } from "../../result/groups.ts";
import type { Result } from "../../result/result.ts";
import { priceListsOf } from "../prices.ts";
import { tabulate } from "../table.ts";
import { timeFigure } from "./bar-figures.ts";
import { type Content, html, type Markup } from "./markup.ts";
import type { Palette } from "./palette.ts";
import { bulletList, drawFigure, htmlTable } from "./parts.ts";

/** More cards than this no longer fit a glance, so a summary comes first. */
const MOST_WITHOUT_SUMMARY = 3;

export function verdictBody(result: Result, palette: Palette): Content {
  const verdicts = verdictsOf(result);
  const summary = tabulate(verdicts, [
    { header: "workload", align: "left", cell: ({ title }) => title },
    {
      header: "verdict",
      align: "left",
      cell: ({ headline, use }) => ({ text: headline, format: use?.format }),
    },
  ]);
  return [
    verdicts.length > MOST_WITHOUT_SUMMARY &&
      html`<div class="card">${htmlTable(summary, palette)}</div>`,
    verdicts.map((verdict) => verdictCard(verdict, palette)),
    html`<small>${unweighed(result)}</small>`,
  ];
}

function verdictCard(verdict: Verdict, palette: Palette): Markup {
  const { contest, title, headline, use, sentences } = verdict;
  const { priceLists, assumptions } = priceListsOf(verdict);
  const accent = use && html` style="--accent:${palette(use.format)}"`;
  const words = html`<h3><small>${title}</small>${headline}</h3>${bulletList(sentences.map((text) => ({ text })))}`;
  const [measure] = decidingMeasures(contest);
  const evidence = measure && timeFigure(contest, measure, palette);
  const estimates = [
    priceLists.map((list) => html`<h4>${list.title}</h4>${htmlTable(list.table, palette)}`),
    assumptions && html`<p><small>${assumptions}</small></p>`,
  ];
  return html`<article class="card verdict"${accent}>
<div class="advice"><div>${words}</div>${evidence && drawFigure(evidence, palette)}</div>${estimates}
</article>`;
}
