import { z } from "zod";
import type { Workload } from "../../capture/workload.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import { javaScriptServer } from "../plan/cases.ts";
import type { ServerPlan } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import type { Child } from "../process/child.ts";
import type { Launcher } from "../process/launcher.ts";
import type { ServerApi, ServerDescription } from "../protocol/server.ts";
import { frameSchema } from "../worker/codec.ts";

/** The server may be anyone's, so its description is checked. */
const descriptionSchema: z.ZodType<ServerDescription> = z.object({
  protocol: z.number(),
  version: z.string(),
  libraries: z.array(
    z.object({ format: z.string(), library: z.string(), version: z.string().optional() }),
  ),
  stages: z.array(z.string()).default([]),
  compression: z.array(z.enum(["takeover", "stateless"])).default([]),
  requests: z.array(z.string()).default([]),
});

/** The servers that the user chose, built for this workload where their language needs that. */
export async function prepareServers(
  launcher: Launcher,
  settings: Settings,
  workload: Workload,
): Promise<ServerPlan[]> {
  const servers: ServerPlan[] = [];
  for (const { name, runtime, program } of settings.servers) {
    if (runtime) {
      servers.push(javaScriptServer(runtime));
      continue;
    }
    try {
      const schema = frameSchema(workload.schema, settings.batch);
      const { schemaFiles, ...start } = await program.prepare(
        schema,
        launcher.newPath(name),
        settings,
      );
      const child = await launcher.server(start);
      const answer = await child.request("describe", {}).finally(() => child.stop());
      const { data: description, error } = descriptionSchema.safeParse(answer);
      if (error) throw new Error(`its answer to describe is wrong:\n${z.prettifyError(error)}`);
      const external = { program: start, schemaFiles, description };
      servers.push({
        name,
        version: description.version,
        external,
        chosen: true,
        timesItself: true,
      });
    } catch (error) {
      throw new InputError(`--server ${name} cannot serve ${workload.name}: ${messageOf(error)}`);
    }
  }
  return servers;
}

export async function startServer(
  launcher: Launcher,
  { runtime, external }: ServerPlan,
): Promise<Child<ServerApi>> {
  return launcher.server(
    runtime ? await launcher.workerProgram("server", runtime) : external.program,
  );
}
