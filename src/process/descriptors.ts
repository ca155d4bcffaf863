import { InputError } from "../errors.ts";

/** What a runtime holds open for itself. */
const SPARE_DESCRIPTORS = 64;

/** Each runtime raises its soft limit to the hard one, so only that can run out. */
export function requireDescriptors(connections: number): void {
  if (process.platform === "win32") return;
  const limit = Number(Bun.spawnSync(["/bin/sh", "-c", "ulimit -Hn"]).stdout.toString() || "NaN");
  const needed = connections + SPARE_DESCRIPTORS;
  if (needed > limit) {
    throw new InputError(
      `${connections} connections need about ${needed} file descriptors, but a process may open ` +
        `only ${limit}.\nRaise the limit (ulimit -n ${needed}), or lower --connections.`,
    );
  }
}
