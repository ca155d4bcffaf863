import type { TodaysBill } from "../../advice/today.ts";
import {
  formatBytes,
  formatChange,
  formatDollars,
  formatRough,
  formatSize,
  maybe,
} from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import { type Table, tabulate } from "../table.ts";
import { type BillChange, totalOf } from "./bills.ts";
import { type Amounts, type Block, changeCell } from "./blocks.ts";
import { fewOf, mainFieldsOf } from "./causes.ts";
import type { KindChange, Traffic } from "./traffic.ts";

/** The traffic is said to differ from this share of the egress. */
const MIN_TRAFFIC_CHANGE = 0.01;
const MAX_KIND_ROWS = 12;

const SERVER_NOTE = "CPU and memory are typical of the stack, unless a run measured them.";

const serverCost = ({ monthlyCost = 0, egressCost = 0 }: TodaysBill): number =>
  monthlyCost - egressCost;

const moreOrLess = (dollars: number): string =>
  `${formatDollars(Math.abs(dollars))} ${dollars > 0 ? "more" : "less"}`;

function savingOf({ before, after }: Amounts): string | undefined {
  if (before === after || formatChange(after / before) === "0%") return undefined;
  return after < before
    ? `Saves ${formatDollars(before - after)}`
    : `Costs ${moreOrLess(after - before)}`;
}

function isWithinChance({ before, after, isEdit, traffic }: BillChange): boolean {
  if (!traffic || isEdit || before.format !== after.format) return false;
  const isSteady = ({ growth, hasNewRate }: KindChange) =>
    !hasNewRate && (growth?.ratio ?? 1) === 1;
  return Math.abs(traffic.egress - 1) <= traffic.margin && traffic.kinds.every(isSteady);
}

/** What the change saves, for a capture's sockets together. */
export function headlineOf(bills: BillChange[], clients: number | undefined): string | undefined {
  const [cost, whole] = [totalOf(bills, "egressCost"), totalOf(bills, "monthlyCost")];
  if (cost && whole && clients) {
    const [saving, net] = [savingOf(cost), savingOf(whole)];
    const scale = `for ${counted(clients, "client")}`;
    const first = saving
      ? `${saving} per month in egress, ${scale}: ${changeCell(cost, formatDollars).text}.`
      : `Egress stays at ${formatDollars(cost.after)} per month, ${scale}.`;
    const rest = (net ?? "costs the same").replace(/^./, (letter) => letter.toLowerCase());
    if (saving && bills.every(isWithinChance)) return `${first} That could be chance.`;
    return net === saving ? first : `${first} With CPU and memory, it ${rest}.`;
  }
  const egress = totalOf(bills, "bytesPerClientSecond");
  if (egress) {
    const { text } = changeCell(egress, formatBytes);
    return `Egress per client-second: ${text}. Add --clients for dollars.`;
  }
  const [{ traffic, facts }] = bills as [BillChange];
  if (bills.length > 1 || !traffic || !facts?.after.kinds) return undefined;
  const missing = clients ? "--client-rate" : "--clients and --client-rate";
  return `Egress for the same messages: ${formatChange(traffic.perMessage)}. Add ${missing} for dollars.`;
}

function basisOf({ before, after, isEdit }: BillChange): string {
  if (isEdit) {
    return "The new capture is an edited copy of the old, so its bytes are calculated, as the old one's server would send them.";
  }
  if (before.observed && after.observed) return "Bytes were observed on the socket.";
  const assumes = [before, after].some(
    (bill) => !bill.observed && bill.format.includes("ws-deflate"),
  );
  const how = `calculated from the payloads${assumes ? ", assuming that the server compresses them" : ""}`;
  if (before.observed === after.observed)
    return `Bytes are ${how}; wirebench record observes them.`;
  const [seen, other] = before.observed ? ["old", "new"] : ["new", "old"];
  return `The ${seen} bytes were observed on the socket, and the ${other} are ${how}.`;
}

