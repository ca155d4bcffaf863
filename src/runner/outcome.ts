import type { Case, WorkloadFacts } from "../result/result.ts";
import type { Job, Turn } from "../worker/protocol.ts";
import type { Survey } from "../worker/survey.ts";
import type { CaseError, Study, Trial } from "./plan.ts";
import type { Ending, Run } from "./schedule.ts";

/** All that one workload adds to a result. */
export interface StudyOutcome {
  study: Study;
  facts: WorkloadFacts;
  cases: Case[];
  warnings: string[];
  surveys: Map<Trial, Survey>;
  raw: Record<string, RawCase>;
}

/** For each phase, the messages in each slice; and for each run, what each slice took. */
interface RawCase {
  messages: Record<string, number[]>;
  runs: (Ending & { elapsedNs: Record<string, number[]> })[];
}

export function rawOf(timetable: readonly Turn[], runs: readonly Run[]): RawCase {
  const byPhase = <T>(groups: Partial<Record<string, T[]>>, figure: (item: T) => number) =>
    Object.fromEntries(
      Object.entries(groups).map(([phase, items = []]) => [phase, items.map(figure)]),
    );
  return {
    messages: byPhase(
      Object.groupBy(timetable, ({ phase }) => phase),
      ({ count }) => count,
    ),
    runs: runs.map(({ slices, ...ending }) => ({
      ...ending,
      elapsedNs: byPhase(slices, ({ elapsedNs }) => Math.round(elapsedNs)),
    })),
  };
}

export function jobOf({ study, format }: Trial, inputPath: string, batch: number): Job {
  return { inputPath, format: format.spec, scenario: study.scenario, batch };
}

export function caseOf(trial: Trial, facts: Partial<Case>, error?: CaseError): Case {
  const { id, study, format, runtime, client } = trial;
  return {
    id,
    workload: study.workload.name,
    format: format.name,
    scenario: study.scenario,
    client,
    runtime: runtime.label,
    traits: format.traits,
    status: error?.status ?? "ok",
    reason: error?.message,
    samples: study.workload.samples.length,
    ...facts,
  };
}

export function workloadFacts({ workload }: Study, digest: string): WorkloadFacts {
  const { name, schemaSource, samples, capture } = workload;
  return {
    name,
    source: capture ? "file" : "built-in",
    schemaSource,
    digest,
    samples: samples.length,
    holdout: capture?.holdout,
    messagesPerSecond: capture?.messagesPerSecond,
  };
}
