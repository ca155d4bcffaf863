import type { Case } from "../../result/result.ts";
import { type Contest, decidingMeasures, isEligible, isRanked, type Measure } from "../contest.ts";
import { placeOf } from "../notes.ts";
import { formatPercent } from "../units.ts";
import {
  bestMove,
  type Choice,
  callAgainstJson,
  fastestOf,
  gainOf,
  setbackOf,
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
  if (!measure) {
    const reason = "Nothing was timed; `wirebench run` tells which format is fastest.";
    return { headline: "Sizes only", reason };
  }
  if (!isRanked(eligible, measure)) {
    const reason = "One run cannot tell a difference from noise; use --runs 2 or more.";
    return { headline: "No winner is called", reason };
  }
  const move = bestMove(contest, eligible);
  if (!move) return adviseStaying(contest, eligible, measure);
  const reason = [jsonTrouble(contest), speedSentence(move)].filter(Boolean).join(" ");
  return { headline: `Use ${nameOf(move.pick)}`, reason, use: move.pick, challenger: move.pick };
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
  const runnerUp = fastestOf(contest, others, measure);
  const stay = { headline: "Stay with JSON", use: json, challenger: runnerUp?.pick };
  const ratio = runnerUp && measure.of(runnerUp.pick)?.vsJson;
  if (!runnerUp || !ratio) return { ...stay, reason: "No other faithful format was measured." };

  const { pick } = runnerUp;
  const call = callAgainstJson(pick, measure);
  if (call === "faster")
    return { ...stay, reason: `${speedSentence(runnerUp)} ${whyNot(contest, runnerUp)}` };
  const next = `the best of the rest, ${nameOf(pick)}, is ${againstJson(ratio)}`;
  if (call === "slower") {
    return { ...stay, reason: `JSON is the fastest faithful format by ${measure.name}; ${next}.` };
  }
  const couldGain = (ratio.low ?? 1) < 1 - TRIVIAL_SHARE;
  const doubt = couldGain ? " So much noise could hide a real gain; more --runs would tell." : "";
  return {
    ...stay,
    reason: `No faithful format is measurably faster by ${measure.name}; ${next}.${doubt}`,
  };
}

function whyNot(contest: Contest, { pick, measure }: Choice): string {
  const setback = setbackOf(contest, pick);
  const loss = setback?.of(pick)?.vsJson;
  if (setback && loss) return `But by ${setback.name} it is ${againstJson(loss)}.`;
  const share = formatPercent(gainOf(pick, measure));
  return `That saves ${share} of the ${measure.name}, too trivial a share to change a protocol for.`;
}
