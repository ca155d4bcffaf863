import { NO_REDIS } from "../process/redis.ts";
import type { Random } from "../random.ts";
import type { Job } from "../worker/protocol.ts";
import { chooseAmounts } from "./budget.ts";
import { type Check, check } from "./check.ts";
import { figuresOf } from "./figures.ts";
import { timedSubset } from "./mix.ts";
import { caseOf, jobOf, rawOf, type StudyOutcome, workloadFacts } from "./outcome.ts";
import { type Context, Pair } from "./pair.ts";
import { CaseError, countOf, obstacleTo, type Study, type Trial, trialsOf } from "./plan.ts";
import { type LiveCase, measure, onEveryCore, type Run } from "./schedule.ts";
import { type Shape, timetable, warmUps } from "./slices.ts";
import { type Choices, caseWarnings, noiseWarning, studyWarnings } from "./warnings.ts";

export interface StudyContext extends Context {
  random: Random;
  serverBytesPerConnection(trial: Trial): Promise<number | undefined>;
  /** `share` is how much of this study is done. */
  onProgress(step: string, share: number): void;
}

interface Timed extends Choices {
  runs: Map<Trial, Run[] | CaseError>;
}

/** Checks every case of one workload, times those that pass, and works out their figures. */
export async function runStudy(context: StudyContext, study: Study): Promise<StudyOutcome> {
  const { launcher, settings } = context;
  const trials = trialsOf(study, settings);
  const input = launcher.writeInput(study.workload);
  const outcome: StudyOutcome = {
    study,
    facts: workloadFacts(study, input.digest),
    cases: [],
    warnings: [],
    surveys: new Map(),
    raw: {},
  };

  context.onProgress("checking", 0);
  const { checks, refused } = await checkAll(context, trials, input.path);
  const timed = checks.size > 0 ? await timeAll(context, study, checks, input.path) : undefined;
  const field = new Map<Trial, Run[]>();
  for (const [trial, runs] of timed?.runs ?? []) {
    if (runs instanceof CaseError) refused.set(trial, runs);
    else field.set(trial, runs);
  }

  for (const trial of trials) {
    const checked = checks.get(trial);
    const runs = field.get(trial);
    if (checked) outcome.surveys.set(trial, checked.survey);
    if (!checked || !timed || !runs) {
      outcome.cases.push(caseOf(trial, checked?.facts ?? {}, refused.get(trial)));
      continue;
    }
    const { values, withPauses } = figuresOf(
      trial,
      field,
      timed.timetable,
      checked.redisBytes,
      settings.batch,
    );
    const serverBytesPerConnection = await context.serverBytesPerConnection(trial);
    const measured = caseOf(trial, { ...checked.facts, ...values, serverBytesPerConnection });
    outcome.cases.push(measured);
    outcome.warnings.push(...caseWarnings(trial, measured, checked, timed, withPauses, settings));
    outcome.raw[trial.id] = rawOf(timed.timetable, runs);
  }

  if (timed) {
    outcome.facts = {
      ...outcome.facts,
      timedSamples: timed.timedSizes.length,
      messages: timed.amounts.messages,
      connections: study.connections,
    };
    outcome.warnings.push(...studyWarnings(study, timed, [...checks.values()], settings));
    outcome.warnings.push(...noiseWarning(study.workload.name, outcome.cases));
  }
  return outcome;
}

async function checkAll(
  context: Context,
  trials: readonly Trial[],
  inputPath: string,
): Promise<{ checks: Map<Trial, Check>; refused: Map<Trial, CaseError> }> {
  const { settings, redis } = context;
  const found = new Map<Trial, Check>();
  const refused = new Map<Trial, CaseError>();
  await onEveryCore(trials, async (trial) => {
    try {
      const lacksRedis = trial.study.scenario === "store" && !redis;
      const obstacle = obstacleTo(trial, settings) ?? (lacksRedis ? NO_REDIS : undefined);
      if (obstacle) throw new CaseError("unsupported", obstacle);
      // A distant server's latency must be known, or the one-at-a-time phase could take minutes.
      const pilotsLoad = countOf(trial.study, settings) === undefined || settings.url !== undefined;
      const job = jobOf(trial, inputPath, settings.batch);
      found.set(trial, await check(context, trial, job, pilotsLoad));
    } catch (error) {
      if (!(error instanceof CaseError)) throw error;
      refused.set(trial, error);
    }
  });
  const passed = trials.filter((trial) => found.has(trial));
  return { checks: new Map(passed.map((trial) => [trial, found.get(trial) as Check])), refused };
}

async function timeAll(
  context: StudyContext,
  study: Study,
  checks: ReadonlyMap<Trial, Check>,
  inputPath: string,
): Promise<Timed> {
  const { settings, random } = context;
  const { window, batch, runs } = settings;
  const checked = [...checks.values()];
  const shape: Shape = {
    scenario: study.scenario,
    paced: settings.rate !== undefined,
    connections: study.connections,
    window,
    batch,
    meanBytes: Math.max(1, ...checked.map(({ facts }) => facts.bytes?.mean ?? 0)),
  };
  const pilots = checked.map(({ pilot }) => pilot);
  const amounts = chooseAmounts(countOf(study, settings), pilots, shape, settings);

  const { frameSizes } = (checked[0] as Check).survey;
  const sizes = study.workload.samples.map(
    (_, at) => (frameSizes[Math.floor(at / batch)] as number) / batch,
  );
  const subset = timedSubset(sizes, amounts.messages);
  const timedSizes = subset?.map((at) => sizes[at] as number) ?? sizes;
  const table = timetable(amounts, shape, timedSizes);
  const input = timedInput(context, study, inputPath, subset);

  const start = (trial: Trial): Promise<LiveCase> => {
    const job = { ...jobOf(trial, inputPath, batch), ...input };
    return new Pair(context, trial, job, "failed").warmUp(warmUps(shape, amounts.messages));
  };
  const onProgress = (run: number, share: number): void =>
    context.onProgress(`run ${run + 1} of ${runs}`, (run + 1 + share) / (runs + 1));
  const cases = [...checks.keys()];
  return {
    amounts,
    budgeted: countOf(study, settings) === undefined,
    sizes,
    timedSizes,
    timetable: table.filter(({ settling }) => !settling),
    runs: await measure({ cases, runs, timetable: table, random, start, onProgress }),
  };
}

function timedInput(
  { launcher, settings }: Context,
  { workload, scenario }: Study,
  inputPath: string,
  subset: number[] | undefined,
): Pick<Job, "inputPath" | "replayed"> {
  // A server elsewhere builds its codec from every sample, and knows each by its place among them.
  if (!subset || (settings.url && scenario !== "echo")) return { inputPath, replayed: subset };
  const samples = subset.map((index) => workload.samples[index]);
  return { inputPath: launcher.writeInput({ schema: workload.schema, samples }).path };
}
