import {
  CODEC,
  type Contest,
  decidingMeasures,
  isEligible,
  isRanked,
  type Measure,
  placeOf,
  sizeOf,
} from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { formatPercent } from "../units.ts";
import {
  bestMove,
  type Choice,
  callAgainstJson,
  fastestOf,
  gainOf,
  setbackOf,
  smallestOf,
  TRIVIAL_SHARE,
} from "./choose.ts";
import { againstJson, nameOf, namesOf } from "./words.ts";

/** What to use on one runtime, and how sure that is. */
export interface Advice {
  headline: string;
  reason: string;
  /** Absent when no winner is called. */
  use?: Case;
  /** The best case other than JSON: the one whose savings are worth telling. */
  challenger?: Case;
}

export function advise(contest: Contest): Advice {
  const eligible = contest.measured.filter(isEligible);
  const [measure] = decidingMeasures(contest);
  if (contest.measured.length === 0) {
    return { headline: "No verdict", reason: "No format could be measured." };
  }
  if (eligible.length === 0) {
    const reason = "Every format that ran loses data or skips part of the job.";
    return { headline: "No format to recommend", reason };
  }
  if (!measure) return adviseOnSize(eligible);
  if (!isRanked(eligible, measure)) {
    const reason = "One run cannot tell a difference from noise; use --runs 2 or more.";
    return { headline: "No winner is called", reason };
  }
  const move = bestMove(contest, eligible);
  if (!move) return adviseStaying(contest, eligible, measure);
  const reason = [jsonTrouble(contest), speedSentence(move)].filter(Boolean).join(" ");
  return { headline: `Use ${nameOf(move.pick)}`, reason, use: move.pick, challenger: move.pick };
}

function adviseOnSize(eligible: Case[]): Advice {
  const cases = smallestOf(eligible, sizeOf);
  const headline = `${namesOf(cases)} ${cases.length > 1 ? "tie as" : "is"} the smallest on the wire`;
  return { headline, reason: "Nothing was timed; wirebench run tells which format is fastest." };
}

function jsonTrouble({ json }: Contest): string | undefined {
  if (!json) return "JSON could not be measured, so there is no baseline.";
  return isEligible(json) ? undefined : `JSON loses data${placeOf(json)}, so it is no option.`;
}

function speedSentence({ pick, tied, passedOver = [], measure }: Choice): string {
  const ratio = measure.of(pick)?.vsJson;
  if (ratio && passedOver.length > 0) {
    const rest = `${namesOf(passedOver)} did better there, but gave no clear gain on the whole`;
    return `By ${measure.name}, ${nameOf(pick)} is ${againstJson(ratio)}; ${rest}.`;
  }
  const lead =
    tied.length > 0
      ? `${namesOf([pick, ...tied])} tie as the fastest faithful formats by ${measure.name}`
      : `The fastest faithful format by ${measure.name} is ${nameOf(pick)}`;
  if (!ratio) return `${lead}.`;
  return tied.length > 0
    ? `${lead}; ${nameOf(pick)}${tieBreak(pick, tied)} is ${againstJson(ratio)}.`
    : `${lead}, ${againstJson(ratio)}.`;
}

function tieBreak(pick: Case, tied: Case[]): string {
  const codecRank = (c: Case) => c.codecNs?.rank ?? Infinity;
  const size = (c: Case) => c.bytes?.mean ?? Infinity;
  if (tied.every((c) => codecRank(c) > codecRank(pick))) return ", which has the fastest codec,";
  return tied.every((c) => size(c) > size(pick)) ? ", the smallest of them," : "";
}

function adviseStaying(contest: Contest, eligible: Case[], measure: Measure): Advice {
  const { json } = contest;
  const others = eligible.filter((c) => c !== json);
  const [runnerUp] = ["faster", "tie", "slower"].flatMap((call) => {
    const alike = others.filter((c) => callAgainstJson(c, measure) === call);
    return fastestOf(contest, alike, measure) ?? [];
  });
  const stay = { headline: "Stay with JSON", use: json, challenger: runnerUp?.pick };
  const ratio = runnerUp && measure.of(runnerUp.pick)?.vsJson;
  if (!runnerUp || !ratio) return { ...stay, reason: "No other faithful format was measured." };

  const { pick } = runnerUp;
  const call = callAgainstJson(pick, measure);
  const next = `the best of the rest, ${nameOf(pick)}, is ${againstJson(ratio)}.`;
  const reason = {
    faster: `${speedSentence(runnerUp)} ${whyNot(contest, runnerUp)}`,
    slower: `JSON is the fastest faithful format by ${measure.name}; ${next}`,
    tie: `Any gain in ${measure.name} is within the noise: ${next}${codecShare(contest, runnerUp)}`,
  }[call === "unknown" ? "tie" : call];
  // A wide interval is no evidence that the formats are alike.
  const couldGain = call === "tie" && (ratio.low ?? 1) < 1 - TRIVIAL_SHARE;
  return couldGain
    ? {
        ...stay,
        headline: "Stay with JSON for now",
        reason: `${reason} So much noise could hide a real gain; more --runs would tell.`,
      }
    : { ...stay, reason };
}

/** Why a codec that is clearly faster may still not show in the whole. */
function codecShare({ json }: Contest, { pick, measure }: Choice): string {
  const ratio = pick.codecNs?.vsJson;
  const whole = json?.roundTripNs?.value;
  if (!ratio || !whole || !json.codecNs || pick.socketCompression) return "";
  if (callAgainstJson(pick, CODEC) !== "faster" || pick.floorNs === undefined) return "";
  const share = formatPercent((json.codecNs.value * gainOf(pick, CODEC)) / whole);
  return ` Its codec alone is ${againstJson(ratio)}, which is worth ${share} of the ${measure.name}.`;
}

function whyNot(contest: Contest, { pick, measure }: Choice): string {
  const setback = setbackOf(contest, pick);
  const loss = setback?.of(pick)?.vsJson;
  if (setback && loss) return `But by ${setback.name} it is ${againstJson(loss)}.`;
  const share = formatPercent(gainOf(pick, measure));
  return `That saves ${share} of the ${measure.name}, too trivial a share to change a protocol for.`;
}
