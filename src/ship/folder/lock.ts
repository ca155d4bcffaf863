import { existsSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { InputError } from "../../support/errors.ts";
import { cannotWrite } from "../../support/files.ts";
import type { Control } from "../../support/progress.ts";
import { digestAt } from "./journal.ts";
import { foldersIn } from "./layout.ts";
import { MANIFEST } from "./manifest.ts";

const SOURCES = ["codec.ts", "schema.zod.ts", "versions.ts", MANIFEST];
const LOCK = ".wirebench.lock";
/** A lock that has not been touched for this long was left by a kill. */
const STALE_MS = 5000;
const RETRY_MS = 50;

const ignore = (): void => {};

/** Does `work` while no other generate writes to the folder. It waits for one that does. */
export async function withLock<Result>(
  folder: string,
  control: Control,
  work: () => Promise<Result>,
): Promise<Result> {
  const made: string[] = [];
  for (let path = resolve(folder); !existsSync(path); path = dirname(path)) made.push(path);
  const release = await acquire(folder, control);
  try {
    return await work();
  } finally {
    // It rejects if the lock went stale and was taken, which `watchSources` guards against.
    await release().catch(ignore);
    for (const path of made) if (readdirSync(path).length === 0) rmdirSync(path);
  }
}

async function acquire(
  folder: string,
  { signal, onProgress }: Control,
): Promise<() => Promise<void>> {
  // Loaded on use, since it adds signal handlers to the process.
  const { lock } = await import("proper-lockfile");
  // One of them would end the process at a file size limit, where a failed write says more.
  process.off("SIGXFSZ", ignore).on("SIGXFSZ", ignore);
  const options = { lockfilePath: join(folder, LOCK), stale: STALE_MS, onCompromised: ignore };
  for (let tries = 0; ; tries++) {
    try {
      mkdirSync(folder, { recursive: true });
      return await lock(folder, options);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw cannotWrite(folder, error);
    }
    const text = `Waiting for another generate to finish with ${folder}.`;
    if (tries === 0) onProgress?.({ type: "note", text });
    await setTimeout(RETRY_MS);
    signal?.throwIfAborted();
  }
}

/**
 * Gives a check that the files which a draft is made from are still as they are now. An editor
 * takes no lock, and a process that is suspended loses its own.
 */
export function watchSources(out: string): () => void {
  const paths = foldersIn(out).flatMap((folder) => SOURCES.map((name) => join(folder, name)));
  const digests = paths.map(digestAt);
  return () => {
    const changed = paths.find((path, index) => digestAt(path) !== digests[index]);
    if (!changed) return;
    throw new InputError(
      `${changed} was changed while generate ran.\nNothing was written. Run it again.`,
    );
  };
}
