import { type TodaysBill, todaysBills } from "../../advice/today.ts";
import type { Result, WorkloadFacts } from "../../result/result.ts";
import type { Bill } from "./changes.ts";
import { asIfSent, isEditedCopy } from "./edited-copy.ts";
import { type Traffic, trafficOf } from "./traffic.ts";
import { areOneFileEach, type WorkloadPair } from "./workloads.ts";

/** One workload's today in each result. */
export interface BillChange {
  workload: string;
  before: TodaysBill;
  after: TodaysBill;
  /** Absent for a socket that only one of the captures has. */
  facts?: WorkloadPair;
  /** The new capture is a copy of the old with other payloads. */
  isEdit?: boolean;
  traffic?: Traffic;
}

export function publicBill({ format, bytesPerClientSecond, monthlyCost }: TodaysBill): Bill {
  return {
    format,
    ...(bytesPerClientSecond !== undefined && { bytesPerClientSecond }),
    ...(monthlyCost !== undefined && { monthlyCost }),
  };
}

/** Dollars compare only at one scale and price, so what one side was saved with holds for both. */
export function withOneScale(old: Result, next: Result): [Result, Result] {
  const given = ({ options }: Result) =>
    Object.entries(options.deployment ?? {}).filter(([, value]) => value !== undefined);
  const shared = Object.fromEntries([...given(old), ...given(next)]);
  return [old, next].map((result) => {
    const { today, server, clientRate = shared.clientRate } = result.options.deployment ?? {};
    const deployment = { ...shared, today, server, clientRate };
    return { ...result, options: { ...result.options, deployment } };
  }) as [Result, Result];
}

export function billChanges(old: Result, next: Result, pairs: WorkloadPair[]): BillChange[] {
  const [was, is] = [todaysBills(old), todaysBills(next)];
  const billOf = (bills: TodaysBill[], { name }: WorkloadFacts) =>
    bills.find(({ workload }) => workload === name);
  const paired = pairs.flatMap((facts): BillChange[] => {
    const isEdit = isEditedCopy(facts);
    const edited = isEdit ? asIfSent(old, next, facts) : next;
    const before = billOf(was, facts.before);
    const after = billOf(isEdit ? todaysBills(edited) : is, facts.after);
    if (!before || !after) return [];
    const traffic = trafficOf(
      { result: old, facts: facts.before, bill: before },
      { result: next, facts: facts.after, bill: after },
    );
    return [{ workload: facts.after.name, before, after, facts, isEdit, traffic }];
  });
  if (!areOneFileEach(old, next)) return paired;

  const alone = (bills: TodaysBill[], side: keyof WorkloadPair) =>
    bills.filter(({ workload }) => !pairs.some((pair) => pair[side].name === workload));
  return [
    ...paired,
    ...alone(is, "after").map((after) => ({
      workload: after.workload,
      before: idle(after),
      after,
    })),
    ...alone(was, "before").map((before) => ({
      workload: before.workload,
      before,
      after: idle(before),
    })),
  ];
}

/** The bill of a socket that is not opened. */
function idle(bill: TodaysBill): TodaysBill {
  const { messagesPerSecond, bytesPerClientSecond, monthlyCost, egressCost } = bill;
  return {
    ...bill,
    networkBytes: undefined,
    messagesPerSecond: messagesPerSecond && 0,
    bytesPerClientSecond: bytesPerClientSecond && 0,
    monthlyCost: monthlyCost && 0,
    egressCost: egressCost && 0,
  };
}

/** Of one figure over several bills. It is absent if none has it. */
export function totalOf(
  bills: BillChange[],
  figure: "bytesPerClientSecond" | "monthlyCost" | "egressCost",
): { before: number; after: number } | undefined {
  const totals = bills.flatMap(({ before: { [figure]: before }, after: { [figure]: after } }) =>
    before === undefined || after === undefined ? [] : { before, after },
  );
  if (totals.length === 0) return undefined;
  return totals.reduce((a, b) => ({ before: a.before + b.before, after: a.after + b.after }));
}
