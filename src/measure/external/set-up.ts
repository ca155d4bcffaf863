import { existsSync } from "node:fs";
import { join } from "node:path";
import { expand, type ServerFolder } from "../../stacks/manifest.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import { cachePath, contentsOf, fillCache } from "./cache.ts";
import { runStep } from "./run-step.ts";

/** Checks the toolchain, installs on first use, and gives the folder of what was installed. */
export async function setUp(
  server: ServerFolder,
  { signal, onProgress }: Control,
): Promise<string> {
  const { name, dir, manifest } = server;
  const refuse = (what: string) => (error: unknown) => {
    signal?.throwIfAborted();
    const remedy = manifest.remedy ? `\n${manifest.remedy}` : "";
    throw new InputError(`The ${name} server ${what}: ${messageOf(error)}${remedy}`);
  };
  const toolchain = await check(server, signal).catch(refuse("cannot run here"));
  const pins = manifest.pins.map((pin) => contentsOf(join(dir, pin)));
  const cache = cachePath("servers", name, [toolchain, manifest.install, manifest.env, pins]);
  if (manifest.install.length > 0 && !existsSync(cache)) {
    const text = `Installing the ${name} server's dependencies into ${cache}. This happens once.`;
    onProgress?.({ type: "note", text });
    await fillCache(cache, signal, async (filling, supervisor) => {
      for (const step of manifest.install) {
        await runStep(supervisor, expand(server, step, { cache: filling }));
      }
    }).catch(refuse("could not be installed"));
  }
  return cache;
}

async function check(server: ServerFolder, signal?: AbortSignal): Promise<string> {
  if (!server.manifest.check) return "";
  await using supervisor = new ProcessSupervisor({ signal });
  return await runStep(supervisor, expand(server, server.manifest.check));
}
