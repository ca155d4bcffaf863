import { InputError } from "../errors.ts";
import { findRedisServer, NO_REDIS } from "../process/redis.ts";
import { prepareOutput } from "../result/write.ts";
import type { Study } from "../runner/plan.ts";
import { type Measured, Session } from "../runner/session.ts";
import { claimInterrupt, EXIT, exitStatusOf } from "./exit.ts";
import { deploymentOf, type Options } from "./options.ts";
import { present } from "./present.ts";
import { printNote, printSummary } from "./print.ts";
import { showProgress } from "./progress.ts";
import { settingsOf } from "./settings.ts";
import { loadWorkloads, planStudies } from "./studies.ts";

export async function run(files: string[], options: Options): Promise<void> {
  const settings = await settingsOf(options);
  const workloads = await loadWorkloads(files, options);
  const { dir, discardIfEmpty } = prepareOutput(options.out);
  const signal = claimInterrupt();
  const progress = showProgress();
  let measured: Measured | undefined;
  try {
    await using session = new Session(dir, settings, signal);
    const studies = await planStudies(session.launcher, workloads, options);
    refuseContradictions(studies, options);
    workloads.forEach(printSummary);
    measured = await session.run(studies, progress.update);
  } finally {
    progress.end();
    if (!measured?.outcomes.length) discardIfEmpty();
  }

  const { result, outcomes } = measured;
  result.options.deployment = deploymentOf(options);
  if (outcomes.length > 0) await present(measured, dir, options);
  else printNote("Interrupted before any workload finished, so nothing was saved.");
  process.exitCode = signal.aborted ? EXIT.interrupted : exitStatusOf(result);
}

/** Among other workloads a store that cannot run is merely unsupported; alone, it is a mistake. */
function refuseContradictions(studies: readonly Study[], options: Options): void {
  const stores = studies.filter(({ scenario }) => scenario === "store").length;
  if (options.redis && stores === 0) {
    throw new InputError("--redis is for the store scenario. Add --scenario store.");
  }
  if (options.header && !options.url) {
    throw new InputError("--header is for someone else's server. Add --url.");
  }
  if (stores < studies.length) return;
  if (options.url || options.rate) {
    throw new InputError("The store scenario takes neither --url nor --rate. Leave them out.");
  }
  if (!options.redis && !findRedisServer()) {
    throw new InputError(`The store scenario needs Redis, but ${NO_REDIS}.`);
  }
}
