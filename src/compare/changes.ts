import { allMeasures, type Contest, contestsByWorkload, type Measure } from "../report/contest.ts";
import { BASELINE, type Case, type Result } from "../result/result.ts";
import { type Change, changeBetween } from "./welch.ts";

export interface TimeChange extends Change {
  measure: string;
}

export interface SizeChange {
  measure: string;
  before: number;
  after: number;
}

/** A case that both results have. */
export interface CaseChange {
  contest: Contest;
  before: Case;
  after: Case;
  /** For JSON, in its absolute times. For any other format, in its ratios to JSON. */
  times: TimeChange[];
  sizes: SizeChange[];
}

const SIZES: Record<string, (c: Case) => number | undefined> = {
  bytes: (c) => c.bytes?.mean,
  "Redis bytes": (c) => c.store?.redisBytes,
};

const WIRE_SIZES: typeof SIZES = {
  "wire bytes up": (c) => c.wireBytes?.sent || undefined,
  "wire bytes down": (c) => c.wireBytes?.received,
};

function sizeChanges(old: Case, next: Case): SizeChange[] {
  const changesIn = (sizes: typeof SIZES) =>
    Object.entries(sizes).flatMap(([measure, of]) => {
      const [before, after] = [of(old), of(next)];
      return before === undefined || after === undefined ? [] : { measure, before, after };
    });
  // Without socket compression, the wire is news only where it grew by more than the payload did.
  const payloadGrowth = old.bytes?.mean && next.bytes ? next.bytes.mean / old.bytes.mean : 1;
  const isNews = ({ before, after }: SizeChange) =>
    next.socketCompression || after > before * Math.max(1, payloadGrowth);
  return [...changesIn(SIZES), ...changesIn(WIRE_SIZES).filter(isNews)];
}

export function caseChanges(old: Result, next: Result): CaseChange[] {
  const oldCases = new Map(old.cases.map((c) => [c.id, c]));
  const sample = ({ options }: Result, measured: Case, { of }: Measure) => {
    const interval = measured.format === BASELINE ? of(measured) : of(measured)?.vsJson;
    return interval?.value ? { interval, runs: options.runs ?? 1 } : undefined;
  };
  const compare = (contest: Contest, before: Case, after: Case): CaseChange => {
    const times = allMeasures(contest).flatMap((measure) => {
      const [a, b] = [sample(old, before, measure), sample(next, after, measure)];
      return a && b ? { measure: measure.name, ...changeBetween(a, b) } : [];
    });
    return { contest, before, after, times, sizes: sizeChanges(before, after) };
  };
  return contestsByWorkload(next)
    .flat()
    .flatMap((contest) =>
      contest.cases.flatMap((after) => {
        const before = oldCases.get(after.id);
        return before ? compare(contest, before, after) : [];
      }),
    );
}
