import type { Candidate } from "../advice/candidates.ts";
import { billOf } from "../advice/pricing.ts";
import type { Verdict } from "../advice/verdict.ts";
import { isJavaScript, labelOf, wireBytesOf } from "../result/groups.ts";
import {
  DESERIALIZE,
  decidingMeasures,
  fastestFirst,
  SERIALIZE,
  SERVER_DESERIALIZE,
  SERVER_SERIALIZE,
} from "../result/measures.ts";
import type { Case, Interval } from "../result/result.ts";
import { judgeRatio } from "../support/statistics.ts";
import {
  formatCall,
  formatChange,
  formatDollars,
  formatFactor,
  formatSize,
  maybe,
} from "../support/units.ts";
import { againstJsonColumn, figure, rankColumn, ratioCell, timeColumn } from "./columns.ts";
import { type Column, type Table, tabulate } from "./table.ts";

export const RULED_OUT_MARK = "*";

export function candidateOf({ candidates }: Verdict, measured: Case): Candidate {
  return candidates.find((candidate) => candidate.measured === measured) as Candidate;
}

/** At the deployment's scale, or else at the example's. */
export function monthlyBillOf(verdict: Verdict, measured: Case) {
  return maybe(verdict.costs?.pricing, (pricing) =>
    billOf(pricing, candidateOf(verdict, measured), pricing.scale ?? pricing.exampleScale),
  );
}

/** The order of rows and bars: cheapest, fastest or smallest first. */
export function standings(verdict: Verdict): Case[] {
  const { group, costs } = verdict;
  const [measure] = decidingMeasures(group);
  const key = (c: Case) => monthlyBillOf(verdict, c)?.total ?? wireBytesOf(c) ?? 0;
  if (costs || !measure) return group.measured.toSorted((a, b) => key(a) - key(b));
  // One run calls no winner, so it keeps the order of the plan.
  return group.options.runs === 1 ? group.measured : fastestFirst(group.measured, measure);
}

function nameColumn(verdict: Verdict): Column<Case> {
  const { group, use, costs } = verdict;
  return {
    header: "format",
    align: "left",
    key: true,
    cell(c) {
      const { ruledOut } = candidateOf(verdict, c);
      const mark = ruledOut ? RULED_OUT_MARK : c === costs?.today.measured ? " (today)" : "";
      const tone = ruledOut ? "quiet" : c === use?.measured ? "good" : undefined;
      return { text: labelOf(group, c) + mark, tone };
    },
  };
}

function shortRatio(ratio: Interval): string {
  if (judgeRatio(ratio) !== "tie") return formatFactor(ratio.value);
  return formatCall(ratio) === "tie" ? "tie" : "noise";
}

/** The one table that is always shown for a group. */
export function summaryTable(verdict: Verdict): Table {
  const { group, costs } = verdict;
  const { json, measured, server } = group;
  const [measure] = decidingMeasures(group);
  const wireOf = (c: Case) => (costs && candidateOf(verdict, c).wireBytes) || wireBytesOf(c);
  const showsWire = costs || !measure || measured.some((c) => c.socketCompression);
  const sizes = [
    nameColumn(verdict),
    figure("bytes", (c) => c.bytes?.mean, formatSize),
    ...(showsWire ? [figure("wire", wireOf, formatSize)] : []),
  ];
  const cost = figure("cost /month", (c) => monthlyBillOf(verdict, c)?.total, formatDollars);
  if (!measure) {
    const jsonWire = json && wireOf(json);
    return tabulate(standings(verdict), [
      ...sizes,
      figure(
        "against JSON",
        (c) => (jsonWire && c !== json ? (wireOf(c) ?? 0) / jsonWire : undefined),
        formatChange,
      ),
      { header: "effort", align: "left", cell: (c) => costs && candidateOf(verdict, c).effort },
      { ...cost, header: "cost per month" },
    ]);
  }

  const phases = isJavaScript(server)
    ? [SERIALIZE, DESERIALIZE]
    : [SERVER_SERIALIZE, SERVER_DESERIALIZE];
  const times = [...phases, measure].map(timeColumn);
  if (!costs) {
    const rank = { ...rankColumn(group, measure), key: true };
    return tabulate(standings(verdict), [
      rank,
      ...sizes,
      ...times,
      againstJsonColumn(group, measure),
    ]);
  }
  const ratio: Column<Case> = {
    header: "vs JSON",
    cell: (c) =>
      c === json ? undefined : maybe(measure.of(c)?.vsJson, (one) => ratioCell(one, shortRatio)),
  };
  return tabulate(standings(verdict), [...sizes, ...times, ratio, cost]);
}
