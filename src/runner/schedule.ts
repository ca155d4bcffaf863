import { availableParallelism } from "node:os";
import { type Random, shuffled } from "../random.ts";
import type { LogName } from "../worker/driver.ts";
import type { Phase, Turn } from "../worker/protocol.ts";
import { CaseError } from "./plan.ts";

export interface AtEachEnd {
  client?: number;
  server?: number;
}

export interface Slice {
  elapsedNs: number;
  cpuNs?: AtEachEnd;
  received?: number;
}

export interface Ending {
  peakRssBytes: AtEachEnd;
  logs: Partial<Record<LogName, string>>;
}

export interface Run extends Ending {
  slices: Partial<Record<Phase, Slice[]>>;
}

/** One case's processes for one run, warm and waiting for their turn. */
export interface LiveCase {
  time(turn: Turn): Promise<Slice>;
  finish(): Promise<Ending>;
  stop(): Promise<void>;
}

export interface Schedule<T> {
  cases: readonly T[];
  runs: number;
  timetable: readonly Turn[];
  random: Random;
  start(one: T): Promise<LiveCase>;
  /** `run` counts from 0, and `share` is how much of it is done. */
  onProgress(run: number, share: number): void;
}

/**
 * In each run every case gets fresh processes, and they take turns on each slice, one at a time
 * and in shuffled order. A case that throws a CaseError is out for good; the others go on.
 */
export async function measure<T>(schedule: Schedule<T>): Promise<Map<T, Run[] | CaseError>> {
  const outcomes = new Map<T, Run[] | CaseError>(schedule.cases.map((one) => [one, []]));
  for (let run = 0; run < schedule.runs; run++) {
    const standing = schedule.cases.filter((one) => Array.isArray(outcomes.get(one)));
    for (const [one, outcome] of await measureRun(schedule, standing, run)) {
      if (outcome instanceof CaseError) outcomes.set(one, outcome);
      else (outcomes.get(one) as Run[]).push(outcome);
    }
  }
  return outcomes;
}

async function measureRun<T>(
  { timetable, random, start, onProgress }: Schedule<T>,
  cases: readonly T[],
  run: number,
): Promise<Map<T, Run | CaseError>> {
  const outcomes = new Map<T, Run | CaseError>();
  const live = new Map<T, { processes: LiveCase; slices: Run["slices"] }>();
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
      attempt(one, async () => live.set(one, { processes: await start(one), slices: {} })),
    );
    for (const [done, turn] of timetable.entries()) {
      for (const [one, { processes, slices }] of shuffled([...live], random)) {
        await attempt(one, async () => {
          const slice = await processes.time(turn);
          if (!turn.settling) slices[turn.phase] = [...(slices[turn.phase] ?? []), slice];
        });
      }
      onProgress(run, (done + 1) / timetable.length);
    }
    for (const [one, { processes, slices }] of live) {
      await attempt(one, async () => outcomes.set(one, { slices, ...(await processes.finish()) }));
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
