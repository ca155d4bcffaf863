import { readFileSync } from "node:fs";
import type { Verdict } from "../../advice/verdict.ts";
import { partition } from "../../result/groups.ts";
import { DESERIALIZE, decidingMeasures, SERIALIZE, SERVER_CODEC } from "../../result/measures.ts";
import type { Result } from "../../result/result.ts";
import { counted } from "../../support/words.ts";
import { conditionsOf, provenanceOf } from "../captions.ts";
import { detailTables } from "../detail-tables.ts";
import { outlineOf, type Section } from "../outline.ts";
import { runtimeAnswerOf } from "../runtimes/answer.ts";
import { summaryTable } from "../summary-table.ts";
import { warningsOf } from "../warnings.ts";
import { runtimeAnswer, studyAnswer, studyHeadline, workloadAnswer } from "./answer.ts";
import { environment, method } from "./appendix.ts";
import { type Content, html, Markup } from "./markup.ts";
import { type Palette, paletteOf } from "./palette.ts";
import { bulletList, figureGrid, folded, htmlTable, prose, smallPrint } from "./parts.ts";
import { growthFigures } from "./study-figures.ts";
import { latencyFigures, sizeAgainstTime, timeFigure } from "./time-figures.ts";

/** The page needs no script and no network, so the browser is told to allow neither. */
const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** This module loads the chart library, which takes a while: import it only when it is needed. */
export function renderHtml(result: Result): string {
  const palette = paletteOf(result);
  const { sections, shared: remarks, sharedDetails, smallPrint: shared } = outlineOf(result);
  const [first, ...rest] = sections;
  const isStudy =
    !first ||
    (rest.length > 0 &&
      sections.every(
        ({ verdicts }) => verdicts[0].group.facts?.source !== "file" && !verdicts[0].costs,
      ));
  const names = sections.map(({ workload }) => workload).join(", ");
  const formats = isStudy
    ? {
        headline: first ? studyHeadline(sections) : shared,
        body: first && studyAnswer(sections, shared, palette),
      }
    : { headline: first.headline, body: [workloadAnswer(first, palette), smallPrint(shared)] };
  const runtimes = runtimeAnswerOf(result);
  const answers: { headline: string; body: Content }[] = [
    { ...formats, body: [formats.body, bulletList(remarks)] },
  ];
  if (runtimes) {
    // Advice in money outranks the runtimes, and they outrank a finding on formats.
    const place = first?.verdicts[0].costs ? 1 : 0;
    answers.splice(place, 0, {
      headline: runtimes.findings[0] ?? "",
      body: runtimeAnswer(runtimes),
    });
  }
  const subject = [isStudy ? names : first.workload, runtimes?.title].filter(Boolean).join(": ");
  const opening = [
    html`<p class="brand"><b>wirebench</b> ${subject}</p>`,
    answers.map(({ headline, body }, at) =>
      at === 0
        ? html`<h1>${prose(headline)}</h1>${body}`
        : html`<h2 class="next">${prose(headline)}</h2>${body}`,
    ),
  ];
  const warnings = warningsOf(result);
  const verdicts = sections.flatMap((section) => section.verdicts);
  const foldedAway = [
    !isStudy &&
      rest.map((section) =>
        folded(`${section.workload}: ${section.headline}`, workloadAnswer(section, palette)),
      ),
    folded(counted(warnings.length, "warning"), bulletList(warnings.map((text) => ({ text })))),
    sections.map((section) => measurements(section, isStudy, palette)),
    folded("Notes on the measurements", bulletList(sharedDetails)),
    folded("Growth with message size", growth(verdicts, palette)),
    folded("Method and environment", [method(result), environment(result)]),
  ];
  const style = new Markup(readFileSync(new URL("style.css", import.meta.url), "utf8"));
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}">
<link rel="icon" href="data:,">
<title>wirebench: ${names}</title>
<style>${style}</style>
</head>
<body>
<main>
${opening}
<div class="folds">${foldedAway}</div>
</main>
<footer>${smallPrint(provenanceOf(result))}</footer>
</body>
</html>
`.source;
}

function measurements(
  { verdicts, notes, details, legend, remarksOn, detailsOn }: Section,
  withNotes: boolean,
  palette: Palette,
): Content {
  return verdicts.map((verdict, at) => {
    const { group } = verdict;
    const measures = [SERIALIZE, DESERIALIZE, SERVER_CODEC, ...decidingMeasures(group)];
    const remarks = at === 0 ? [...(withNotes ? notes : []), ...details] : [];
    return folded(
      html`Measurements: ${group.title} <span class="small">${conditionsOf(group)}</span>`,
      [
        group.measured.length > 0 && [
          htmlTable(summaryTable(verdict)),
          at === 0 && smallPrint(legend),
        ],
        bulletList([...remarksOn(verdict), ...remarks, ...detailsOn(verdict)]),
        figureGrid([
          ...measures.map((measure) => timeFigure(verdict, measure, palette)),
          sizeAgainstTime(verdict, palette),
          ...latencyFigures(verdict, palette),
        ]),
        detailTables(verdict).map(({ title, table }) => html`<h2>${title}</h2>${htmlTable(table)}`),
      ],
    );
  });
}

function growth(verdicts: Verdict[], palette: Palette): Content {
  const alike = partition(verdicts, ({ group }) => [group.scenario, group.runtime, group.server]);
  const blocks = alike.flatMap((same) => {
    const { scenario, title, workload } = same[0].group;
    const grid = figureGrid(growthFigures(same, palette));
    return grid
      ? [
          html`${alike.length > 1 && html`<h2>${scenario}${title.slice(workload.length)}</h2>`}${grid}`,
        ]
      : [];
  });
  return (
    blocks.length > 0 && [
      smallPrint("Workloads differ in shape as well as in size, and both move these lines."),
      blocks,
    ]
  );
}
