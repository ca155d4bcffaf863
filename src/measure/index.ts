import type { Result } from "../result/result.ts";
import { messageOf } from "../support/errors.ts";
import { listOf } from "../support/words.ts";
import { type LoadChoice, runLoad } from "./load/index.ts";
import type { WorkloadPlan } from "./plan/plan.ts";
import { refusePlans } from "./plan/refusals.ts";
import { timedPlans } from "./plan/workloads.ts";
import { leaseRedis } from "./process/redis.ts";
import { assembleResult, type WorkloadOutcome } from "./runner/assemble.ts";
import type { Session } from "./runner/session.ts";
import { type SizedWorkload, sizeWorkloads } from "./runner/sizes.ts";
import { type OnStep, runWorkload } from "./runner/workload.ts";

/** However many workloads share the time budget, each gets at least this part of it. */
const MIN_BUDGET_SHARE = 0.25;
/** Of a capture's time. The load takes the rest. */
const ECHO_SHARE = 0.55;

/** Bytes and fidelity of each format, with no socket and no timing. */
export async function measureSizes(session: Session): Promise<Result> {
  const outcomes = await sizeWorkloads(session, (share) =>
    session.settings.onProgress?.({ type: "step", step: "sizing", share }),
  );
  return assembleResult("sizes", session.settings, outcomes);
}

/** Given one workload's result so far, names the options to load next, until there are none. */
export type ChooseLoads = (result: Result) => LoadChoice[];

/** Sizes each workload, times it over a socket, and loads a capture's stack. */
export async function measureTimes(session: Session, chooseLoads: ChooseLoads): Promise<Result> {
  const { plans, launcher, settings } = session;
  refusePlans(plans, settings);
  settings.onProgress?.({ type: "step", step: "sizing", share: 0 });
  const sized = await sizeWorkloads(session, () => {});
  const timed = timedPlans(plans, settings);
  const budgeted = timed.filter(({ messages }) => messages === undefined).length;
  const budgetMs = settings.budgetMs * Math.max(MIN_BUDGET_SHARE, 1 / (budgeted || 1));
  const usesRedis = plans.some(({ scenario }) => scenario.transport === "http");
  const redis = usesRedis ? await leaseRedis(launcher.supervisor, settings.redis) : undefined;
  const shared = { ...session, redis, settings: { ...settings, budgetMs } };

  const outcomes: WorkloadOutcome[] = [];
  const warnings: string[] = [];
  const namesOf = (some: WorkloadPlan[]): string => listOf(some.map((one) => one.workload.name));
  if (timed.length < plans.length) {
    warnings.push(`--quick timed only ${namesOf(timed)}; the other captures were only sized.`);
  }
  try {
    for (const workload of sized) {
      const done = timed.indexOf(workload.plan);
      const onStep = (step: string, share: number): void =>
        settings.onProgress?.({
          type: "step",
          step: `${workload.facts.name}: ${step}`,
          share: (done + share) / timed.length,
        });
      if (done < 0) {
        outcomes.push(workload);
        continue;
      }
      outcomes.push(await timeAndLoad(shared, workload, chooseLoads, onStep));
    }
  } catch (error) {
    if (!settings.signal?.aborted || !outcomes.some(({ raw }) => raw)) throw error;
    const unfinished = namesOf(plans.slice(outcomes.length));
    warnings.push(`Interrupted before these workloads finished: ${unfinished}.`);
  } finally {
    await redis?.release().catch((error) => {
      warnings.push(`Keys under ${redis.prefix} are left to expire: ${messageOf(error)}.`);
    });
  }
  return assembleResult("run", settings, outcomes, warnings);
}

async function timeAndLoad(
  session: Session,
  workload: SizedWorkload,
  chooseLoads: ChooseLoads,
  onStep: OnStep,
): Promise<WorkloadOutcome> {
  const { settings } = session;
  if (!workload.egress || settings.url || settings.codecOnly) {
    return runWorkload(session, workload, onStep);
  }
  let outcome = await runWorkload(session, workload, (step, share) =>
    onStep(step, share * ECHO_SHARE),
  );
  const keyOf = ({ id, tickMs }: LoadChoice): string => JSON.stringify([id, tickMs]);
  for (const tried = new Set<string>(); ; ) {
    const wanted = chooseLoads(assembleResult("run", settings, [outcome]));
    const choices = wanted.filter((choice) => !tried.has(keyOf(choice)));
    if (choices.length === 0) return outcome;
    if (tried.size === 0) onStep("loading the server", ECHO_SHARE);
    for (const choice of choices) tried.add(keyOf(choice));
    outcome = await runLoad(session, workload, outcome, choices);
  }
}
