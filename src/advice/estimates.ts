import type { Contest } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import { formatBandwidth, formatNs } from "../units.ts";
import { listOf } from "../words.ts";
import type { Advice } from "./advice.ts";
import { TRIVIAL_SHARE } from "./choose.ts";
import { cheapestAt, costOf, eligibleCosts, fleetOf, totalNs, winnersByLink } from "./cost.ts";
import { nameOf } from "./words.ts";

/** Estimates closer than this are a tie: the CPU times inside them have no interval. */
const CLOSE_ESTIMATES = 0.03;

/** The cases that cost least on the user's link, with any that are too close to call. */
function cheapestOnLink(contest: Contest, link: number) {
  const costs = cheapestAt(eligibleCosts(contest), link);
  const least = costs[0] ? totalNs(costs[0], link) : 0;
  const cheapest = costs.filter((cost) => totalNs(cost, link) <= least * (1 + CLOSE_ESTIMATES));
  return { least, cases: cheapest.map(({ measured }) => measured) };
}

/** What the headline adds when the user's own link favours another format than loopback does. */
export function linkRider(contest: Contest, { use }: Advice): string {
  const link = contest.options.deployment?.linkBitsPerSecond;
  if (!link || !use || !costOf(contest, use)) return "";
  const { cases } = cheapestOnLink(contest, link);
  if (!cases[0] || cases.includes(use)) return "";
  return ` where bandwidth is free; at ${formatBandwidth(link)}, ${nameOf(cases[0])} is estimated to cost less`;
}

function atLink(contest: Contest): string | undefined {
  const link = contest.options.deployment?.linkBitsPerSecond;
  if (!link) return undefined;
  const { least, cases } = cheapestOnLink(contest, link);
  const { json } = contest;
  const jsonCost = json && !cases.includes(json) ? costOf(contest, json) : undefined;
  const against = jsonCost ? ` against JSON's ${formatNs(totalNs(jsonCost, link))}` : "";
  const who = `${listOf(cases.map(nameOf))} ${cases.length > 1 ? "tie as" : "is"} the cheapest`;
  return `at ${formatBandwidth(link)} ${who}, at ${formatNs(least)} a message${against}`;
}

function crossovers(contest: Contest, use: Case): string {
  const reigns = winnersByLink(eligibleCosts(contest));
  const sole = reigns.length === 1 ? reigns[0]?.cost : undefined;
  const advised = costOf(contest, use);
  // "Nothing beats it" would seem to contradict the advice to use another format.
  if (
    sole &&
    advised &&
    sole.measured !== use &&
    sole.cpuNs >= advised.cpuNs * (1 - TRIVIAL_SHARE)
  ) {
    return `${nameOf(sole.measured)} is the cheapest on a slow link, and too close to ${nameOf(use)} to call on a fast one`;
  }
  const stretches = reigns.map(({ cost, fromBitsPerSecond }, index) => {
    const name = nameOf(cost.measured);
    const next = reigns[index + 1];
    if (!next)
      return index === 0
        ? `nothing clearly beats ${name} at any link speed`
        : `${name} above ${reigns.length > 2 ? formatBandwidth(fromBitsPerSecond) : "that"}`;
    const limit = formatBandwidth(next.fromBitsPerSecond);
    return index === 0 ? `${name} wins below ${limit}` : `${name} up to ${limit}`;
  });
  return listOf(stretches);
}

/** Who wins once bytes cost time. Like any call of a winner, it needs two runs. */
export function linkSentence(contest: Contest, { use }: Advice): string | undefined {
  if (!use || eligibleCosts(contest).length < 2) return undefined;
  const clauses = [atLink(contest), crossovers(contest, use)].filter(Boolean).join("; ");
  return `Estimate of CPU plus transfer time, network headers counted: ${clauses}.`;
}

/** Says what is missing when a deployment was described but cannot be priced. */
export function pricingGap(contest: Contest): string | undefined {
  const { clients, clientRate, linkBitsPerSecond } = contest.options.deployment ?? {};
  if (!clients && !clientRate && !linkBitsPerSecond) return undefined;
  if (!scenarioNamed(contest.scenario).costBasis)
    return "Deployment estimates cover WebSocket scenarios only.";
  if (clientRate && !clients) return "To price a deployment, give --clients as well.";
  return clients && !fleetOf(contest)
    ? "To price a deployment, give --client-rate as well."
    : undefined;
}
