import { contains } from "../../codec/schema/tree.ts";
import { seededRandom } from "../../support/random.ts";
import { chooseCounts } from "../plan/budget.ts";
import { planCases } from "../plan/cases.ts";
import { timedSubset } from "../plan/mix.ts";
import { CaseError, type CasePlan, specOf } from "../plan/plan.ts";
import { obstacleTo } from "../plan/refusals.ts";
import { type Load, phasesOf, planSlices } from "../plan/slices.ts";
import { isFullRun } from "../plan/suites.ts";
import { type CaseSpec, isCodecPhase } from "../protocol/case.ts";
import { caseOf, type WorkloadOutcome } from "./assemble.ts";
import { CaseProcesses } from "./case-processes.ts";
import { type Check, check } from "./check.ts";
import { figuresOf, rawOf } from "./figures.ts";
import { measure, onEveryCore, type Run, type RunningCase, type Schedule } from "./schedule.ts";
import type { Session } from "./session.ts";
import type { SizedWorkload } from "./sizes.ts";
import { warmUp, withLeadIns } from "./warm-up.ts";
import { findWarnings, type TimedCase, type TimedMix } from "./warnings.ts";

/** `share` is how much of this workload is done. */
export type OnStep = (step: string, share: number) => void;

/** Checks every case of one workload, times those that pass, and works out their figures. */
export async function runWorkload(
  session: Session,
  sized: SizedWorkload,
  onStep: OnStep,
): Promise<WorkloadOutcome> {
  const { settings } = session;
  onStep("checking", 0);
  const plans = planCases(sized.plan, settings);
  const { checks, errors } = await checkAll(session, sized, plans);
  if (checks.size === 0) {
    return { ...sized, plans, cases: plans.map((one) => caseOf(one, {}, errors.get(one))) };
  }

  const { outcomes, mix } = await timeAll(session, sized, checks, onStep);
  const runsByCase = new Map<CasePlan, Run[]>();
  for (const [one, runs] of outcomes) {
    if (runs instanceof CaseError) errors.set(one, runs);
    else runsByCase.set(one, runs);
  }

  const timed = new Map<CasePlan, TimedCase>();
  for (const [plan, runs] of runsByCase) {
    const checked = checks.get(plan) as Check;
    const figures = figuresOf(plan, runsByCase, mix.slices, checked.redisBytes, settings.batch);
    const measured = caseOf(plan, {
      ...checked.facts,
      ...figures.values,
      server: checked.facts.server && { ...checked.facts.server, ...figures.server },
    });
    timed.set(plan, { plan, runs, checked, figures, measured });
  }
  settings.signal?.throwIfAborted();

  const inOrder = plans.flatMap((one) => timed.get(one) ?? []);
  return {
    ...sized,
    plans,
    facts: {
      ...sized.facts,
      timedSamples: mix.timedSizes.length,
      messages: mix.messages,
      connections: sized.plan.connections,
    },
    cases: plans.map(
      (one) =>
        timed.get(one)?.measured ?? caseOf(one, checks.get(one)?.facts ?? {}, errors.get(one)),
    ),
    warnings: findWarnings(sized.plan, inOrder, mix, settings),
    raw: Object.fromEntries(inOrder.map(({ plan, runs }) => [plan.id, rawOf(mix.slices, runs)])),
  };
}

async function checkAll(
  session: Session,
  { sizedAs, samplesPath }: SizedWorkload,
  plans: readonly CasePlan[],
): Promise<{ checks: Map<CasePlan, Check>; errors: Map<CasePlan, CaseError> }> {
  const found = new Map<CasePlan, Check>();
  const errors = new Map<CasePlan, CaseError>();
  const checkOne = async (one: CasePlan): Promise<void> => {
    try {
      const obstacle = obstacleTo(one, session.settings);
      if (obstacle) throw new CaseError("unsupported", obstacle);
      const sized = sizedAs(one);
      if (sized instanceof CaseError) throw sized;
      found.set(one, await check(session, one, samplesPath, sized));
    } catch (error) {
      if (!(error instanceof CaseError)) throw error;
      errors.set(one, error);
    }
  };
  // The cases share the link to someone else's server, and each must find its speed alone.
  if (session.settings.url) for (const one of plans) await checkOne(one);
  else await onEveryCore(plans, checkOne);
  const passed = plans.filter((one) => found.has(one));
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
  const { batch, runs } = settings;
  const { schema } = plan.workload;
  const cases = [...checks.keys()];
  const checked = [...checks.values()];
  const load: Load = {
    ...plan,
    phases: phasesOf(
      plan.scenario,
      settings,
      cases.some(({ server }) => server.timesItself),
    ),
    window: Math.max(...checked.map(({ pipeline }) => pipeline?.window ?? settings.window)),
    batch,
    meanBytes: Math.max(1, ...checked.map(({ facts }) => facts.bytes?.mean ?? 0)),
  };
  const pilots = checked.map(({ pilot }) => pilot);
  const counts = chooseCounts(plan.messages, pilots, load, settings);

  const { sampleSizes: sizes } = checked[0] as Check;
  const subset = timedSubset(sizes, counts.messages);
  const timedSizes = subset?.map((at) => sizes[at] as number) ?? sizes;
  const slices = planSlices(counts, load, timedSizes);
  const timedFile = await timedSamples(session, sized, subset);

  const start = (one: CasePlan): Promise<RunningCase> => {
    const spec = { ...specOf(one, samplesPath, batch), ...timedFile };
    const processes = new CaseProcesses(session, one, spec);
    return processes.startChecked(checks.get(one)?.pipeline);
  };
  const isOneKind = !contains(schema, schema.root, ({ kind }) => kind === "union");
  const warm: Schedule<CasePlan>["warmUp"] = async (one, timer, phase) => {
    // The floor is warmed with the round trip, and a paced run sends nothing above its rate.
    if (phase === "floor" || phase === "paced" || settings.cold) return { steady: true };
    // A distant link takes far longer than the JavaScript around it.
    const isBrief = settings.url && !isCodecPhase(phase);
    const subject = {
      samples: timedSizes.length,
      batch,
      socketCompresses: one.format.spec.compression !== undefined,
      compilesSoon: isOneKind && isFullRun(counts.messages, settings.quick),
      brief: isBrief ? counts : undefined,
    };
    const hasFloor = phase === "roundTrip" && load.phases.includes("floor");
    if (hasFloor) await warmUp(timer, "floor", subject);
    return warmUp(timer, phase, subject);
  };
  const outcomes = await measure({
    cases,
    runs,
    slices: settings.cold || settings.url ? slices : withLeadIns(slices),
    random: seededRandom(settings.seed),
    start,
    warmUp: warm,
    onProgress: (run, share) => onStep(`run ${run + 1} of ${runs}`, (run + 1 + share) / (runs + 1)),
  });
  return { outcomes, mix: { messages: counts.messages, sizes, timedSizes, slices } };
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
