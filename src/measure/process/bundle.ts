import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildArtifact, BuildConfig, BunPlugin } from "bun";
import { messageOf } from "../../support/errors.ts";
import { DEPENDENCIES, findPackage, readManifest } from "../../support/package.ts";

const ENTRY_DIR = join(import.meta.dirname, "../worker/entry");

/** It is never timed, and a worker starts sooner with it in one file than in sixty. */
const COMPILER = "sucrase";

export const WORKERS = ["client", "server", "deflate"] as const;

/** The user's plug-in cannot run on a runtime. Any other failure to bundle is our own fault. */
export class PluginBundleError extends Error {}

/** Built once, however many measurements a program makes. */
let workerFiles: Promise<BuildArtifact[]> | undefined;

/**
 * Writes an `.mjs` for each worker, since Node cannot load TypeScript from a package. Libraries
 * stay outside, so that each runtime picks its own build of them and native add-ons stay on.
 */
export async function bundleWorkers(outdir: string): Promise<void> {
  workerFiles ??= build({
    entrypoints: WORKERS.map((name) => join(ENTRY_DIR, `${name}.ts`)),
    target: "node",
    external: DEPENDENCIES.filter((name) => name !== COMPILER),
  });
  mkdirSync(outdir, { recursive: true });
  for (const file of await workerFiles) writeFileSync(join(outdir, file.path), await file.text());
  writeFileSync(join(outdir, "package.json"), "{}");
  for (const name of DEPENDENCIES) linkPackage(outdir, name, findPackage(name));
}

/** Writes `page.mjs`, with each library's browser build. */
export async function bundlePage(outdir: string): Promise<void> {
  await build({
    entrypoints: [join(ENTRY_DIR, "page.ts")],
    outdir,
    target: "browser",
    // A polyfill would be measured as if the browser had the feature.
    external: ["node:zlib", "node:http", "ws-package"],
  });
}

/** Writes `plugin.mjs`: the plug-in and its imports, for a runtime that cannot load them as is. */
export async function bundlePlugin(
  path: string,
  outdir: string,
  target: "node" | "browser",
): Promise<string> {
  await build({
    entrypoints: [path],
    outdir,
    target,
    naming: { entry: "plugin.mjs", chunk: "[hash].mjs" },
    ...(target === "node"
      ? { plugins: [keepAddonsOutside(outdir), keepOwnLocation] }
      : { external: ["node:*"] }),
  }).catch((error) => {
    throw new PluginBundleError(messageOf(error));
  });
  return join(outdir, "plugin.mjs");
}

async function build(config: BuildConfig): Promise<BuildArtifact[]> {
  const { success, logs, outputs } = await Bun.build({
    splitting: true,
    naming: { entry: "[name].mjs", chunk: "[name]-[hash].mjs" },
    ...config,
    throw: false,
  });
  if (!success) throw new Error(`it cannot be bundled for ${config.target}: ${logs[0]?.message}`);
  return outputs;
}

function linkPackage(outdir: string, name: string, packageDir: string | undefined): void {
  const link = join(outdir, "node_modules", name);
  if (!packageDir || findPackage(name, outdir) === packageDir) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(packageDir, link, "junction");
}

/** Bundled, a native add-on fails or quietly turns off. These fields are how packages ship one. */
function keepAddonsOutside(outdir: string): BunPlugin {
  return {
    name: "keep add-ons outside",
    setup(builder) {
      builder.onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
        const name = /^(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? path;
        const packageDir = importer ? findPackage(name, dirname(importer)) : undefined;
        if (!packageDir) return undefined;
        const { optionalDependencies, gypfile, binary, scripts } = readManifest(packageDir);
        const installs = (scripts as { install?: string } | undefined)?.install;
        if (!(optionalDependencies || gypfile || binary || installs)) return undefined;
        linkPackage(outdir, name, packageDir);
        return { path, external: true };
      });
    },
  };
}

/** A plug-in may read a file beside it, such as its `.proto`. */
const keepOwnLocation: BunPlugin = {
  name: "keep own location",
  setup(builder) {
    builder.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const locations = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const source = await Bun.file(path).text();
      const contents = source.replace(/\bimport\.meta\.(url|filename|dirname)\b/g, (_, key) =>
        JSON.stringify(locations[key as keyof typeof locations]),
      );
      // An unchanged file keeps the loader that its import asked for, such as `type: "text"`.
      if (contents === source) return undefined;
      return { contents, loader: extname(path).endsWith("ts") ? "ts" : "js" };
    });
  },
};
