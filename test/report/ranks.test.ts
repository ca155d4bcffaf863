import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { verdictsOf } from "../../src/advice/verdict.ts";
import { pairedRatio, rankAmong, timePerMessage } from "../../src/measure/stats/paired.ts";
import { againstJsonColumn, rankColumn } from "../../src/report/columns.ts";
import { render } from "../../src/report/index.ts";
import { summaryTable } from "../../src/report/summary-table.ts";
import { MEASURES } from "../../src/result/measures.ts";
import { withFinalRanks } from "../../src/result/ranks.ts";
import { readResult } from "../../src/result/read.ts";
import { ROOT } from "../helpers/programs.ts";
import { buildResult } from "../helpers/results.ts";

const RUNS = 4;
const SEEDED = { seed: 7, numRuns: 200 };

/** Close times with unlike noise, where "cannot be told apart" is least transitive. */
const runsOfOneFormat = fc
  .tuple(
    fc.integer({ min: 700, max: 1400 }),
    fc.constantFrom(0.005, 0.03, 0.1, 0.4),
    fc.array(fc.integer({ min: -100, max: 100 }), { minLength: RUNS, maxLength: RUNS }),
  )
  .map(([ns, noise, draws]) => draws.map((draw) => [ns * Math.exp((noise * draw) / 100)]));

/** A study as the releases saved it, in which a rank is 1 plus the number of faster rivals. */
const studies = fc.array(runsOfOneFormat, { minLength: 2, maxLength: 6 }).map((field) => {
  const cases = field.map((own, at) => {
    const roundTripNs = {
      ...timePerMessage(own, 1),
      rank: rankAmong(own, field.toSpliced(at, 1)),
      vsJson: pairedRatio(own, field[0]),
    };
    return { format: at === 0 ? "json" : `f${at}`, with: { roundTripNs } };
  });
  return buildResult(cases, { runs: RUNS, facts: { source: "built-in" } });
});

function expectAgreement(verdict) {
  const { group, headline, fastest } = verdict;
  for (const measure of MEASURES.filter(({ of }) => of(group.json)?.rank)) {
    const rankOf = (c) => Number.parseInt(rankColumn(group, measure).cell(c), 10);
    for (const c of group.measured) {
      const { text } = againstJsonColumn(group, measure).cell(c);
      const side = /faster/.test(text) ? -1 : /slower/.test(text) ? 1 : 0;
      expect(Math.sign(rankOf(c) - rankOf(group.json))).toBe(side);
      const ahead = group.measured.filter((other) => rankOf(other) < rankOf(c));
      expect(rankOf(c)).toBe(ahead.length + 1);
      const ratios = ahead.map((other) => measure.of(other).vsJson.value);
      if (side < 0) expect(Math.max(0, ...ratios)).toBeLessThanOrEqual(measure.of(c).vsJson.value);
    }
  }
  if (!fastest) return;
  const rows = summaryTable(verdict).rows.map((row) => row.map(({ text }) => text));
  const ranks = rows.map(([rank]) => Number.parseInt(rank, 10));
  expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
  const top = rows.filter((_, at) => ranks[at] === 1);
  const named = /^(.*?) (?:is|tie as) fastest/
    .exec(headline)?.[1]
    .toLowerCase()
    .split(/, | and /);
  const isUnclear = top.some((row) => row.at(-1).startsWith("unclear"));
  expect(named).toEqual(isUnclear ? undefined : top.map((row) => row[1]));
  for (const row of top.filter((cells) => cells.at(-1).includes("faster"))) {
    const [factor, , margin] = row.at(-1).split(" ");
    expect(headline).toContain(factor);
    expect(headline).toContain(`(${margin})`);
  }
}

test("ranks, ratios and the headline agree", () => {
  fc.assert(
    fc.property(studies, (result) => expectAgreement(verdictsOf(result)[0][0])),
    SEEDED,
  );
});

test("a result with final ranks reads the same, and has the ranks that are printed", () => {
  fc.assert(
    fc.property(studies, (saved) => {
      const cases = withFinalRanks(saved.cases);
      const text = render(saved);
      expect(render({ ...saved, cases })).toBe(text);
      for (const { format, roundTripNs } of cases) {
        expect(text).toMatch(new RegExp(`^${roundTripNs.rank}=? +${format} `, "m"));
      }
    }),
    { ...SEEDED, numRuns: 50 },
  );
});

test.each([
  "results/reference",
  "test/fixtures/results/v1.json",
  "test/fixtures/results/capture-first-release.json",
  "test/fixtures/results/capture-second-release.json",
])("they agree in %s, where no ratio is shown without its interval", (path) => {
  const result = readResult(join(ROOT, path));
  verdictsOf(result).flat().forEach(expectAgreement);
  for (const as of ["terminal", "markdown", "html"]) {
    const text = render(result, { as, details: true }).replace(/\s+/g, " ");
    expect(text).not.toMatch(/\d× (faster|slower)(?! ±| than JSON \(±)/);
  }
});
