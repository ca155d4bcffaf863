import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { ProcessSupervisor } from "../process/supervisor.ts";

const MAX_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** The folder for what is made from these inputs. */
export function cachePath(kind: "servers" | "builds", name: string, inputs: unknown[]): string {
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  const hash = Bun.hash(JSON.stringify(inputs)).toString(16);
  return join(process.env.XDG_CACHE_HOME || usual, "wirebench", kind, `${name}-${hash}`);
}

/** A file's text, or the names and contents of all that a folder holds. */
export function contentsOf(path: string): unknown {
  if (!statSync(path).isDirectory()) return readFileSync(path, "utf8");
  return readdirSync(path)
    .sort()
    .map((name) => [name, contentsOf(join(path, name))]);
}

/** The folder gets its name only once it is whole, so no run ever sees half of it. */
export async function fillCache(
  target: string,
  signal: AbortSignal | undefined,
  fill: (dir: string, supervisor: ProcessSupervisor) => Promise<unknown>,
): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await using supervisor = new ProcessSupervisor({ out: dirname(target), signal });
  const dir = join(supervisor.dir, "cache");
  await mkdir(dir);
  await fill(dir, supervisor);
  await rename(dir, target).catch((error) => {
    // Another run may have finished first, with the same result.
    if (!existsSync(target)) throw error;
  });
}

/** Removes the folders in `dir` that have not been touched for 30 days. */
export async function removeUnused(dir: string): Promise<void> {
  for (const name of await readdir(dir)) {
    const path = join(dir, name);
    // Another run may have removed it.
    const used = await stat(path).catch(() => undefined);
    if (used && Date.now() - used.mtimeMs > MAX_UNUSED_MS) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
