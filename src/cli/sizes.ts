import { prepareOutput } from "../result/write.ts";
import { Session } from "../runner/session.ts";
import { claimInterrupt, exitStatusOf } from "./exit.ts";
import type { Options } from "./options.ts";
import { present } from "./present.ts";
import { printSummary } from "./print.ts";
import { settingsOf } from "./settings.ts";
import { loadWorkloads, planStudies } from "./studies.ts";

export async function sizes(files: string[], options: Options): Promise<void> {
  const settings = await settingsOf(options);
  const workloads = await loadWorkloads(files, options);
  const dir = options.out && prepareOutput(options.out).dir;
  await using session = new Session(dir ?? ".", settings, claimInterrupt());
  const studies = await planStudies(session.launcher, workloads, options);
  workloads.forEach(printSummary);
  const measured = await session.sizes(studies);
  await present(measured, dir, options);
  process.exitCode = exitStatusOf(measured.result);
}
