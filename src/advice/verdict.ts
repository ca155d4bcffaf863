import { type Contest, contestsByWorkload, titleOf } from "../result/groups.ts";
import type { Case, Result } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import { advise as judge } from "./advice.ts";
import { linkRider, linkSentence, pricingGap } from "./estimates.ts";
import { FINDINGS } from "./findings.ts";

/** What to use for one workload, how sure that is, and what it costs. All of its text is raw. */
export interface Verdict {
  /** The one that is judged in full. */
  contest: Contest;
  contests: Contest[];
  title: string;
  headline: string;
  /** Absent when no winner is called. */
  use: Case | undefined;
  sentences: string[];
}

export function verdictsOf(result: Result): Verdict[] {
  return contestsByWorkload(result).map(verdictOf);
}

/** What the verdicts could not weigh, and the flags that would let them. Empty if nothing. */
export function unweighed({ cases, options }: Result): string {
  if (cases.length === 0) return "The result has no cases, so there is nothing to judge.";
  if (cases.every(({ scenario }) => !scenarioNamed(scenario).costBasis)) return "";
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
  const advice = judge(first);
  const elsewhere = others
    .map((contest) => ({ runtime: contest.runtime, ...judge(contest) }))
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
  return {
    contest: first,
    contests,
    title: titleOf(first),
    headline: `${advice.headline}${linkRider(first, advice)}${dissent.join("")}.`,
    use: advice.use,
    sentences: sentences.filter((sentence) => sentence !== undefined),
  };
}

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
