import { FORMAT_COLUMN, figure, fullLabelOf } from "../report/columns.ts";
import { type Contest, isEligible, standings } from "../report/contest.ts";
import { type Column, hasFigures, type Table, tabulate } from "../report/table.ts";
import { listOf } from "../report/text.ts";
import {
  formatBandwidth,
  formatBytes,
  formatNs,
  formatRough,
  formatSize,
  maybe,
} from "../report/units.ts";
import type { Case } from "../result/result.ts";
import { counted } from "../words.ts";
import type { Advice } from "./advice.ts";
import { TRIVIAL_SHARE } from "./choose.ts";
import {
  billOf,
  cheapestAt,
  costOf,
  eligibleCosts,
  type Fleet,
  fleetOf,
  networkBytesOf,
  totalNs,
  winnersByLink,
} from "./cost.ts";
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

export interface PriceList {
  title: string;
  table: Table;
  assumptions: string[];
}

/** Each format's estimated cost in the user's deployment, if one was given. */
export function priceListOf(contest: Contest): PriceList | undefined {
  const link = contest.options.deployment?.linkBitsPerSecond;
  const fleet = fleetOf(contest);
  if (!link && !fleet) return undefined;
  const table = tabulate(standings(contest), [
    {
      ...FORMAT_COLUMN,
      cell: (c) => ({
        text: fullLabelOf(c),
        format: c.format,
        tone: isEligible(c) ? undefined : "quiet",
      }),
    },
    figure("network bytes", (c) => networkBytesOf(contest, c), formatSize),
    ...(link ? [linkColumn(contest, link, "CPU + transfer")] : []),
    ...(fleet ? fleetColumns(contest, fleet) : []),
  ]);
  if (!hasFigures(table)) return undefined;
  const subjects = [
    fleet &&
      `${counted(fleet.clients, "client")} at ${formatRough(fleet.clientRate)} messages a second each`,
    link && `a link of ${formatBandwidth(link)}`,
  ];
  return {
    title: `Estimates for ${subjects.filter(Boolean).join(", and ")}`,
    table,
    assumptions: assumptionsOf(contest, fleet),
  };
}

export function linkColumn(contest: Contest, link: number, header: string): Column<Case> {
  return figure(header, (c) => maybe(costOf(contest, c), (cost) => totalNs(cost, link)), formatNs);
}

function fleetColumns(contest: Contest, fleet: Fleet): Column<Case>[] {
  const bill = (c: Case) => billOf(contest, c, fleet);
  return [
    figure("GB a month", (c) => bill(c).gbAMonth, formatRough),
    figure("server cores", (c) => bill(c).cores, formatRough),
    figure("server memory", (c) => bill(c).memoryBytes, formatBytes),
  ];
}

function assumptionsOf(contest: Contest, fleet: Fleet | undefined): string[] {
  const { options, scenario, measured } = contest;
  const bills = fleet ? measured.map((c) => billOf(contest, c, fleet)) : [];
  const hasCores = bills.some(({ cores }) => cores !== undefined);
  const work =
    scenario === "broadcast"
      ? "deliver each message"
      : "decode one message and encode another for each";
  return [
    "Network bytes are from server to client, with WebSocket, TLS, TCP and IP headers.",
    fleet && options.deployment?.clientRate === undefined && "The rate is the one in the capture.",
    hasCores && `Cores are what it takes to ${work}, with no work of your own.`,
    hasCores &&
      !options.rate &&
      "They are a lower bound, since a full pipeline shares system calls; --rate and --connections measure a real load.",
    bills.some(({ memoryBytes }) => memoryBytes !== undefined)
      ? "Memory is that of the connections alone."
      : fleet && "This result has no memory a connection to scale up.",
  ].filter((sentence) => typeof sentence === "string");
}

/** Says what is missing when a deployment was described but cannot be priced. */
export function pricingGap(contest: Contest): string | undefined {
  const { clients, clientRate, linkBitsPerSecond } = contest.options.deployment ?? {};
  if (!clients && !clientRate && !linkBitsPerSecond) return undefined;
  if (contest.scenario === "store") return "Deployment estimates cover WebSocket scenarios only.";
  if (clientRate && !clients) return "To price a deployment, give --clients as well.";
  return clients && !fleetOf(contest)
    ? "To price a deployment, give --client-rate as well."
    : undefined;
}
