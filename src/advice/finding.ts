import { type CaseGroup, isCompressed, partition, wireBytesOf } from "../result/groups.ts";
import type { Measure } from "../result/measures.ts";
import { fastestFirst, ranksOf } from "../result/ranks.ts";
import type { Case } from "../result/result.ts";
import { isUnclear } from "../support/ratios.ts";
import { judgeRatio } from "../support/statistics.ts";
import { formatFactor, formatMargin, formatPercent } from "../support/units.ts";
import { listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";

/** "binary" is "fastest", and its lead is "2× faster than JSON". */
export interface Finding {
  /** None where the noise hides them. */
  winners: Candidate[];
  claim: string;
  lead?: string;
  /** Formats whose intervals are so wide that they may be the fastest. */
  noisy?: Candidate[];
}

function namesOf(candidates: Candidate[]): string {
  return listOf(candidates.map(({ name }) => name));
}

/** Each winner's own ratio, since those that share a rank can differ. */
function leadOverJson(winners: Candidate[], { of }: Measure): string | undefined {
  const ratios = winners.flatMap(({ measured }) => of(measured)?.vsJson ?? []);
  if (!ratios[0] || judgeRatio(ratios[0]) !== "faster") return undefined;
  const factors = ratios.map((ratio) => formatFactor(1 / ratio.value));
  const margins = ratios.map(formatMargin);
  const each = factors.map((factor, at) => `${factor} (${margins[at]})`);
  return new Set(each).size === 1
    ? `${factors[0]} faster than JSON (${margins[0]})`
    : `${listOf(each)} faster than JSON`;
}

/** The allowed options with the best rank in the group's table. */
export function fastestOf(
  { measured: cases, json }: CaseGroup,
  allowed: Candidate[],
  measure: Measure,
): Finding | undefined {
  const order = fastestFirst(cases, measure)
    .filter(measure.of)
    .flatMap((c) => allowed.filter(({ measured }) => measured === c));
  const [best] = order;
  if (!best) return undefined;
  const ranks = ranksOf(cases, measure);
  const rank = ranks.get(best.measured);
  if (rank === undefined) {
    return { winners: [best], claim: "ahead in this one run, which cannot tell a lead from noise" };
  }
  const winners = order.filter(({ measured }) => ranks.get(measured) === rank);
  const ratioOf = ({ measured }: Candidate) =>
    measured === json ? undefined : measure.of(measured)?.vsJson;
  const unclear = winners.filter((one) => isUnclear(ratioOf(one) ?? { value: 1 }));
  if (unclear.length > 0) return { winners: [], claim: "fastest", noisy: unclear };
  const noisy = order.filter((one) => {
    const ratio = ratioOf(one);
    if (!ratio || winners.includes(one) || judgeRatio(ratio) !== "tie") return false;
    return (ratio.low ?? Infinity) <= (ratioOf(best)?.value ?? 0);
  });
  return { winners, claim: "fastest", lead: leadOverJson(winners, measure), noisy };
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
  return {
    winners,
    claim: `smallest${measured.some(isCompressed) ? "" : " uncompressed"}`,
    lead: min < jsonSize ? `${formatPercent(1 - min / jsonSize)} under JSON` : undefined,
  };
}

function doubtOf({ winners, noisy = [] }: Finding, where = ""): string[] {
  if (noisy.length === 0) return [];
  const subject = `${namesOf(noisy)} ${noisy.length > 1 ? "are" : "is"} too noisy${where}`;
  return winners.length > 0
    ? [`${subject} to rule out.`]
    : [`${subject} to tell from JSON, so no format is named fastest${where && " there"}.`];
}

/** Findings about the same options share a sentence. */
function claimsOf(findings: Finding[]): string[] {
  const decided = findings.filter(({ winners }) => winners.length > 0);
  return partition(decided, ({ winners }) => namesOf(winners)).map((alike) => {
    const [{ winners }] = alike;
    const claims = alike.map(({ claim, lead }) => (lead ? `${claim}, ${lead}` : claim));
    return `${namesOf(winners)} ${winners.length > 1 ? "tie as" : "is"} ${claims.join(", and ")}.`;
  });
}

export function inWords(...findings: (Finding | undefined)[]): string {
  const found = findings.filter((finding) => finding !== undefined);
  return [...claimsOf(found), ...found.flatMap((finding) => doubtOf(finding))].join(" ");
}

/** The fastest on each runtime or server. The ratios differ by place, so they stay in the tables. */
export function acrossPlaces(
  places: { place: string; finding: Finding }[],
  smallest: Finding | undefined,
): string {
  const alike = (keyOf: (finding: Finding) => unknown) =>
    partition(places, ({ finding }) => keyOf(finding)).map((same) => ({
      finding: same[0].finding,
      where: ` on ${listOf(same.map(({ place }) => place))}`,
    }));
  const fastest = alike(({ winners }) => winners.map(({ name }) => name).sort()).map(
    ({ finding: { winners, claim }, where }) => ({
      winners,
      claim: claim.replace(/^\w+/, (word) => word + where),
    }),
  );
  const doubts = alike(({ winners, noisy = [] }) => [winners.length > 0, namesOf(noisy)]).flatMap(
    ({ finding, where }) => doubtOf(finding, where),
  );
  return [...claimsOf(smallest ? [...fastest, smallest] : fastest), ...doubts].join(" ");
}
