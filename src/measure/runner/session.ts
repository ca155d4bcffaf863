import { withShared } from "../../capture/shareable.ts";
import type { Workload } from "../../capture/workload.ts";
import { claimOutput } from "../../result/write.ts";
import { describePlugins } from "../plan/formats.ts";
import type { Options } from "../plan/options.ts";
import type { WorkloadPlan } from "../plan/plan.ts";
import { refuseOptions } from "../plan/refusals.ts";
import { type Settings, settingsOf } from "../plan/settings.ts";
import { loadWorkloads, planWorkload } from "../plan/workloads.ts";
import { Launcher } from "../process/launcher.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import type { RedisTarget } from "../transport/store/redis.ts";
import { prepareServers } from "./start-server.ts";

/** What the parts of one command share. */
export interface Session {
  settings: Settings;
  launcher: Launcher;
  plans: WorkloadPlan[];
  redis?: RedisTarget;
}

/** What the project's own tests and benchmarks can set, and no option does. */
export interface Overrides
  extends Partial<Pick<Settings, "stallMs" | "codecOnly" | "budgetMs" | "cold" | "loadRounds">> {
  workloads?: Workload[];
  /** Leaves out each format that fails this test, even the baseline. */
  keepsFormat?(name: string): boolean;
}

/**
 * Reads the input and plans each workload. The session's children and scratch files end with
 * `cleanUp`, and the children also as soon as the options' signal aborts.
 */
export async function openSession(
  cleanUp: AsyncDisposableStack,
  options: Options,
  { workloads: given, keepsFormat = () => true, ...overrides }: Overrides = {},
): Promise<Session> {
  const { signal, onProgress } = options;
  refuseOptions(options);
  const scratch = options.out && cleanUp.use(claimOutput(options.out)).scratch;
  const supervisor = cleanUp.use(new ProcessSupervisor({ scratch, signal }));
  const settings = { ...(await settingsOf(options)), ...overrides };
  const workloads = given ?? (await loadWorkloads(options));
  const plugins = await describePlugins(options.codec ?? [], signal);
  const launcher = new Launcher(supervisor, settings);
  for (const { name, capture } of workloads) {
    if (capture) onProgress?.({ type: "note", text: `${name}: ${capture.summary.join(" ")}` });
  }
  const plans: WorkloadPlan[] = [];
  for (const workload of workloads) {
    const servers = await prepareServers(launcher, settings, workload);
    const plan = planWorkload(workload, plugins, settings, servers);
    const formats = plan.formats.filter(({ name }) => keepsFormat(name));
    const isShared = formats.some(({ traits }) => traits?.sharedState);
    plans.push({
      ...plan,
      formats,
      ...(isShared && { workload: await withShared(workload, options) }),
    });
  }
  return { settings, launcher, plans };
}
