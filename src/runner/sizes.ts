import { messageOf } from "../errors.ts";
import { type Remote, RemoteError } from "../process/remote.ts";
import type { Case } from "../result/result.ts";
import type { Client } from "../worker/client.ts";
import type { Job } from "../worker/protocol.ts";
import type { Survey } from "../worker/survey.ts";
import { perMessage, surveyFacts } from "./check.ts";
import { caseOf, jobOf, type StudyOutcome, workloadFacts } from "./outcome.ts";
import { type Context, outcomeOf } from "./pair.ts";
import { CaseError, type Study, type Trial, trialsOf } from "./plan.ts";
import { onEveryCore } from "./schedule.ts";

/** Bytes and fidelity, with no socket and no timing. */
export async function sizeStudies(
  context: Context,
  studies: readonly Study[],
): Promise<StudyOutcome[]> {
  const { launcher, settings } = context;
  const planned = studies.map((study) => ({
    study,
    trials: trialsOf(study, settings),
    ...launcher.writeInput(study.workload),
  }));
  const work = planned.flatMap(({ trials, path }) =>
    trials.map((trial) => ({ trial, job: jobOf(trial, path, settings.batch) })),
  );

  // Nothing is timed, so one worker serves a format for every workload.
  const found = new Map<Trial, Survey | CaseError>();
  const groups = Map.groupBy(work, ({ trial }) => `${trial.runtime.label}/${trial.format.name}`);
  await onEveryCore([...groups.values()], async (group) => {
    let worker: Remote<Client> | undefined;
    for (const { trial, job } of group) {
      if (!worker || worker.failure) worker = await launcher.client(trial.runtime);
      found.set(trial, await surveyIn(worker, context, trial, job));
    }
    await worker?.stop();
  });

  return planned.map(({ study, trials, digest }) => {
    const surveys = new Map<Trial, Survey>();
    const cases = trials.map((trial) => {
      const survey = found.get(trial) as Survey | CaseError;
      if (survey instanceof CaseError) return caseOf(trial, {}, survey);
      surveys.set(trial, survey);
      return caseOf(trial, calculatedFacts(trial, survey, settings.batch));
    });
    return { study, facts: workloadFacts(study, digest), cases, warnings: [], surveys, raw: {} };
  });
}

async function surveyIn(
  worker: Remote<Client>,
  { launcher, signal }: Context,
  { runtime }: Trial,
  job: Job,
): Promise<Survey | CaseError> {
  try {
    return await worker.call("survey", await launcher.localize(job, runtime), true);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof RemoteError) return outcomeOf(error, "unsupported");
    return new CaseError("unsupported", messageOf(error));
  }
}

function calculatedFacts({ study, format }: Trial, survey: Survey, batch: number): Partial<Case> {
  const samples = study.workload.samples.length;
  const { compression } = format.spec;
  return {
    ...surveyFacts(survey, samples, batch),
    wireBytes: perMessage(survey.deflatedBytes ?? survey.framedBytes, samples),
    socketCompression: compression && {
      contextTakeover: compression === "takeover",
      sent: true,
      received: true,
    },
  };
}
