import { stackForEnvelopes } from "../../stacks/index.ts";
import { type Runtime, THIS_BUN } from "../process/runtimes.ts";
import type { CasePlan, PlannedFormat, ServerPlan, WorkloadPlan } from "./plan.ts";
import type { Settings } from "./settings.ts";

/**
 * One case for each runtime, server, format and library that the server has for the format.
 */
export function planCases(
  { formats, servers, ...plan }: WorkloadPlan,
  settings: Settings,
): CasePlan[] {
  const { workload, scenario } = plan;
  const shown = stackForEnvelopes(workload.capture?.timeline.envelopes ?? []);
  return settings.runtimes.flatMap((runtime) => {
    const socketClient = runtime.kind === "chromium" ? "native" : settings.client;
    const client = scenario.transport === "http" ? "http" : socketClient;
    return (servers.length > 0 ? servers : [usualServer(runtime, settings)]).flatMap((server) =>
      formats.flatMap((format) =>
        librariesFor(server, format).map((library) => {
          const id = [workload.name, format.name, scenario.name, runtime.label, client];
          if (server.chosen) id.push(server.name, library);
          const stack = server.chosen ? server.name : (settings.serverName ?? shown ?? server.name);
          return { ...plan, id: id.join("/"), format, runtime, client, server, stack, library };
        }),
      ),
    );
  });
}

/** A browser talks to Bun, and every other runtime is at both ends. */
function usualServer(client: Runtime, { url }: Settings): ServerPlan {
  const runtime = client.kind === "chromium" ? THIS_BUN : client;
  return { ...javaScriptServer(runtime), chosen: false, timesItself: runtime !== client && !url };
}

export function javaScriptServer(runtime: Runtime): ServerPlan {
  return {
    name: runtime.label,
    version: runtime.version,
    runtime,
    chosen: true,
    timesItself: true,
  };
}

/** Never empty: a format that the server lacks still gets a case, which says so. */
function librariesFor({ external }: ServerPlan, { spec, libraries }: PlannedFormat): string[] {
  if (!external) return [libraries[0] ?? (spec.base === "json" ? "JSON" : spec.base)];
  const offered = external.description.libraries.filter(({ format }) => format === spec.base);
  return offered.length > 0 ? offered.map(({ library }) => library) : ["none"];
}
