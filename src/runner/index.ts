import { join } from "node:path";
import { withDeployment } from "../advice/options.ts";
import { messageOf } from "../errors.ts";
import { writeFilesAtomically } from "../files.ts";
import { parseOptions } from "../options.ts";
import {
  type Options,
  type RunOptions,
  runOptions,
  type SizesOptions,
  sizesOptions,
} from "../plan/options.ts";
import type { WorkloadPlan } from "../plan/plan.ts";
import { refusePlans } from "../plan/refusals.ts";
import { timedPlans } from "../plan/workloads.ts";
import { leaseRedis } from "../process/redis.ts";
import { render } from "../report/index.ts";
import { RESULT_FILE, type Result } from "../result/result.ts";
import { formatResult } from "../result/write.ts";
import { listOf } from "../words.ts";
import { assembleResult, type WorkloadOutcome } from "./assemble.ts";
import { type Overrides, openSession, type Session } from "./session.ts";
import { sizeWorkloads } from "./sizes.ts";
import { runWorkload } from "./workload.ts";

const REPORT_FILES = { html: "report.html", markdown: "report.md", csv: "report.csv" } as const;
/** However many workloads share the time budget, each gets at least this part of it. */
const MIN_BUDGET_SHARE = 0.25;

/** Bytes and fidelity of each format, with no socket and no timing. */
export async function sizes(given: SizesOptions = {}): Promise<Result> {
  // Here a server is only advised for, and never started.
  const { server, ...options } = parseOptions(sizesOptions, given);
  return measure(options, {}, async (session) => {
    const outcomes = await sizeWorkloads(session, (share) =>
      options.onProgress?.({ type: "step", step: "sizing", share }),
    );
    return withDeployment(assembleResult("sizes", session.settings, outcomes), { server });
  });
}

/** The library's `run`, with the settings that it keeps to itself. */
export async function run(options: RunOptions = {}, overrides: Overrides = {}): Promise<Result> {
  return measure(parseOptions(runOptions, options), overrides, runWorkloads);
}

async function measure(
  options: Options,
  overrides: Overrides,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { out, signal, onProgress } = options;
  const startedAt = new Date().toISOString();
  await using cleanUp = new AsyncDisposableStack();
  const measured = await openSession(cleanUp, options, overrides)
    .then(work)
    .catch((error) => {
      // An abort ends the children, and their deaths are not the error to report.
      throw signal?.aborted ? signal.reason : error;
    });
  const result = { ...measured, startedAt };
  if (!out) return result;

  // The result is saved first, so that no fault in a report can lose it.
  const path = join(out, RESULT_FILE);
  writeFilesAtomically({ [path]: formatResult(result) });
  for (const [as, name] of Object.entries(REPORT_FILES)) {
    const report = render(result, { as: as as keyof typeof REPORT_FILES });
    writeFilesAtomically({ [join(out, name)]: report });
  }
  onProgress?.({ type: "saved", path });
  return result;
}

async function runWorkloads(session: Session): Promise<Result> {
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
      outcomes.push(done < 0 ? workload : await runWorkload(shared, workload, onStep));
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
