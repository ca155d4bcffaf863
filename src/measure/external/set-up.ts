import { existsSync, readFileSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expand, type ServerFolder } from "../../stacks/manifest.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import { runStep } from "./run-step.ts";

/** Checks the toolchain, installs on first use, and gives the folder of what was installed. */
export async function setUp(
  server: ServerFolder,
  { signal, onProgress }: Control,
): Promise<string> {
  const { name, manifest } = server;
  const refuse = (what: string) => (error: unknown) => {
    signal?.throwIfAborted();
    const remedy = manifest.remedy ? `\n${manifest.remedy}` : "";
    throw new InputError(`The ${name} server ${what}: ${messageOf(error)}${remedy}`);
  };
  const toolchain = await check(server, signal).catch(refuse("cannot run here"));
  const cache = join(cacheRoot(), `${name}-${fingerprint(server, toolchain)}`);
  if (manifest.install.length > 0 && !existsSync(cache)) {
    const text = `Installing the ${name} server's dependencies into ${cache}. This happens once.`;
    onProgress?.({ type: "note", text });
    await install(server, cache, signal).catch(refuse("could not be installed"));
  }
  return cache;
}

async function check(server: ServerFolder, signal?: AbortSignal): Promise<string> {
  if (!server.manifest.check) return "";
  await using supervisor = new ProcessSupervisor({ signal });
  return await runStep(supervisor, expand(server, server.manifest.check));
}

function cacheRoot(): string {
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return join(process.env.XDG_CACHE_HOME || usual, "wirebench", "servers");
}

/** Changes with whatever decides what is installed. */
function fingerprint({ dir, manifest }: ServerFolder, toolchain: string): string {
  const pins = manifest.pins.map((name) => readFileSync(join(dir, name), "utf8"));
  const inputs = JSON.stringify([toolchain, manifest.install, manifest.env, pins]);
  return Bun.hash(inputs).toString(16);
}

/** The folder gets its name only once it is whole, so no run ever sees half of an installation. */
async function install(server: ServerFolder, target: string, signal?: AbortSignal): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await using supervisor = new ProcessSupervisor({ out: dirname(target), signal });
  const cache = join(supervisor.dir, "cache");
  await mkdir(cache);
  for (const step of server.manifest.install) {
    await runStep(supervisor, expand(server, step, { cache }));
  }
  await rename(cache, target).catch((error) => {
    // Another run may have finished first, with the same result.
    if (!existsSync(target)) throw error;
  });
}
