import { type Contest, contestsByWorkload, titleOf } from "../report/contest.ts";
import type { Case, Result } from "../result/result.ts";
import { advise } from "./advice.ts";
import { linkRider, linkSentence, type PriceList, priceListOf, pricingGap } from "./estimates.ts";
import { FINDINGS } from "./findings.ts";

/** What to use for one workload, how sure that is, and what it costs. All of its text is raw. */
export interface Verdict {
  /** The one that is judged in full. */
  contest: Contest;
  title: string;
  headline: string;
  /** Absent when no winner is called. */
  use: Case | undefined;
  sentences: string[];
  priceLists: PriceList[];
  /** What the price lists rest on. */
  assumptions: string;
}

export function verdictsOf(result: Result): Verdict[] {
  return contestsByWorkload(result).map(verdictOf);
}

/** What the verdicts could not weigh, and the flags that would let them. Empty if nothing. */
export function unweighed({ cases, options }: Result): string {
  if (cases.length === 0) return "The result has no cases, so there is nothing to judge.";
  if (cases.every(({ scenario }) => scenario === "store")) return "";
  const hasDeployment = Object.values(options.deployment ?? {}).some(Boolean);
  return [
    !cases.some(({ socketCompression }) => socketCompression) &&
      "Socket compression was not measured; --format json+ws-deflate weighs it.",
    options.command === "run" &&
      !hasDeployment &&
      "To price a deployment, give run or report --link, --clients and --client-rate.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The first runtime is judged in full. Each other one adds its advice, since rankings can flip. */
function verdictOf(contests: [Contest, ...Contest[]]): Verdict {
  const [first, ...others] = contests;
  const advice = advise(first);
  const elsewhere = others
    .map((contest) => ({ runtime: contest.runtime, ...advise(contest) }))
    .filter(({ use, headline }) => use || headline !== advice.headline);
  const dissent = elsewhere
    .filter(({ use }) => use?.format !== advice.use?.format)
    .map(({ runtime, headline }) => `. On ${runtime}: ${lowerFirst(headline)}`);
  const sentences = [
    advice.reason,
    ...FINDINGS.map((finding) => finding(first, advice)),
    linkSentence(first, advice),
    pricingGap(first),
    ...elsewhere.map(
      ({ runtime, headline, reason }) => `On ${runtime}: ${lowerFirst(headline)}. ${reason}`,
    ),
  ];
  const priceLists = contests.flatMap((contest) => {
    const list = priceListOf(contest);
    if (!list) return [];
    return others.length > 0 ? { ...list, title: `${list.title}, on ${contest.runtime}` } : list;
  });
  return {
    contest: first,
    title: titleOf(first),
    headline: `${advice.headline}${linkRider(first, advice)}${dissent.join("")}.`,
    use: advice.use,
    sentences: sentences.filter((sentence) => sentence !== undefined),
    priceLists,
    assumptions: [...new Set(priceLists.flatMap((list) => list.assumptions))].join(" "),
  };
}

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
