import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json";

export const VERSION: string = manifest.version;
/** The range of versions that works, by runtime. */
export const ENGINES: Partial<Record<string, string>> = manifest.engines;
export const DEPENDENCIES: readonly string[] = Object.keys(manifest.dependencies);

/** The folder of an installed package, as an import from the folder `from` would find it. */
export function findPackage(name: string, from: string = import.meta.dirname): string | undefined {
  const candidate = join(from, "node_modules", name);
  if (existsSync(join(candidate, "package.json"))) return realpathSync(candidate);
  return dirname(from) === from ? undefined : findPackage(name, dirname(from));
}

export function readManifest(packageDir: string): Record<string, unknown> {
  return JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8"));
}
