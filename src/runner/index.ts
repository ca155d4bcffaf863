import { join } from "node:path";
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
import { refusePlans } from "../plan/refusals.ts";
import { leaseRedis } from "../process/redis.ts";
import { render } from "../report/index.ts";
import { RESULT_FILE, type Result } from "../result/result.ts";
import { formatResult, prepareOutput } from "../result/write.ts";
import { assembleResult, type WorkloadOutcome } from "./assemble.ts";
import { type Overrides, openSession, type Session } from "./session.ts";
import { sizeWorkloads } from "./sizes.ts";
import { runWorkload } from "./workload.ts";

const REPORT_FILES = { html: "report.html", markdown: "report.md", csv: "report.csv" } as const;
/** However many workloads share the time budget, each gets at least this part of it. */
const MIN_BUDGET_SHARE = 0.25;

/** Bytes and fidelity of each format, with no socket and no timing. */
export async function sizes(options: SizesOptions = {}): Promise<Result> {
  return measure(parseOptions(sizesOptions, options), {}, async (session) =>
    assembleResult("sizes", session.settings, await sizeWorkloads(session)),
  );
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
  if (out) cleanUp.use(prepareOutput(out));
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
  const budgeted = plans.filter(({ messages }) => messages === undefined).length;
  const budgetMs = settings.budgetMs * Math.max(MIN_BUDGET_SHARE, 1 / (budgeted || 1));
  const usesRedis = plans.some(({ scenario }) => scenario.transport === "http");
  const redis = usesRedis ? await leaseRedis(launcher.supervisor, settings.redis) : undefined;
  const shared = { ...session, redis, settings: { ...settings, budgetMs } };

  const outcomes: WorkloadOutcome[] = [];
  const warnings: string[] = [];
  try {
    for (const [done, plan] of plans.entries()) {
      const onStep = (step: string, share: number): void =>
        settings.onProgress?.({
          type: "step",
          step: `${plan.workload.name}: ${step}`,
          share: (done + share) / plans.length,
        });
      outcomes.push(await runWorkload(shared, plan, onStep));
    }
  } catch (error) {
    if (!settings.signal?.aborted || outcomes.length === 0) throw error;
    const unfinished = plans.slice(outcomes.length).map(({ workload }) => workload.name);
    warnings.push(`Interrupted before these workloads finished: ${unfinished.join(", ")}.`);
  } finally {
    await redis?.release().catch((error) => {
      warnings.push(`Keys under ${redis.prefix} are left to expire: ${messageOf(error)}.`);
    });
  }
  return assembleResult("run", settings, outcomes, warnings);
}
