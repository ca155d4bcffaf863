import { arch, availableParallelism, cpus, release, totalmem, type } from "node:os";
import { findPackage, readManifest } from "../support/package.ts";
import type { Result } from "./result.ts";

export function describeEnvironment(packages: Iterable<string>): Result["environment"] {
  const manifests = [...new Set(packages)].flatMap((name) => {
    const dir = findPackage(name);
    return dir ? [readManifest(dir)] : [];
  });
  return {
    cpu: cpus()[0]?.model.trim() ?? "unknown",
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    os: `${type()} ${release()} ${arch()}`,
    runtimes: {},
    libraries: Object.fromEntries(manifests.map(({ name, version }) => [name, version])),
    nativeAddons: {},
  };
}
