import { isJavaScript, OTHER_STACK, resolveStack, runtimeOf } from "../../stacks/index.ts";
import type { Stack } from "../../stacks/stack.ts";
import { InputError } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { findServer, type ServerProgram } from "../external/index.ts";
import { findRuntimes, type Runtime } from "../process/runtimes.ts";

/** What `--server` names: wirebench's own server on a JavaScript runtime, or another program. */
export type ChosenServer = { name: string } & (
  | { runtime: Runtime; program?: undefined; stack?: undefined }
  | { program: ServerProgram; stack: Stack; runtime?: undefined }
);

/** `other` is never started, and socket.io only for the load. The echo then stays on the runtime. */
export function hasEcho(name: string): boolean {
  return name !== OTHER_STACK && (!isJavaScript(name) || runtimeOf(name) === name);
}

export async function findServers(
  names: readonly string[],
  control: Control,
): Promise<ChosenServer[]> {
  const servers: ChosenServer[] = [];
  for (const name of new Set(names.filter(hasEcho))) {
    if (isJavaScript(name)) {
      const [runtime] = (await findRuntimes([name])) as [Runtime];
      servers.push({ name, runtime });
      continue;
    }
    const { stack } = resolveStack(name);
    const program = await findServer(name, control);
    if (servers.some((other) => other.name === program.name) || isJavaScript(program.name)) {
      throw new InputError(`Two servers would be called ${program.name}. Rename ${name}.`);
    }
    servers.push({ name: program.name, program, stack });
  }
  return servers;
}
