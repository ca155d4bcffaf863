import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { type Random, shuffled } from "../../support/random.ts";
import { CaseError } from "../plan/plan.ts";
import { currentCore } from "../process/cores.ts";
import type { Phase, Slice } from "../protocol/case.ts";
import type { LogName } from "../protocol/client.ts";

const MAX_WARM_UP_ROUNDS = 3;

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
  /** Saved histograms. */
  logs: Partial<Record<LogName, string>>;
}

export interface Run extends RunTotals {
  /** Whether every phase had reached a steady speed before it was timed. */
  steady: boolean;
  timings: Partial<Record<Phase, Timing[]>>;
}

export interface Timer {
  time(slice: Slice, core?: number): Promise<Timing>;
  /** Waits for the client's compiler, and tells how many milliseconds it was busy. */
  settle(): Promise<number>;
}

export interface Readiness {
  /** Its speed had stopped changing. */
  steady: boolean;
  /** The code that a long compile gives has not run yet, and may be thrown away again. */
  compiledLong?: boolean;
}

/** One case's processes for one run. */
export interface RunningCase extends Timer {
  finish(): Promise<RunTotals>;
  stop(): Promise<void>;
}

export interface Schedule<T> {
  cases: readonly T[];
  runs: number;
  slices: readonly Slice[];
  random: Random;
  start(one: T): Promise<RunningCase>;
  warmUp(one: T, timer: Timer, phase: Phase): Promise<Readiness>;
  /** `run` counts from 0, and `share` is how much of it is done. */
  onProgress(run: number, share: number): void;
}

/**
 * In each run every case gets fresh processes, and they take turns on each slice, one at a time,
 * on one core and in shuffled order. A case that throws a CaseError drops out; the others go on.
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
  { slices, random, start, warmUp, onProgress }: Schedule<T>,
  cases: readonly T[],
  run: number,
): Promise<Map<T, Run | CaseError>> {
  const outcomes = new Map<T, Run | CaseError>();
  const live = new Map<T, { processes: RunningCase } & Pick<Run, "timings" | "steady">>();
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

  // A phase is warmed just before it is timed, since an engine discards code that lies unused.
  // Cases take turns step by step, so each one's compiler works while another has the core.
  const turn = pLimit(availableParallelism());
  const warmAll = async (phase: Phase, round = 1): Promise<void> => {
    const ready = new Map<T, Readiness>();
    await allEnded(
      [...live].map(([one, { processes }]) =>
        attempt(one, async () => {
          const timer: Timer = {
            time: (step) => turn(() => processes.time(step)),
            settle: () => turn(() => processes.settle()),
          };
          ready.set(one, await warmUp(one, timer, phase));
        }),
      ),
    );
    // If one case needs another round, all get it. One that sat it out would start up to 20% slower.
    const needsMore = [...ready.values()].some(({ compiledLong }) => compiledLong);
    if (needsMore && round < MAX_WARM_UP_ROUNDS) return warmAll(phase, round + 1);
    for (const [one, state] of live) state.steady &&= ready.get(one)?.steady === true;
  };

  try {
    onProgress(run, 0);
    await onEveryCore(shuffled(cases, random), (one) =>
      attempt(one, async () =>
        live.set(one, { processes: await start(one), timings: {}, steady: true }),
      ),
    );
    for (const [done, slice] of slices.entries()) {
      if (slice === slices.find(({ phase }) => phase === slice.phase)) await warmAll(slice.phase);
      const core = currentCore();
      for (const [one, { processes, timings }] of shuffled([...live], random)) {
        await attempt(one, async () => {
          const timing = await processes.time(slice, core);
          if (!slice.warmUp) timings[slice.phase] = [...(timings[slice.phase] ?? []), timing];
        });
      }
      onProgress(run, (done + 1) / slices.length);
    }
    await onEveryCore([...live], ([one, { processes, ...timed }]) =>
      attempt(one, async () => outcomes.set(one, { ...timed, ...(await processes.finish()) })),
    );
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
  const turn = pLimit(availableParallelism());
  await allEnded(items.map((item) => turn(task, item)));
}

async function allEnded(tasks: Promise<void>[]): Promise<void> {
  for (const ended of await Promise.allSettled(tasks)) {
    if (ended.status === "rejected") throw ended.reason;
  }
}
