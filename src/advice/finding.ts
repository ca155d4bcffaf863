import { type CaseGroup, isCompressed, partition, wireBytesOf } from "../result/groups.ts";
import { fastestFirst, type Measure } from "../result/measures.ts";
import type { Case } from "../result/result.ts";
import { judgeRatio } from "../support/statistics.ts";
import { formatCall, formatMargin, formatPercent } from "../support/units.ts";
import { listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";

/** The options that none of the others is known to beat, fastest first. */
function leadersOf({ measured }: CaseGroup, allowed: Candidate[], measure: Measure): Candidate[] {
  const { of } = measure;
  const cases = allowed.map((candidate) => candidate.measured).filter(of);
  const order = fastestFirst(cases, measure);
  const best = order[0] && of(order[0]);
  const outsiders = measured.filter((c) => !cases.includes(c)).flatMap((c) => of(c) ?? []);
  const leads = (c: Case, place: number): boolean => {
    const own = of(c);
    if (!best || own?.rank === undefined) return place === 0;
    // Ranks count the formats that are ruled out too, and losing to those alone is no loss.
    const fasterOutsiders = outsiders.filter(({ value }) => value < own.value).length;
    const overlaps = (own.vsJson?.low ?? Infinity) <= (best.vsJson?.high ?? 0);
    return own.rank === best.rank || (own.rank - 1 <= fasterOutsiders && overlaps);
  };
  return order
    .filter(leads)
    .flatMap((c) => allowed.filter((candidate) => candidate.measured === c));
}

/** "binary" is "fastest, 2× faster than JSON". */
export interface Finding {
  winners: Candidate[];
  claim: string;
}

export function fastestOf(
  group: CaseGroup,
  allowed: Candidate[],
  measure: Measure,
): Finding | undefined {
  const winners = leadersOf(group, allowed, measure);
  const estimate = winners[0] && measure.of(winners[0].measured);
  if (!estimate) return undefined;
  const ratio = winners.some(({ measured }) => measured === group.json)
    ? undefined
    : estimate.vsJson;
  if (estimate.rank === undefined) {
    return { winners, claim: "ahead in this one run, which cannot tell a lead from noise" };
  }
  const lead =
    ratio && judgeRatio(ratio) !== "tie"
      ? `, ${formatCall(ratio)} than JSON (${formatMargin(ratio)})`
      : "";
  return { winners, claim: `fastest${lead}` };
}

/** Sizes are exact, so only equal ones tie. */
export function smallestOf(
  { json, measured }: CaseGroup,
  allowed: Candidate[],
): Finding | undefined {
  // Socket compression shows on the wire alone.
  const sizeOf = (c: Case) =>
    measured.some((other) => other.socketCompression) ? wireBytesOf(c) : c.bytes?.mean;
  const min = Math.min(...allowed.map((candidate) => sizeOf(candidate.measured) ?? Infinity));
  const winners = allowed.filter((candidate) => sizeOf(candidate.measured) === min);
  if (winners.length === 0) return undefined;
  const jsonSize = (json && sizeOf(json)) ?? 0;
  const lead = min < jsonSize ? `, ${formatPercent(1 - min / jsonSize)} under JSON` : "";
  return { winners, claim: `smallest${measured.some(isCompressed) ? "" : " uncompressed"}${lead}` };
}

/** Findings about the same options share a sentence. */
export function inWords(...findings: (Finding | undefined)[]): string {
  const names = ({ winners }: Finding) => listOf(winners.map(({ name }) => name));
  const sentences = partition(
    findings.filter((finding) => finding !== undefined),
    names,
  ).map((alike) => {
    const verb = alike[0].winners.length > 1 ? "tie as" : "is";
    return `${names(alike[0])} ${verb} ${alike.map(({ claim }) => claim).join(", and ")}.`;
  });
  return sentences.join(" ");
}
