import { quotient } from "../support/ratios.ts";
import { judgeRatio } from "../support/statistics.ts";
import { partition } from "./groups.ts";
import { MEASURES, type Measure } from "./measures.ts";
import type { Case, Estimate } from "./result.ts";

const SIDES = { faster: -1, tie: 0, unknown: 0, slower: 1 };

/**
 * The ranks of cases that ran against each other, fastest first. One run has none.
 *
 * "Cannot be told apart" is not transitive, so a count of faster rivals can contradict the ratio
 * to JSON that is printed beside it. That ratio therefore decides the order, and who shares JSON's
 * rank. On either side of JSON, a new rank starts where a case is known to be slower.
 */
export function ranksOf(cases: readonly Case[], { of }: Measure): Map<Case, number> {
  const entries = cases
    .flatMap((measured) => {
      const estimate = of(measured);
      if (estimate?.rank === undefined) return [];
      const { rank, vsJson } = estimate;
      const side = vsJson && SIDES[judgeRatio(vsJson)];
      return { measured, rank, side, time: vsJson ?? estimate };
    })
    .sort((a, b) => (a.side ?? 0) - (b.side ?? 0) || a.time.value - b.time.value);
  const ranks = new Map<Case, number>();
  let head = entries[0];
  for (const [place, entry] of entries.entries()) {
    if (!head) break;
    const isSlower =
      entry.rank > head.rank || judgeRatio(quotient(entry.time, head.time)) === "slower";
    if (entry.side !== head.side || (entry.side !== 0 && isSlower)) head = entry;
    ranks.set(entry.measured, ranks.get(head.measured) ?? place + 1);
  }
  return ranks;
}

/** By rank, or after one run by time. A case without the timing comes last. */
export function fastestFirst(cases: readonly Case[], measure: Measure): Case[] {
  const ranked = [...ranksOf(cases, measure).keys()];
  const time = (c: Case) => measure.of(c)?.value ?? Number.MAX_VALUE;
  const others = cases.filter((c) => !ranked.includes(c));
  return [...ranked, ...others.sort((a, b) => time(a) - time(b))];
}

/** A copy of a result's cases, whose `rank` fields are those that the reports print. */
export function withFinalRanks(cases: readonly Case[]): Case[] {
  const copies = cases.map((one) => structuredClone(one));
  for (const rivals of partition(copies, (c) => [
    c.workload,
    c.scenario,
    c.runtime,
    c.server?.name,
  ])) {
    for (const measure of MEASURES) {
      for (const [one, rank] of ranksOf(rivals, measure)) (measure.of(one) as Estimate).rank = rank;
    }
  }
  return copies;
}
