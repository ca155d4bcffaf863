import { deploymentOf } from "../advice/options.ts";
import { VERSION } from "../package.ts";
import type { CaseError, CasePlan, WorkloadPlan } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import { describeEnvironment } from "../result/environment.ts";
import { type Case, FORMAT_VERSION, type Result, type WorkloadFacts } from "../result/result.ts";

/** All that one workload adds to a result. */
export interface WorkloadOutcome {
  plan: WorkloadPlan;
  facts: WorkloadFacts;
  cases: Case[];
  warnings: string[];
  nativeAddons: Record<string, boolean>;
  raw?: Result["raw"];
}

export function caseOf(plan: CasePlan, facts: Partial<Case>, error?: CaseError): Case {
  const { id, workload, scenario, format, runtime, client } = plan;
  return {
    id,
    workload: workload.name,
    format: format.name,
    scenario: scenario.name,
    client,
    runtime: runtime.label,
    traits: format.traits,
    status: error?.status ?? "ok",
    reason: error?.message,
    samples: workload.samples.length,
    ...facts,
  };
}

export function workloadFacts({ workload }: WorkloadPlan, digest: string): WorkloadFacts {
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

export function assembleResult(
  command: Result["options"]["command"],
  settings: Settings,
  outcomes: readonly WorkloadOutcome[],
  warnings: readonly string[] = [],
): Result {
  const { batch, runs, window, rate, url, seed, runtimes } = settings;
  const isRun = command === "run";
  const packages = outcomes.flatMap(({ plan }) => [
    ...plan.formats.flatMap(({ libraries }) => libraries),
    ...(isRun ? [plan.scenario.transport === "http" ? "ioredis" : "ws-package"] : []),
  ]);
  return {
    formatVersion: FORMAT_VERSION,
    wirebench: VERSION,
    startedAt: new Date().toISOString(),
    seed,
    options: {
      command,
      batch,
      ...(isRun && { runs, window, rate, url: url && new URL(url).origin }),
      deployment: deploymentOf(settings),
    },
    environment: {
      ...describeEnvironment(runtimes, packages),
      nativeAddons: Object.assign({}, ...outcomes.map(({ nativeAddons }) => nativeAddons)),
    },
    workloads: outcomes.map(({ facts }) => facts),
    cases: outcomes.flatMap(({ cases }) => cases),
    warnings: outcomes
      .flatMap((one) => [...(one.plan.workload.capture?.warnings ?? []), ...one.warnings])
      .concat(warnings),
    raw: isRun ? Object.assign({}, ...outcomes.map(({ raw }) => raw)) : undefined,
  };
}
