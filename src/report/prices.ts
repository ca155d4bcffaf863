import { billOf, costOf, type Fleet, fleetOf, networkBytesOf, totalNs } from "../advice/cost.ts";
import { type Contest, isEligible, standings } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import {
  formatBandwidth,
  formatBytes,
  formatNs,
  formatRough,
  formatSize,
  maybe,
} from "../units.ts";
import { counted } from "../words.ts";
import { FORMAT_COLUMN, figure, fullLabelOf } from "./columns.ts";
import { type Column, hasFigures, type Table, tabulate } from "./table.ts";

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
  const work = scenarioNamed(scenario).fansOut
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

export function priceListsOf({ contests }: { contests: Contest[] }) {
  const priceLists = contests.flatMap((contest) => {
    const list = priceListOf(contest);
    if (!list) return [];
    return contests.length > 1 ? { ...list, title: `${list.title}, on ${contest.runtime}` } : list;
  });
  return {
    priceLists,
    assumptions: [...new Set(priceLists.flatMap((list) => list.assumptions))].join(" "),
  };
}
