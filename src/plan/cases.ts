import { THIS_BUN } from "../process/runtimes.ts";
import type { CasePlan, WorkloadPlan } from "./plan.ts";
import type { Settings } from "./settings.ts";

/** One case for each runtime and format. */
export function planCases({ formats, ...plan }: WorkloadPlan, settings: Settings): CasePlan[] {
  const { workload, scenario } = plan;
  return settings.runtimes.flatMap((runtime) => {
    const isBrowser = runtime.kind === "chromium";
    const socketClient = isBrowser ? "native" : settings.client;
    const client = scenario.transport === "http" ? "http" : socketClient;
    const server = isBrowser ? THIS_BUN : runtime;
    return formats.map((format) => {
      const id = [workload.name, format.name, scenario.name, runtime.label, client].join("/");
      return { ...plan, id, format, runtime, client, server };
    });
  });
}
