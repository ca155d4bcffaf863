import { existsSync } from "node:fs";
import { mkdir, utimes } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { expand, type ServerFolder } from "../../stacks/manifest.ts";
import { messageOf } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import { cachePath, contentsOf, fillCache, removeUnused } from "./cache.ts";
import { runStep } from "./run-step.ts";
import { type SchemaForms, writeSchemaFiles } from "./schema-files.ts";

/** A server with the folder of what was installed for it, whose name tells toolchains apart. */
export type InstalledServer = ServerFolder & { cache: string };

/** Builds a server for one schema, and gives the folder: in the cache if it names its sources. */
export async function buildServer(
  server: InstalledServer,
  forms: SchemaForms,
  scratchDir: string,
  { signal, onProgress }: Control,
): Promise<string> {
  const { name, dir, manifest, cache } = server;
  const buildIn = async (build: string, supervisor: ProcessSupervisor): Promise<void> => {
    await writeSchemaFiles(forms, build);
    const values = { cache, build, messageType: forms.messageType };
    for (const step of manifest.build) {
      await runStep(supervisor, expand(server, step, values)).catch((error) => {
        signal?.throwIfAborted();
        throw new Error(`the ${name} server did not build: ${messageOf(error)}`);
      });
    }
  };

  if (!manifest.sources) {
    const build = resolve(scratchDir);
    await mkdir(build, { recursive: true });
    await using supervisor = new ProcessSupervisor({ out: build, signal });
    await buildIn(build, supervisor);
    return build;
  }

  const sources = manifest.sources.map((source) => contentsOf(join(dir, source)));
  const build = cachePath("builds", name, [cache, manifest.build, sources, forms]);
  if (!existsSync(build)) {
    onProgress?.({ type: "note", text: `Building the ${name} server, once for this schema.` });
    await fillCache(build, signal, buildIn);
  }
  await utimes(build, new Date(), new Date());
  await removeUnused(dirname(build));
  return build;
}