/** Sets the change in what is sent apart from the change in what each message costs. */
function splitOf(
  { before, after }: BillChange,
  { mix, perMessage, margin, hasRates }: Traffic,
): string[] {
  if (Math.abs(mix - 1) < MIN_TRAFFIC_CHANGE) return [];
  const [was, is] = [before.egressCost, after.egressCost];
  const part = (ratio: number, dollars: number): string =>
    was && is && formatChange(ratio) !== "0%"
      ? `${formatChange(ratio)}, or ${moreOrLess(dollars)} per month`
      : formatChange(ratio);
  const byTraffic = (was ?? 0) * (mix - 1);
  const doubt = Math.abs(mix - 1) <= margin ? ", which could be chance" : "";
  return [
    `${hasRates ? "The traffic itself" : "The mix of kinds"} differs: ${part(mix, byTraffic)}${doubt}.`,
    `At the same traffic, bytes per message: ${part(perMessage, (is ?? 0) - (was ?? 0) - byTraffic)}.`,
  ];
}

function billTable({ before, after }: BillChange): Table {
  const figures: [string, (bill: TodaysBill) => number | undefined, (amount: number) => string][] =
    [
      ["egress per month", (bill) => bill.egressCost, formatDollars],
      ["CPU and memory per month", (bill) => serverCost(bill) || undefined, formatDollars],
      ["egress per client-second", (bill) => bill.bytesPerClientSecond, formatBytes],
      ["messages per second", (bill) => bill.messagesPerSecond, formatRough],
      ["network bytes per message", (bill) => bill.networkBytes, formatSize],
    ];
  const rows = figures.flatMap(([name, read, format]) => {
    const [was, is] = [read(before), read(after)];
    if (was === undefined && is === undefined) return [];
    const change = was && is ? formatChange(is / was) : undefined;
    return { name, was: maybe(was, format), is: maybe(is, format), change };
  });
  const formats = { name: "format", was: before.format, is: after.format, change: "" };
  return tabulate(
    [formats, ...rows],
    [
      { header: "", align: "left", key: true, cell: (row) => row.name },
      { header: "old", cell: (row) => row.was },
      { header: "new", cell: (row) => row.is },
      { header: "change", cell: (row) => row.change },
    ],
  );
}

function kindBlock(kinds: KindChange[]): Block {
  const weightOf = ({ byRate, bySize, growth }: KindChange): number =>
    Math.abs(byRate) + Math.abs(bySize) + Math.abs((growth?.ratio ?? 1) - 1);
  const isSent = ({ before, after }: KindChange): number =>
    Number((before ?? after)?.direction === "send");
  const shown = kinds
    .toSorted((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MAX_KIND_ROWS)
    .sort((a, b) => isSent(a) - isSent(b));
  const cell = (amounts: Amounts, format: (amount: number) => string, isReal: boolean) => {
    const { text, tone } = changeCell(amounts, format);
    return isReal || tone === "quiet"
      ? { text, tone }
      : { text: `~ ${text}`, tone: "quiet" as const };
  };
  const table = tabulate(shown, [
    {
      header: "kind",
      align: "left",
      key: true,
      cell: ({ label, before, after }) => label + (!before ? " (new)" : !after ? " (gone)" : ""),
    },
    {
      header: "per second",
      cell: ({ perSecond, hasNewRate }) => perSecond && cell(perSecond, formatRough, hasNewRate),
    },
    {
      header: "bytes",
      cell: ({ before, after, growth }) =>
        before && after
          ? cell({ before: before.bytes, after: after.bytes }, formatSize, growth?.ratio !== 1)
          : formatSize((before ?? after)?.bytes ?? 0),
    },
    {
      header: "grew in",
      align: "left",
      cell: (kind) =>
        fewOf(
          mainFieldsOf(kind).map(({ path }) => path),
          "field",
        ) || undefined,
    },
  ]);
  const hasDoubts = table.rows.some((row) => row.slice(1).some(({ text }) => text.startsWith("~")));
  const hidden = kinds.length - shown.length;
  const notes = [
    "A kind's bytes are before socket compression.",
    ...(hasDoubts ? ["~ marks a change that could be chance."] : []),
    ...(hidden > 0 ? [`${counted(hidden, "other kind")} changed less.`] : []),
  ];
  return { table, note: notes.join(" ") };
}

export function billBlocks(change: BillChange, isAlone: boolean): Block[] {
  const { workload, facts, traffic } = change;
  const heading = facts ? workload : `${workload}, a socket that only one capture has`;
  return [
    {
      heading: isAlone ? undefined : heading,
      table: billTable(change),
      items: traffic && splitOf(change, traffic),
      note: [basisOf(change), ...(serverCost(change.after) ? [SERVER_NOTE] : [])].join(" "),
    },
    ...(traffic?.kinds.length ? [kindBlock(traffic.kinds)] : []),
  ];
}
