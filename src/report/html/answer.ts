import { decidingMeasures } from "../../result/measures.ts";
import { counted } from "../../support/words.ts";
import { pipelineCaveat } from "../captions.ts";
import type { Section } from "../outline.ts";
import { CHANGES_HEADING, type RuntimeAnswer } from "../runtimes/answer.ts";
import { costByOption, costByScale } from "./cost-figures.ts";
import { type Content, html, type Markup } from "./markup.ts";
import type { Palette } from "./palette.ts";
import { bulletList, drawFigure, figureGrid, folded, smallPrint } from "./parts.ts";
import { runtimeFigures } from "./runtime-figures.ts";
import { overviewFigure } from "./study-figures.ts";
import { sizeFigure, timeFigure } from "./time-figures.ts";

const MAX_OPEN_ITEMS = 6;

/** On a phone these stack, chart first. A wider page sets the charts beside the words. */
function layOut(chart: Content, words: Content, secondChart: Content = false): Markup {
  return html`<div class="answer"><div class="chart">${chart}</div><div class="words">${words}</div><div class="chart">${secondChart}</div></div>`;
}

/** What stands under one workload's headline. */
export function workloadAnswer(
  { verdicts, notes, smallPrint: small, closing }: Section,
  palette: Palette,
): Markup {
  const [verdict] = verdicts;
  const { group, costs } = verdict;
  const words = [bulletList([...notes, ...closing]), smallPrint(small)];
  if (costs)
    return layOut(
      drawFigure(costByOption(verdict, costs)),
      words,
      drawFigure(costByScale(verdict, costs)),
    );
  const [measure] = decidingMeasures(group);
  const overview = measure && verdicts.length > 1 && overviewFigure(verdicts, palette);
  if (overview) return layOut(drawFigure(overview), words);
  return layOut(
    drawFigure(measure ? timeFigure(verdict, measure, palette) : sizeFigure(verdict, palette)),
    words,
  );
}

/** What stands under the first finding on the runtimes. */
export function runtimeAnswer(answer: RuntimeAnswer): Markup {
  const { findings, legend, remarks, changes } = answer;
  const listed = (texts: string[]) => {
    const items = texts.map((text) => ({ text }));
    const rest = items.slice(MAX_OPEN_ITEMS);
    return [
      bulletList(items.slice(0, MAX_OPEN_ITEMS)),
      folded(`${rest.length} more`, bulletList(rest)),
    ];
  };
  return html`<div class="runtimes">${listed(findings.slice(1))}${figureGrid(runtimeFigures(answer))}${smallPrint(legend)}${listed(remarks)}${
    changes.length > 0 && html`<h2>${CHANGES_HEADING}</h2>${listed(changes)}`
  }</div>`;
}

/** The format that most often leads, with its ties counted apart. */
export function studyHeadline(sections: Section[]): string {
  const leaders = sections
    .flatMap(({ verdicts }) => verdicts)
    .flatMap(({ group, fastest }) =>
      fastest && group.options.runs !== 1 ? [fastest.winners.map(({ name }) => name)] : [],
    );
  const leads = (name: string) => leaders.filter((names) => names.includes(name));
  const [best] = [...new Set(leaders.flat())].sort((a, b) => leads(b).length - leads(a).length);
  if (!best) return `Formats against JSON, on ${counted(sections.length, "workload")}`;
  const wins = leads(best).filter((names) => names.length === 1).length;
  const ties = leads(best).length - wins;
  const total = counted(leaders.length, "comparison");
  if (wins === 0)
    return `No format is clearly the fastest: ${best} ties for the lead in ${ties} of ${total}.`;
  return `${best} is the fastest in ${wins} of ${total}${ties > 0 ? `, and ties in ${ties}` : ""}.`;
}

export function studyAnswer(sections: Section[], shared: string, palette: Palette): Markup {
  const findings = sections.map(({ verdicts, workload, headline }) => ({
    text: `${verdicts.length > 1 ? workload : verdicts[0].group.title}: ${headline}`,
  }));
  const verdicts = sections.flatMap((section) => section.verdicts);
  const overview = overviewFigure(verdicts, palette);
  return layOut(drawFigure(overview), [
    bulletList(findings),
    smallPrint(`${verdicts[0] ? pipelineCaveat(verdicts[0].group) : ""} ${shared}`),
  ]);
}
