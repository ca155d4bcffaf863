import type { Case, WorkloadFacts } from "../result/result.ts";
import type { Job, Turn } from "../worker/protocol.ts";
import type { Survey } from "../worker/survey.ts";
import type { CaseError, Study, Trial } from "./plan.ts";
import type { Run } from "./schedule.ts";

/** All that one workload adds to a result. */
export interface StudyOutcome {
  study: Study;
  facts: WorkloadFacts;
  cases: Case[];
  warnings: string[];
  surveys: Map<Trial, Survey>;
  raw: Record<string, RawCase>;
}

export interface RawCase {
  timetable: Turn[];
  runs: Run[];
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
