import { DEFAULT_SESSION_MINUTES } from "../../advice/options.ts";
import type { TodaysBill } from "../../advice/today.ts";
import { type KindFacts, SLICES } from "../../result/kinds.ts";
import type { Result, WorkloadFacts } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import { FALSE_ALARM_RATE, type RateSample, rateMargin } from "./chance.ts";
import { type Growth, growthOf } from "./growth.ts";
import { type KindPair, kindPairs } from "./kinds.ts";

interface Side {
  result: Result;
  facts: WorkloadFacts;
  bill: TodaysBill;
}

export interface KindChange extends KindPair {
  growth?: Growth;
  /** What one client receives, where the captures' own times tell. */
  perSecond?: { before: number; after: number };
  /** What it adds by its rate, and by its size, as shares of the old egress. */
  byRate: number;
  bySize: number;
  /** Its rate changed by more than chance explains. */
  hasNewRate: boolean;
}

/** Why a workload's egress changed. Each ratio is new over old. */
export interface Traffic {
  kinds: KindChange[];
  /** Per client-second, or where the captures give no rate, for the same messages. */
  egress: number;
  /** The part of that which is due to how many messages of each kind there are. */
  mix: number;
  /** The rest: what the same messages now cost. */
  perMessage: number;
  /** The share of the old egress by which chance can move `mix`. */
  margin: number;
  hasRates: boolean;
}

const steadyOf = (kind?: KindFacts): number =>
  kind?.direction === "receive" ? sum(kind.slices ?? [kind.messages]) : 0;

/** One side's traffic. Without a rate, a second stands for one message. */
function clockOf({ result, facts, bill }: Side, hasRates: boolean) {
  const kinds = facts.kinds ?? [];
  const steady = sum(kinds.map(steadyOf));
  const perSecond = (hasRates && bill.messagesPerSecond) || 1;
  const seconds = steady / perSecond;
  const sessionSeconds =
    60 * (result.options.deployment?.sessionMinutes ?? DEFAULT_SESSION_MINUTES);
  const rateOf = (kind?: KindFacts): number =>
    steadyOf(kind) / seconds + (hasRates ? (kind?.perSession ?? 0) / sessionSeconds : 0);
  return { seconds, rateOf };
}

/** What a message of some size puts on the network: its bytes as compressed, and its headers. */
function costModel({ result, facts, bill }: Side, rateOf: (kind: KindFacts) => number) {
  const { egress } =
    result.cases.find((c) => c.workload === facts.name && c.format === bill.format) ?? {};
  const kinds = facts.kinds ?? [];
  const meanBytes = sum(kinds.map((one) => rateOf(one) * one.bytes)) / sum(kinds.map(rateOf));
  const networkBytes = bill.networkBytes ?? meanBytes;
  const shrinkage = Math.min(1, Math.min(egress?.wireBytes ?? meanBytes, networkBytes) / meanBytes);
  return (bytes: number): number => networkBytes + shrinkage * (bytes - meanBytes);
}

export function trafficOf(old: Side, next: Side): Traffic | undefined {
  const hasRates = [old, next].every(
    ({ result, bill }) => bill.bytesPerClientSecond && !result.options.deployment?.clientRate,
  );
  const figure = hasRates ? "bytesPerClientSecond" : "networkBytes";
  const seen = (next.bill[figure] ?? 0) / (old.bill[figure] ?? 0);
  const hasEgress = seen > 0 && Number.isFinite(seen);
  if (!old.facts.kinds || !next.facts.kinds) {
    return hasEgress ? withoutKinds(old, next, seen, hasRates) : undefined;
  }

  const pairs = kindPairs(old.facts.kinds, next.facts.kinds);
  const level = FALSE_ALARM_RATE / (pairs.length + 1);
  const sized = pairs.map((pair) => ({
    ...pair,
    growth: pair.before && pair.after && growthOf(pair.before, pair.after, level),
  }));
  const [was, is] = [clockOf(old, hasRates), clockOf(next, hasRates)];
  if (!hasEgress || !was.seconds || !is.seconds) {
    const kinds = sized.map((kind) => ({ ...kind, byRate: 0, bySize: 0, hasNewRate: false }));
    const egress = hasEgress ? seen : 1;
    return { kinds, egress, mix: 1, perMessage: egress, margin: 0, hasRates };
  }

  const cost = costModel(old, was.rateOf);
  const oldCostOf = ({ before, after }: KindPair): number => cost((before ?? after)?.bytes ?? 0);
  const total = sum(pairs.map((pair) => was.rateOf(pair.before) * oldCostOf(pair)));
  /** For some kinds together, as a share of the old egress. */
  const marginOf = (some: KindPair[]): number => {
    const sampleOf = (side: "before" | "after", seconds: number): RateSample => ({
      seconds,
      slices: Array.from({ length: SLICES }, (_, at) =>
        sum(some.map((pair) => (pair[side]?.slices?.[at] ?? 0) * oldCostOf(pair))),
      ),
    });
    const sides = [sampleOf("before", was.seconds), sampleOf("after", is.seconds)];
    const steady = some.filter(({ before, after }) => steadyOf(before) + steadyOf(after) > 0);
    return hasRates ? rateMargin(sides, Math.max(0, ...steady.map(oldCostOf)), level) / total : 0;
  };

  const kinds = sized.map((pair): KindChange => {
    const [before, after] = [was.rateOf(pair.before), is.rateOf(pair.after)];
    const byRate = ((after - before) * oldCostOf(pair)) / total;
    return {
      ...pair,
      perSecond: hasRates && before + after > 0 ? { before, after } : undefined,
      byRate,
      bySize: (after * (cost(pair.after?.bytes ?? 0) - oldCostOf(pair))) / total,
      hasNewRate: hasRates && Math.abs(byRate) > marginOf([pair]),
    };
  });
  const mix = 1 + sum(kinds.map(({ byRate }) => byRate));
  const perMessage = seen / mix;
  const egress = hasRates ? seen : perMessage;
  return { kinds, egress, mix, perMessage, margin: marginOf(pairs), hasRates };
}

/** Without kinds there is only a count of messages, which is taken to vary as random arrivals do. */
function withoutKinds(
  old: Side,
  next: Side,
  egress: number,
  hasRates: boolean,
): Traffic | undefined {
  const [before = 1, after = 1] = [old, next].map(({ bill }) => bill.messagesPerSecond);
  const mix = hasRates ? after / before : 1;
  const variance = sum([old, next].map(({ facts }) => 1 / (facts.traffic?.received.messages || 1)));
  const margin = hasRates ? 3 * Math.sqrt(variance) : 0;
  // Such a result counts no packets either, so against one that does, only a plain cause is judged.
  const hasCause = old.bill.format !== next.bill.format || Math.abs(mix - 1) > margin;
  const isOtherInput = old.facts.digest !== next.facts.digest;
  if ((old.facts.kinds || next.facts.kinds) && !(hasCause && isOtherInput)) return undefined;
  return { kinds: [], egress, mix, perMessage: egress / mix, margin, hasRates };
}
