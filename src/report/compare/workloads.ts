import type { Result, WorkloadFacts } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import { likeness } from "./kinds.ts";

/** A HAR's workloads are named by its sockets, as in `feed.har#2`. */
const SOCKET = /#\d+$/;

export type WorkloadPair = Record<"before" | "after", WorkloadFacts>;

const fileOf = ({ name }: WorkloadFacts): string => name.replace(SOCKET, "");

/** Whether each result is of one capture, so that all of its sockets make up one bill. */
export function areOneFileEach(old: Result, next: Result): boolean {
  return [old, next].every(
    ({ workloads }) =>
      new Set(workloads.map(fileOf)).size === 1 && workloads.every(({ kinds }) => kinds),
  );
}

/** The share of a workload's messages that are of a kind that the other has too. */
function sharedMessages({ kinds = [], samples }: WorkloadFacts, other: WorkloadFacts): number {
  const shared = kinds.filter((kind) => other.kinds?.some((one) => likeness(kind, one) > 0));
  return sum(shared.map(({ messages }) => messages)) / samples;
}

/**
 * Files pair by name, except that one file always pairs with one file. Their sockets pair by what
 * they carry, since a page opens them in any order.
 */
export function workloadPairs(old: Result, next: Result): WorkloadPair[] {
  const areSingle = [old, next].every(({ workloads }) => new Set(workloads.map(fileOf)).size === 1);
  const candidates = next.workloads.flatMap((after) =>
    old.workloads
      .filter((before) => areSingle || fileOf(before) === fileOf(after))
      .map((before) => ({ before, after })),
  );
  const scoreOf = ({ before, after }: WorkloadPair): number => {
    const rivals = candidates.filter((pair) => pair.before === before || pair.after === after);
    if (rivals.length === 1) return 1;
    const hasSameNumber = SOCKET.exec(before.name)?.[0] === SOCKET.exec(after.name)?.[0];
    if (!before.kinds || !after.kinds) return Number(hasSameNumber);
    const shared = sharedMessages(before, after) + sharedMessages(after, before);
    // The number only breaks a tie.
    return shared * (hasSameNumber ? 1.01 : 1);
  };
  const ranked = candidates
    .map((pair) => ({ pair, score: scoreOf(pair) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const chosen: WorkloadPair[] = [];
  for (const { pair } of ranked) {
    const isTaken = chosen.some(
      ({ before, after }) => before === pair.before || after === pair.after,
    );
    if (!isTaken) chosen.push(pair);
  }
  return candidates.filter((pair) => chosen.includes(pair));
}
