import { availableParallelism } from "node:os";
import { type Random, shuffled } from "../../support/random.ts";
import { CaseError } from "../plan/plan.ts";
import type { Phase, Slice } from "../protocol/case.ts";
import type { LatencyLogs } from "../protocol/client.ts";

export interface AtEachEnd {
  client?: number;
  server?: number;
}

export interface Timing {
  elapsedNs: number;
  cpuNs?: AtEachEnd;
  received?: number;
}

export interface RunTotals {
  peakRssBytes: AtEachEnd;
  logs: LatencyLogs;
  /** Whether every phase had reached a steady speed before it was timed. */
  steady: boolean;
}

export interface Run extends RunTotals {
  timings: Partial<Record<Phase, Timing[]>>;
}

/** One case's processes for one run, warm and waiting for their turn. */
export interface RunningCase {
  time(slice: Slice): Promise<Timing>;
  finish(): Promise<RunTotals>;
  stop(): Promise<void>;
}

export interface Schedule<T> {
  cases: readonly T[];
  runs: number;
  slices: readonly Slice[];
  random: Random;
  start(one: T): Promise<RunningCase>;
  /** `run` counts from 0, and `share` is how much of it is done. */
  onProgress(run: number, share: number): void;
}

/**
 * In each run every case gets fresh processes, and they take turns on each slice, one at a time
 * and in shuffled order. A case that throws a CaseError drops out; the others go on.
 */
export async function measure<T>(schedule: Schedule<T>): Promise<Map<T, Run[] | CaseError>> {
  const outcomes = new Map<T, Run[] | CaseError>(schedule.cases.map((one) => [one, []]));
  for (let run = 0; run < schedule.runs; run++) {
    const remaining = schedule.cases.filter((one) => Array.isArray(outcomes.get(one)));
    for (const [one, outcome] of await measureRun(schedule, remaining, run)) {
      if (outcome instanceof CaseError) outcomes.set(one, outcome);
      else (outcomes.get(one) as Run[]).push(outcome);
    }
  }
  return outcomes;
}

async function measureRun<T>(
  { slices, random, start, onProgress }: Schedule<T>,
  cases: readonly T[],
  run: number,
): Promise<Map<T, Run | CaseError>> {
  const outcomes = new Map<T, Run | CaseError>();
  const live = new Map<T, { processes: RunningCase; timings: Run["timings"] }>();
  const attempt = async (one: T, step: () => Promise<unknown>): Promise<void> => {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof CaseError)) throw error;
      outcomes.set(one, error);
      await live.get(one)?.processes.stop();
      live.delete(one);
    }
  };

  try {
    onProgress(run, 0);
    await onEveryCore(shuffled(cases, random), (one) =>
      attempt(one, async () => live.set(one, { processes: await start(one), timings: {} })),
    );
    for (const [done, slice] of slices.entries()) {
      for (const [one, { processes, timings }] of shuffled([...live], random)) {
        await attempt(one, async () => {
          const timing = await processes.time(slice);
          timings[slice.phase] = [...(timings[slice.phase] ?? []), timing];
        });
      }
      onProgress(run, (done + 1) / slices.length);
    }
    for (const [one, { processes, timings }] of live) {
      await attempt(one, async () => outcomes.set(one, { timings, ...(await processes.finish()) }));
    }
    return outcomes;
  } finally {
    await Promise.all([...live.values()].map(({ processes }) => processes.stop()));
  }
}

/** For untimed work only. Every task has ended by the time that this does, also after a throw. */
export async function onEveryCore<T>(
  items: readonly T[],
  task: (item: T) => Promise<void>,
): Promise<void> {
  const waiting = [...items];
  const lane = async (): Promise<void> => {
    while (waiting.length > 0) await task(waiting.shift() as T);
  };
  const lanes = await Promise.allSettled(Array.from({ length: availableParallelism() }, lane));
  for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
}
