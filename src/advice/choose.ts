import {
  CODEC,
  type Contest,
  decidingMeasures,
  fastestFirst,
  isEligible,
  type Measure,
  sizeOf,
} from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { judgeRatio } from "../stats/interval.ts";

/** A gain below this share of JSON's time does not pay for a change of protocol. */
export const TRIVIAL_SHARE = 0.1;

export interface Choice {
  pick: Case;
  /** The others that the measure cannot tell from it. */
  tied: Case[];
  /** Faster than the pick by this measure, yet no clear gain over JSON on the whole. */
  passedOver?: Case[];
  measure: Measure;
}

/** The cases that none of the others is known to beat, fastest first. */
function leaders(contest: Contest, cases: Case[], measure: Measure): Case[] {
  const { of } = measure;
  const order = fastestFirst(cases.filter(of), measure);
  const best = order[0] && of(order[0]);
  if (!best) return [];
  const outsiders = contest.measured.filter((c) => !cases.includes(c)).flatMap((c) => of(c) ?? []);
  return order.filter((c) => {
    const estimate = of(c);
    if (estimate?.rank === undefined) return false;
    if (estimate.rank === best.rank) return true;
    // Ranks count outsiders too, such as a lossy format, and losing to those alone is no loss.
    const fasterOutsiders = outsiders.filter(({ value }) => value < estimate.value).length;
    const [ours, theirs] =
      estimate.vsJson && best.vsJson ? [estimate.vsJson, best.vsJson] : [estimate, best];
    return (
      estimate.rank - 1 <= fasterOutsiders &&
      (ours.low ?? ours.value) <= (theirs.high ?? theirs.value)
    );
  });
}

/** The fastest of the cases. A tie goes to the faster codec, and then to the smaller message. */
export function fastestOf(contest: Contest, cases: Case[], measure: Measure): Choice | undefined {
  const front = leaders(contest, cases, measure);
  // Socket compression works outside the codec, so its codec time says nothing for it.
  const plain = front.filter((c) => !c.socketCompression);
  const byCodec = leaders(contest, plain, CODEC);
  const finalists = [byCodec, plain, front].find((list) => list.length > 0) ?? [];
  const [pick] = finalists.toSorted((a, b) => (sizeOf(a) ?? 0) - (sizeOf(b) ?? 0));
  return pick && { pick, tied: front.filter((c) => c !== pick), measure };
}

export function callAgainstJson(measured: Case, { of }: Measure) {
  const ratio = of(measured)?.vsJson;
  return ratio ? judgeRatio(ratio) : "unknown";
}

/** The share of JSON's time that the case saves. */
export function gainOf(measured: Case, { of }: Measure): number {
  return 1 - (of(measured)?.vsJson?.value ?? 1);
}

/** A deciding measure on which the case is slower than JSON, by enough to matter. */
export function setbackOf(contest: Contest, measured: Case): Measure | undefined {
  return decidingMeasures(contest).find(
    (measure) =>
      callAgainstJson(measured, measure) === "slower" &&
      gainOf(measured, measure) <= -TRIVIAL_SHARE,
  );
}

/**
 * The case to move to. While JSON is itself a sound choice, that takes a gain that is both
 * significant and large enough, and no such loss; undefined then means "stay with JSON".
 */
export function bestMove(contest: Contest, cases: Case[]): Choice | undefined {
  const jsonIsSound = contest.json && isEligible(contest.json);
  for (const measure of decidingMeasures(contest)) {
    const isGain = (c: Case) => callAgainstJson(c, measure) === "faster" && !setbackOf(contest, c);
    const isWorthIt = (c: Case) => isGain(c) && gainOf(c, measure) >= TRIVIAL_SHARE;
    const choice = fastestOf(contest, jsonIsSound ? cases.filter(isWorthIt) : cases, measure);
    if (!choice) continue;
    const front = leaders(contest, cases, measure).filter((c) => c !== contest.json);
    if (!front.includes(choice.pick)) return { ...choice, passedOver: front };
    // Among formats that cannot be told apart, which one cleared the threshold is chance.
    const { pick } = (jsonIsSound && fastestOf(contest, front.filter(isGain), measure)) || choice;
    return { pick, tied: front.filter((c) => c !== pick), measure };
  }
  return undefined;
}

/** The cases that share the least size. Sizes are exact, so only equal ones tie. */
export function smallestOf(cases: Case[], size: (c: Case) => number | undefined): Case[] {
  const least = Math.min(...cases.map((c) => size(c) ?? Infinity));
  return cases.filter((c) => size(c) === least);
}
