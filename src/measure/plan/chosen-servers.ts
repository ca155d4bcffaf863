import { InputError } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { findServer, type ServerProgram } from "../external/index.ts";
import { findRuntimes, type Runtime, SERVER_RUNTIMES } from "../process/runtimes.ts";

/** Says that the user's server is none that wirebench can start. */
export const OTHER_SERVER = "other";

/** What `--server` names: wirebench's own server on a JavaScript runtime, or another program. */
export type ChosenServer = { name: string } & (
  | { runtime: Runtime; program?: undefined }
  | { program: ServerProgram; runtime?: undefined }
);

export function isJavaScript(name: string): boolean {
  return SERVER_RUNTIMES.includes(name);
}

export async function findServers(
  names: readonly string[],
  control: Control,
): Promise<ChosenServer[]> {
  const servers: ChosenServer[] = [];
  for (const name of new Set(names)) {
    if (isJavaScript(name)) {
      const [runtime] = (await findRuntimes([name])) as [Runtime];
      servers.push({ name, runtime });
    } else if (name !== OTHER_SERVER) {
      const program = await findServer(name, control);
      if (servers.some((other) => other.name === program.name) || isJavaScript(program.name)) {
        throw new InputError(`Two servers would be called ${program.name}. Rename ${name}.`);
      }
      servers.push({ name: program.name, program });
    }
  }
  return servers;
}
