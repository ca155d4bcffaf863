import { chooseCounts } from "../plan/budget.ts";
import { timedSubset } from "../plan/mix.ts";
import { CaseError, type CasePlan, specOf, type WorkloadPlan } from "../plan/plan.ts";
import { obstacleTo } from "../plan/refusals.ts";
import { type Load, phasesOf, planSlices } from "../plan/slices.ts";
import type { CaseSpec } from "../protocol/case.ts";
import { seededRandom } from "../random.ts";
import { caseOf, type WorkloadOutcome } from "./assemble.ts";
import { CaseProcesses } from "./case-processes.ts";
import { type Check, check } from "./check.ts";
import { serverBytesPerConnection } from "./connection-memory.ts";
import { figuresOf, rawOf } from "./figures.ts";
import { measure, onEveryCore, type Run, type RunningCase } from "./schedule.ts";
import type { Session } from "./session.ts";
import { type SizedWorkload, sizeWorkloads } from "./sizes.ts";
import { warmUp } from "./warm-up.ts";
import { caseWarnings, type TimedMix, workloadWarnings } from "./warnings.ts";

/** `share` is how much of this workload is done. */
type OnStep = (step: string, share: number) => void;

/** Checks every case of one workload, times those that pass, and works out their figures. */
export async function runWorkload(
  session: Session,
  plan: WorkloadPlan,
  onStep: OnStep,
): Promise<WorkloadOutcome> {
  const { settings } = session;
  onStep("checking", 0);
  const [sized] = (await sizeWorkloads(session, [plan])) as [SizedWorkload];
  const { checks, errors } = await checkAll(session, sized);
  if (checks.size === 0) {
    return {
      ...sized,
      cases: [...sized.sizes.keys()].map((one) => caseOf(one, {}, errors.get(one))),
    };
  }

  const { outcomes, mix } = await timeAll(session, sized, checks, onStep);
  const runsByCase = new Map<CasePlan, Run[]>();
  for (const [one, runs] of outcomes) {
    if (runs instanceof CaseError) errors.set(one, runs);
    else runsByCase.set(one, runs);
  }

  const facts = {
    ...sized.facts,
    timedSamples: mix.timedSizes.length,
    messages: mix.messages,
    connections: plan.connections,
  };
  const outcome = { ...sized, facts, cases: [], raw: {} } as Required<WorkloadOutcome>;
  for (const one of sized.sizes.keys()) {
    const [checked, runs] = [checks.get(one), runsByCase.get(one)];
    if (!checked || !runs) {
      outcome.cases.push(caseOf(one, checked?.facts ?? {}, errors.get(one)));
      continue;
    }
    const figures = figuresOf(one, runsByCase, mix.slices, checked.redisBytes, settings.batch);
    const measured = caseOf(one, {
      ...checked.facts,
      ...figures.values,
      serverBytesPerConnection: await serverBytesPerConnection(session, one),
    });
    outcome.cases.push(measured);
    outcome.warnings.push(...caseWarnings(one, measured, checked, mix, figures, settings));
    outcome.raw[one.id] = rawOf(mix.slices, runs);
  }
  settings.signal?.throwIfAborted();
  outcome.warnings.push(...workloadWarnings(outcome, mix, [...checks.values()], settings));
  return outcome;
}

async function checkAll(
  session: Session,
  { sizes, samplesPath }: SizedWorkload,
): Promise<{ checks: Map<CasePlan, Check>; errors: Map<CasePlan, CaseError> }> {
  const found = new Map<CasePlan, Check>();
  const errors = new Map<CasePlan, CaseError>();
  await onEveryCore([...sizes], async ([one, size]) => {
    try {
      const obstacle = obstacleTo(one, session.settings);
      if (obstacle) throw new CaseError("unsupported", obstacle);
      if (size instanceof CaseError) throw size;
      found.set(one, await check(session, one, samplesPath, size));
    } catch (error) {
      if (!(error instanceof CaseError)) throw error;
      errors.set(one, error);
    }
  });
  const passed = [...sizes.keys()].filter((one) => found.has(one));
  return { checks: new Map(passed.map((one) => [one, found.get(one) as Check])), errors };
}

async function timeAll(
  session: Session,
  sized: SizedWorkload,
  checks: ReadonlyMap<CasePlan, Check>,
  onStep: OnStep,
): Promise<{ outcomes: Map<CasePlan, Run[] | CaseError>; mix: TimedMix }> {
  const { settings } = session;
  const { plan, samplesPath } = sized;
  const { window, batch, runs, codecOnly } = settings;
  const checked = [...checks.values()];
  const meanBytes = Math.max(1, ...checked.map(({ facts }) => facts.bytes?.mean ?? 0));
  const load: Load = {
    ...plan,
    phases: phasesOf(plan.scenario, settings),
    window,
    batch,
    meanBytes,
  };
  const pilots = checked.map(({ pilot }) => pilot);
  const counts = chooseCounts(plan.messages, pilots, load, settings);

  const { frameSizes } = (checked[0] as Check).sizes;
  const sizes = plan.workload.samples.map(
    (_, at) => (frameSizes[Math.floor(at / batch)] as number) / batch,
  );
  const subset = timedSubset(sizes, counts.messages);
  const timedSizes = subset?.map((at) => sizes[at] as number) ?? sizes;
  const slices = planSlices(counts, load, timedSizes);
  const timedFile = await timedSamples(session, sized, subset);

  const start = (one: CasePlan): Promise<RunningCase> => {
    const spec = { ...specOf(one, samplesPath, batch), ...timedFile };
    const processes = new CaseProcesses(session, one, spec, true);
    return processes.guard(async () => {
      await processes.start();
      if (!codecOnly) await processes.connect();
      await warmUp(processes, phasesOf(plan.scenario, { codecOnly }), batch);
      return processes;
    });
  };
  const outcomes = await measure({
    cases: [...checks.keys()],
    runs,
    slices,
    random: seededRandom(settings.seed),
    start,
    onProgress: (run, share) => onStep(`run ${run + 1} of ${runs}`, (run + 1 + share) / (runs + 1)),
  });
  const counted = slices.filter((slice) => !slice.warmUp);
  return { outcomes, mix: { messages: counts.messages, sizes, timedSizes, slices: counted } };
}

async function timedSamples(
  { launcher, settings }: Session,
  { plan: { workload, scenario } }: SizedWorkload,
  subset: number[] | undefined,
): Promise<Partial<CaseSpec>> {
  // A server elsewhere builds its codec from every sample, and knows each by its place among them.
  if (!subset || (settings.url && scenario.route)) return { replayed: subset };
  const samples = subset.map((index) => workload.samples[index]);
  return { samplesPath: (await launcher.writeSamples({ ...workload, samples })).path };
}
