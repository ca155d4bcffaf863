import { BUILT_IN_FORMATS } from "../../codec/formats/catalog.ts";
import { partsOf } from "../../codec/formats/format-name.ts";
import { BASELINE, type Case, type Estimate, type Result } from "../../result/result.ts";
import { scenarioFacts } from "../../result/scenarios.ts";
import { type Change, changeBetween } from "./welch.ts";
import type { WorkloadPair } from "./workloads.ts";

export interface Comparison {
  /** Whether there is no regression. Always true without `failAbove`. */
  passed: boolean;
  failAbove?: number;
  /** What fails the gate, a sentence each. */
  regressions: string[];
  /** What makes the comparison less sure, such as different machines. */
  warnings: string[];
  /** Each side's own today. A socket that one capture lacks costs nothing there. */
  bills: { workload: string; before: Bill; after: Bill }[];
  cases: CaseChange[];
  /** The ids of cases that only one side has. */
  onlyOld: string[];
  onlyNew: string[];
}

/** A workload as it is deployed. A figure that needs a rate or a scale may be absent. */
export interface Bill {
  format: string;
  /** Egress, with every network header. */
  bytesPerClientSecond?: number;
  /** In dollars. */
  monthlyCost?: number;
}

/** A case that both results have. */
export interface CaseChange {
  before: Case;
  after: Case;
  /** It is the JSON case that the others are measured against. */
  isBaseline: boolean;
  /** The baseline's change in absolute time. For any other case, that of its ratio to JSON. */
  times: (Change & { measure: string })[];
  /** In bytes per message. */
  sizes: { measure: string; before: number; after: number }[];
}

export const isBuiltIn = (format: string): boolean =>
  BUILT_IN_FORMATS.some(({ name }) => name === partsOf(format).base);

function timesOf(c: Case): Record<string, Estimate | undefined> {
  return {
    serialize: c.encodeNs,
    deserialize: c.decodeNs,
    "codec time": c.codecNs,
    [scenarioFacts(c.scenario).decidingMeasure]: c.roundTripNs ?? c.store?.post.requestNs,
    GET: c.store?.get.requestNs,
    "mean latency": c.paced?.meanLatencyNs,
    "CPU time": c.paced?.totalCpuNs,
    "server serialize": c.server?.encodeNs,
    "server deserialize": c.server?.decodeNs,
    "server codec time": c.server?.codecNs,
  };
}

const payloadSizesOf = (c: Case) => ({
  bytes: c.bytes?.mean,
  "server bytes": c.server?.bytes,
  "Redis bytes": c.store?.redisBytes,
});

export const EGRESS = "egress bytes";

const wireSizesOf = (c: Case) => ({
  "wire bytes up": c.wireBytes?.sent || undefined,
  "wire bytes down": c.wireBytes?.received,
  [EGRESS]: c.egress?.wireBytes,
});

/** The measures that both cases have. */
function shared<T>(old: Case, next: Case, read: (c: Case) => Record<string, T | undefined>) {
  return Object.entries(read(next)).flatMap(([measure, after]) => {
    const before = read(old)[measure];
    return before === undefined || after === undefined ? [] : [{ measure, before, after }];
  });
}

function sizeChanges(old: Case, next: Case): CaseChange["sizes"] {
  const payloadGrowth = old.bytes?.mean && next.bytes ? next.bytes.mean / old.bytes.mean : 1;
  // Without socket compression, wire bytes follow the payload; list them only if they outgrew it.
  const wire = shared(old, next, wireSizesOf).filter(
    ({ before, after }) => next.socketCompression || after > before * Math.max(1, payloadGrowth),
  );
  return [...shared(old, next, payloadSizesOf), ...wire];
}

/** Of a server's JSON cases, the first uses its language's standard library. */
function baselineOf({ workload, runtime, server }: Case, { cases }: Result): Case | undefined {
  return cases.find(
    (c) =>
      c.format === BASELINE &&
      c.workload === workload &&
      c.runtime === runtime &&
      c.server?.name === server?.name,
  );
}

export function caseChanges(old: Result, next: Result, pairs: WorkloadPair[]): CaseChange[] {
  const oldNames = new Map(pairs.map(({ before, after }) => [after.name, before.name]));
  return next.cases.flatMap((after) => {
    const oldName = oldNames.get(after.workload);
    // An id begins with its workload's name.
    const oldId = oldName && oldName + after.id.slice(after.workload.length);
    const before = old.cases.find(({ id }) => id === oldId);
    if (!before) return [];
    const isBaseline = after === baselineOf(after, next);
    const sample = (estimate: Estimate, { options }: Result) => {
      const interval = isBaseline ? estimate : estimate.vsJson;
      return interval?.value ? { interval, runs: options.runs ?? 1 } : undefined;
    };
    const times = shared(before, after, timesOf).flatMap((time) => {
      const [a, b] = [sample(time.before, old), sample(time.after, next)];
      return a && b ? { measure: time.measure, ...changeBetween(a, b) } : [];
    });
    return { before, after, isBaseline, times, sizes: sizeChanges(before, after) };
  });
}
