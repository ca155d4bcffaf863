import { migrateResult } from "../result/migrate.ts";
import type { Result } from "../result/result.ts";
import { billOf, bytesPerSecond } from "./pricing.ts";
import { verdictsOf } from "./verdict.ts";

/** What a workload costs as it is deployed. A figure that needs a rate or a scale may be absent. */
export interface TodaysBill {
  workload: string;
  format: string;
  /** What one client receives. */
  messagesPerSecond?: number;
  /** Egress with every network header, per message that a client receives. */
  networkBytes?: number;
  bytesPerClientSecond?: number;
  /** In dollars: the whole bill, and its egress. */
  monthlyCost?: number;
  egressCost?: number;
  /** Whether the bytes were counted on a socket, and not worked out from the payloads. */
  observed: boolean;
}

export function todaysBills(result: Result): TodaysBill[] {
  return verdictsOf(migrateResult(result)).flatMap(([{ group, costs }]) => {
    if (!costs) return [];
    const { pricing, today } = costs;
    const { clientRate, scale } = pricing;
    const bill = scale ? billOf(pricing, today, scale) : undefined;
    return {
      workload: group.workload,
      format: today.measured.format,
      messagesPerSecond: clientRate,
      networkBytes: today.networkBytes,
      bytesPerClientSecond: clientRate && bytesPerSecond(pricing, today, clientRate),
      monthlyCost: bill?.total,
      egressCost: bill?.dollars.egress,
      observed:
        Boolean(group.facts?.timeline?.observed) &&
        today.measured.format === group.facts?.capturedFormat,
    };
  });
}
