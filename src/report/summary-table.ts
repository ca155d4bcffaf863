import { type Candidate, isPlain } from "../advice/candidates.ts";
import type { Choices } from "../advice/choose.ts";
import { billOf } from "../advice/pricing.ts";
import type { Verdict } from "../advice/verdict.ts";
import { wireBytesOf } from "../result/groups.ts";
import {
  DESERIALIZE,
  decidingMeasures,
  SERIALIZE,
  SERVER_DESERIALIZE,
  SERVER_SERIALIZE,
} from "../result/measures.ts";
import { fastestFirst } from "../result/ranks.ts";
import type { Case } from "../result/result.ts";
import { isJavaScript } from "../stacks/index.ts";
import {
  formatBytes,
  formatChange,
  formatDollars,
  formatNs,
  formatSize,
  maybe,
} from "../support/units.ts";
import { againstJsonColumn, figure, rankColumn, timeColumn } from "./columns.ts";
import { type Column, type Table, tabulate } from "./table.ts";

export const RULED_OUT_MARK = "*";
export const TYPICAL_MARK = "~";

/** The case's plain option. */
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

/** Each format as it is, and any other option that the advice names, cheapest first. */
export function pricedOptions({ candidates, costs }: Verdict): Candidate[] {
  if (!costs) return [];
  const { pricing, named, today } = costs;
  const total = (one: Candidate) =>
    billOf(pricing, one, pricing.scale ?? pricing.exampleScale).total;
  const isShown = (one: Candidate): boolean =>
    isPlain(one) ||
    named.includes(one) ||
    (!one.tickMs && (!!one.batch || one.measured === today.measured));
  return candidates
    .filter((one) => one.measured.status === "ok" && isShown(one))
    .sort((a, b) => total(a) - total(b));
}

function nameColumn({ use, costs }: Verdict): Column<Candidate> {
  return {
    header: "format",
    align: "left",
    key: true,
    cell(one) {
      const mark = one.ruledOut ? RULED_OUT_MARK : one === costs?.today ? " (today)" : "";
      return {
        text: one.label + mark,
        tone: one.ruledOut ? "quiet" : one === use ? "good" : undefined,
      };
    },
  };
}

/** What is priced. Beside measured figures, typical ones are marked. */
function billTable(verdict: Verdict, { pricing, today }: Choices): Table {
  const marked = (one: Candidate) => (text: string) =>
    one.isTypical && !today.isTypical ? TYPICAL_MARK + text : text;
  const scale = pricing.scale ?? pricing.exampleScale;
  return tabulate(pricedOptions(verdict), [
    nameColumn(verdict),
    { header: "wire bytes", cell: (one) => maybe(one.wireBytes, formatSize) },
    { header: "server CPU", cell: (one) => maybe(maybe(one.cpuNs, formatNs), marked(one)) },
    { header: "memory", cell: (one) => maybe(maybe(one.memoryBytes, formatBytes), marked(one)) },
    { header: "cost/month", cell: (one) => formatDollars(billOf(pricing, one, scale).total) },
  ]);
}

/** The one table that is always shown for a group. */
export function summaryTable(verdict: Verdict): Table {
  const { group, costs } = verdict;
  if (costs) return billTable(verdict, costs);
  const { json, measured, server } = group;
  const [measure] = decidingMeasures(group);
  const name = nameColumn(verdict);
  const sizes: Column<Case>[] = [
    { ...name, cell: (c) => name.cell(candidateOf(verdict, c)) },
    figure("bytes", (c) => c.bytes?.mean, formatSize),
    ...(!measure || measured.some((c) => c.socketCompression)
      ? [figure("wire", wireBytesOf, formatSize)]
      : []),
  ];
  if (!measure) {
    const jsonWire = json && wireBytesOf(json);
    const against = (c: Case) =>
      jsonWire && c !== json ? (wireBytesOf(c) ?? 0) / jsonWire : undefined;
    return tabulate(standings(verdict), [...sizes, figure("against JSON", against, formatChange)]);
  }
  const isForeign = measured.some((c) => c.server) && !isJavaScript(server);
  const phases = isForeign ? [SERVER_SERIALIZE, SERVER_DESERIALIZE] : [SERIALIZE, DESERIALIZE];
  return tabulate(standings(verdict), [
    { ...rankColumn(group, measure), key: true },
    ...sizes,
    ...[...phases, measure].map(timeColumn),
    againstJsonColumn(group, measure),
  ]);
}
