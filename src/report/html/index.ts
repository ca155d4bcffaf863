import { readFileSync } from "node:fs";
import { type Contest, conditionsOf, contestsByWorkload, titleOf } from "../../result/groups.ts";
import type { Result } from "../../result/result.ts";
import { detailTables, mainTable } from "../figures.ts";
import { machineOf, notesOf, versionsOf } from "../notes.ts";
import { hasFigures } from "../table.ts";
import { environment, fidelityFindings, method } from "./appendix.ts";
import { barFigures, runtimeFigures } from "./bar-figures.ts";
import { type Content, html, Markup } from "./markup.ts";
import { type Palette, paletteOf } from "./palette.ts";
import { bulletList, figureGrid, htmlTable } from "./parts.ts";
import { growthFigures, pointFigures } from "./point-figures.ts";
import { verdictBody } from "./verdict-cards.ts";

/** The page needs no script and no network, so the browser is told to allow neither. */
const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

interface Section {
  title: string;
  /** False where the result has nothing for it. */
  body: Content;
}

/** This module loads the chart library, which takes a while: import it only when it is needed. */
export function renderHtml(result: Result): string {
  const sections = sectionsOf(result).filter(({ body }) => body);
  const style = new Markup(readFileSync(new URL("style.css", import.meta.url), "utf8"));
  const setting = [
    result.startedAt.slice(0, 10),
    versionsOf(result.environment.runtimes),
    machineOf(result),
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}">
<link rel="icon" href="data:,">
<title>wirebench: ${result.workloads.map(({ name }) => name).join(", ")}</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>wirebench</h1>
<p class="quiet">${setting.filter(Boolean).join(" · ")}</p>
<nav>${sections.map(({ title }, index) => html`<a href="#section-${index}">${title}</a>`)}</nav>
</header>
<main>
${sections.map(({ title, body }, index) => html`<section id="section-${index}"><h2>${title}</h2>${body}</section>\n`)}</main>
</body>
</html>
`.source;
}

function sectionsOf(result: Result): Section[] {
  const palette = paletteOf(result);
  const workloads = contestsByWorkload(result);
  const card = (body: Content) => body && html`<div class="card">${body}</div>`;
  return [
    { title: "Verdict", body: verdictBody(result, palette) },
    { title: "Warnings", body: card(bulletList(result.warnings.map((text) => ({ text })))) },
    ...workloads.map((contests) => ({
      title: contests[0].workload,
      body: workloadBody(contests, palette),
    })),
    { title: "Growth with message size", body: growthBody(workloads.flat(), palette) },
    { title: "Fidelity", body: card(fidelityFindings(workloads.flat())) },
    { title: "Method", body: card(method(result)) },
    { title: "Environment", body: card(environment(result)) },
  ];
}

function workloadBody(contests: [Contest, ...Contest[]], palette: Palette): Content {
  if (contests.length === 1) return contestBody(contests[0], palette);
  const sideBySide = figureGrid(runtimeFigures(contests, palette), palette);
  return [
    contests.map((contest) => html`<h3>${titleOf(contest)}</h3>${contestBody(contest, palette)}`),
    sideBySide && html`<h3>Runtimes side by side</h3>${sideBySide}`,
  ];
}

function contestBody(contest: Contest, palette: Palette): Markup {
  const main = mainTable(contest);
  const details = detailTables(contest).map((table) => htmlTable(table, palette));
  return html`<p class="quiet">${conditionsOf(contest)}</p><div class="card">${[
    hasFigures(main) && htmlTable(main, palette),
    bulletList(notesOf(contest)),
    details.length > 0 &&
      html`<details><summary>Throughput, latency, CPU and memory</summary>${details}</details>`,
  ]}</div>${figureGrid([...barFigures(contest, palette), ...pointFigures(contest, palette)], palette)}`;
}

function growthBody(contests: Contest[], palette: Palette): Content {
  const alike = Map.groupBy(contests, ({ scenario, runtime }) => `${scenario} on ${runtime}`);
  const blocks = [...alike].flatMap(([title, same]) => {
    const grid = figureGrid(growthFigures(same, palette), palette);
    return grid ? [html`${alike.size > 1 && html`<h3>${title}</h3>`}${grid}`] : [];
  });
  const caveat = html`<p class="quiet">Workloads differ in shape as well as in size, and both move these lines.</p>`;
  return blocks.length > 0 && [caveat, blocks];
}
