import type { Command } from "../../stacks/manifest.ts";
import type { ProcessSupervisor } from "../process/supervisor.ts";

const MAX_QUOTED_LINES = 12;

/** Runs one command of a set-up and gives its output. A failure quotes the end of what it printed. */
export async function runStep(
  supervisor: ProcessSupervisor,
  { command, cwd, env }: Command,
): Promise<string> {
  // A compiler that is killed leaves its temporary files, so they go where the supervisor cleans.
  const child = supervisor.spawn(command, { TMPDIR: supervisor.dir, ...env }, cwd);
  await child.stdin.end();
  const [stdout, stderr, status] = await Promise.all([
    new Response(child.stdout).text(),
    new Response(child.stderr).text(),
    child.exited,
  ]);
  if (status === 0) return stdout;
  const lines = (stderr.trim() || stdout.trim()).split("\n").slice(-MAX_QUOTED_LINES);
  throw new Error(lines.join("\n") || `${command[0]} exited with status ${status}`);
}
