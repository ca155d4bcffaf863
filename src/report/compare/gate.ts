import { BASELINE, type WorkloadFacts } from "../../result/result.ts";
import { formatChange, formatSize } from "../../support/units.ts";
import type { BillChange } from "./bills.ts";
import { exceeds, type Findings, fewOf, judgeNewSockets, judgeTraffic } from "./causes.ts";
import { FALSE_ALARM_RATE } from "./chance.ts";
import { type CaseChange, EGRESS, isBuiltIn } from "./changes.ts";
import { judgeTimings } from "./timings.ts";
import type { WorkloadPair } from "./workloads.ts";

const FIDELITY_ORDER = ["exact", "rounded", "lossy"];

/** `limit` is the largest allowed ratio of new to old. Today's format comes first. */
export function gate(
  pairs: WorkloadPair[],
  bills: BillChange[],
  cases: CaseChange[],
  limit: number,
): Findings {
  const all = pairs.map((pair) => {
    const bill = bills.find(({ facts }) => facts === pair);
    const isToday = ({ after }: CaseChange): boolean => after.format === bill?.after.format;
    const own = cases
      .filter(({ after }) => after.workload === pair.after.name)
      .map((change) => (pair.before.kinds || pair.after.kinds ? withoutEgress(change) : change))
      .sort((a, b) => Number(isToday(b)) - Number(isToday(a)));
    return judgeWorkload(pair, bill, own, limit);
  });
  all.push(
    { regressions: judgeNewSockets(bills, limit), warnings: [] },
    judgeTimings(cases, limit),
  );
  return {
    regressions: all.flatMap(({ regressions }) => regressions),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}

/** A case's egress follows the capture's envelope and heartbeats, which are judged once, in its bill. */
function withoutEgress(change: CaseChange): CaseChange {
  return { ...change, sizes: change.sizes.filter(({ measure }) => measure !== EGRESS) };
}

function judgeWorkload(
  pair: WorkloadPair,
  bill: BillChange | undefined,
  cases: CaseChange[],
  limit: number,
): Findings {
  const isToday = ({ after }: CaseChange): boolean => after.format === bill?.after.format;
  const hasKinds = Boolean(pair.before.kinds && pair.after.kinds);
  const isSameInput = haveSameMessages(pair);
  const grown = cases.filter((change) => sizeFaults(change, limit).length > 0);
  const isEncodingAtFault = (isSameInput || !hasKinds) && grown.some(isToday);
  const { regressions = [], warnings = [] } = bill
    ? judgeTraffic(bill, limit, isEncodingAtFault)
    : {};
  if (isSameInput) {
    const faults = cases.flatMap((change) => [...sizeFaults(change, limit), ...faultsOf(change)]);
    return { regressions: [...regressions, ...faults.map(({ id, text }) => id + text)], warnings };
  }

  const sized = hasKinds
    ? outgrownPlugins(cases, limit).filter(() => regressions.length === 0)
    : grown;
  const bySize = sized.flatMap((change) => sizeFaults(change, limit).slice(0, 1));
  const eachOnce = (some: CaseChange[]): string[] =>
    [...Map.groupBy(some.flatMap(faultsOf), ({ text }) => text).values()].flatMap(once);
  const unsure = cases.filter((change) => hasKinds && isLossByChance(change, bill));
  const sure = cases.filter((change) => !unsure.includes(change));
  return {
    regressions: [...regressions, ...once(bySize), ...eachOnce(sure)],
    warnings: [
      ...warnings,
      ...eachOnce(unsure).map(
        (text) =>
          `${text} So few messages are affected that the old capture may lack them by chance.`,
      ),
    ],
  };
}

/**
 * Other messages change every format's size, and a schema or dictionary made from them, by chance.
 * A user's own codec is the same for both, so it is at fault if it grew well beyond what JSON did.
 */
function outgrownPlugins(cases: CaseChange[], limit: number): CaseChange[] {
  const ratioOf = (change?: CaseChange): number =>
    (change?.after.bytes?.mean ?? 1) / (change?.before.bytes?.mean ?? 1);
  const json = ratioOf(cases.find(({ after }) => after.format === BASELINE));
  // A compact format has fewer fixed bytes, so it moves further than JSON with the same values.
  const allowed = limit * Math.max(json, 1 / json) ** 2;
  return cases.filter(
    (change) => !isBuiltIn(change.after.format) && exceeds(ratioOf(change), allowed),
  );
}

/** Whether so few messages lose data, in no new field, that the old traffic could have had them too. */
function isLossByChance({ before, after }: CaseChange, bill: BillChange | undefined): boolean {
  const { messages, path = "" } = after.fidelity ?? {};
  if (!messages || after.status !== before.status) return false;
  const general = (path: string): string => path.replace(/\[\d+\]/g, "[]");
  const added = bill?.traffic?.kinds.flatMap(
    ({ growth }) => growth?.fields.filter(({ isNew }) => isNew) ?? [],
  );
  if (added?.some((field) => general(path).startsWith(general(field.path)))) return false;
  return (after.samples / (before.samples + after.samples)) ** messages > FALSE_ALARM_RATE;
}

/** The digest covers the schema as well, and kinds tell if that alone differs. */
function haveSameMessages({ before, after }: WorkloadPair): boolean {
  const sizesOf = ({ kinds }: WorkloadFacts) =>
    kinds?.map(({ messages, bytes, error }) => [messages, bytes, error]).join();
  return before.digest === after.digest || (!!before.kinds && sizesOf(before) === sizesOf(after));
}

interface Fault {
  id: string;
  format: string;
  /** What follows the id. */
  text: string;
}

/** One sentence for a fault that several formats share. */
function once([first, ...rest]: Fault[]): string[] {
  if (!first) return [];
  const others = [...new Set(rest.map(({ format }) => format))].filter(
    (one) => one !== first.format,
  );
  return [
    first.id + first.text + (others.length > 0 ? ` So too for ${fewOf(others, "format")}.` : ""),
  ];
}

function sizeFaults({ after: { id, format }, sizes }: CaseChange, limit: number): Fault[] {
  return sizes
    .filter(({ before, after }) => exceeds(after / before, limit))
    .map(({ measure, before, after }) => ({
      id,
      format,
      text: `: ${measure} grew from ${formatSize(before)} to ${formatSize(after)} (${formatChange(after / before)}).`,
    }));
}

/** Of status and fidelity. */
function faultsOf({ before, after }: CaseChange): Fault[] {
  const { id, format, status, reason, fidelity } = after;
  if (status !== before.status && (before.status === "ok" || status === "failed")) {
    const state = status === "failed" ? "now fails" : "is now unsupported";
    return [{ id, format, text: ` ${state}${reason ? `: ${reason}` : "."}` }];
  }
  const was = before.fidelity?.level;
  if (!was || !fidelity || FIDELITY_ORDER.indexOf(fidelity.level) <= FIDELITY_ORDER.indexOf(was)) {
    return [];
  }
  const place = fidelity.path ? ` at ${fidelity.path}` : "";
  return [{ id, format, text: ` was ${was}, and is now ${fidelity.level}${place}.` }];
}
