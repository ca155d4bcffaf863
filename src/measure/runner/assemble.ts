import { basename, isAbsolute } from "node:path";
import { breakDown } from "../../capture/breakdown/index.ts";
import { kindFactsOf } from "../../capture/kind-facts.ts";
import { fileOptions } from "../../capture/options.ts";
import { describeEnvironment } from "../../result/environment.ts";
import { withFinalRanks } from "../../result/ranks.ts";
import { type Case, FORMAT_VERSION, type Result, type WorkloadFacts } from "../../result/result.ts";
import { findStack } from "../../stacks/index.ts";
import { flagName } from "../../support/options.ts";
import { VERSION } from "../../support/package.ts";
import type { CaseError, CasePlan, WorkloadPlan } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";

/** All that one workload adds to a result. */
export interface WorkloadOutcome {
  plan: WorkloadPlan;
  /** The cases that were run. */
  plans?: CasePlan[];
  facts: WorkloadFacts;
  cases: Case[];
  warnings: string[];
  nativeAddons: Record<string, boolean>;
  raw?: Result["raw"];
}

export function serverOf({ server, library }: CasePlan): Case["server"] {
  return server.timesItself ? { name: server.name, library } : undefined;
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
    server: serverOf(plan),
    stack: plan.stack,
    traits: format.traits,
    status: error?.status ?? "ok",
    reason: error?.message,
    samples: workload.samples.length,
    ...facts,
  };
}

export function workloadFacts(
  { workload, sharedFeed }: WorkloadPlan,
  digest: string,
  settings: Settings,
): WorkloadFacts {
  const { name, schema, schemaSource, samples, capture } = workload;
  const frames = capture?.timeline.frames.filter(({ direction }) => direction === "receive") ?? [];
  // An opening comes once in a session, so it is little of the bill.
  const steady = frames.filter((frame) => !frame.opening && frame.samples.length > 0);
  const received = (steady.length > 0 ? steady : frames).flatMap((frame) =>
    frame.samples.map((index) => samples[index]),
  );
  return {
    name,
    source: capture ? "file" : "built-in",
    schemaSource,
    digest,
    samples: samples.length,
    holdout: capture?.holdout,
    messagesPerSecond: capture?.messagesPerSecond,
    capturedFormat: capture?.capturedFormat,
    traffic: capture?.traffic,
    kinds: kindFactsOf(workload, settings.private),
    sharedFeed: sharedFeed || undefined,
    skippedShare: capture?.skippedShare,
    inputArguments: capture && inputArguments(capture.file, settings),
    ...(received.length > 0 && breakDown(schema, received)),
  };
}

/** The values of `--kind` come from the messages, and an absolute path can name its owner. */
function inputArguments(file: string, settings: Settings): string[] {
  const shown = (path: string): string => (isAbsolute(path) ? basename(path) : path);
  const flags = Object.keys(fileOptions).flatMap((name) => {
    const values = name === "kind" ? [] : [settings[name as keyof Settings] ?? []].flat();
    return values.flatMap((value) => {
      if (typeof value === "string") return [flagName(name), shown(value)];
      return value ? [flagName(name)] : [];
    });
  });
  return [shown(file), ...flags];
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
  const servers = outcomes.flatMap(({ plans = [] }) => (url ? [] : plans.map((one) => one.server)));
  const environment = describeEnvironment(packages);
  for (const { label, version } of runtimes) environment.runtimes[label] = version;
  for (const { name, version, external } of servers) {
    environment.runtimes[name] = version;
    for (const { library, version } of external?.description.libraries ?? []) {
      if (version) environment.libraries[`${library} on ${name}`] = version;
    }
  }
  const advised = { name: settings.serverName ?? "", stack: settings.advisedStack };
  const own = [advised, ...settings.servers].flatMap(({ name, stack }) =>
    name && stack && !findStack(name) ? [[name, stack]] : [],
  );
  for (const { nativeAddons } of outcomes) Object.assign(environment.nativeAddons, nativeAddons);
  return {
    formatVersion: FORMAT_VERSION,
    wirebench: VERSION,
    startedAt: new Date().toISOString(),
    seed,
    options: {
      command,
      batch,
      ...(isRun && { runs, window, rate, url: url && new URL(url).origin }),
      deployment: { server: settings.serverName },
    },
    environment,
    stacks: own.length > 0 ? Object.fromEntries(own) : undefined,
    workloads: outcomes.map(({ facts }) => facts),
    cases: withFinalRanks(outcomes.flatMap(({ cases }) => cases)),
    warnings: outcomes
      .flatMap((one) => [...(one.plan.workload.capture?.warnings ?? []), ...one.warnings])
      .concat(warnings),
    raw: isRun ? Object.assign({}, ...outcomes.map(({ raw }) => raw)) : undefined,
  };
}
