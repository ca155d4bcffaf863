// What a format adds to a page. This needs Bun's bundler, so no worker imports it.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { builtInFormat } from "./catalog.ts";
import type { CodecContext } from "./format.ts";
import type { FormatName } from "./format-name.ts";
import { DICTIONARY_MODULES, dictionaryAfter } from "./stages/dictionary-files.ts";
import { stageNamed } from "./stages/index.ts";

type Spec = FormatName & { pluginPath?: string };

/** No such file exists. It is here so that its imports find this package's libraries. */
const PAGE_PATH = join(import.meta.dirname, "page.ts");

/** The size of a TypeScript module and all that it imports, minified and gzipped. */
export async function moduleBytes(source: string): Promise<number> {
  if (source === "") return 0;
  return gzipSync(await bundle(PAGE_PATH, { [PAGE_PATH]: source })).length;
}

/**
 * The bytes that a page must download to use a format, minified and gzipped: its library, its
 * generated code and any dictionary. Undefined if a page cannot use it.
 */
export async function bundleBytes(spec: Spec, context: CodecContext): Promise<number | undefined> {
  const stageParts = spec.stages.map((_, index) => stageBytes(spec, index, context));
  const parts = await Promise.all([baseBytes(spec, context), ...stageParts]);
  return parts.reduce((sum, part) =>
    sum === undefined || part === undefined ? undefined : sum + part,
  );
}

async function baseBytes({ base, pluginPath }: Spec, context: CodecContext) {
  if (pluginPath) return pluginBytes(pluginPath);
  const source = (await builtInFormat(base).load()).pageSource?.(context);
  return source === undefined ? undefined : moduleBytes(source);
}

async function pluginBytes(path: string): Promise<number | undefined> {
  const code = await bundle(path).catch(() => undefined);
  // What is still imported is one of Node's modules.
  if (code === undefined || new Bun.Transpiler().scanImports(code).length > 0) return undefined;
  return gzipSync(code).length;
}

async function stageBytes(
  { base, stages, pluginPath }: Spec,
  index: number,
  context: CodecContext,
) {
  const stage = stageNamed(stages[index] as string);
  const source = stage.dictionary
    ? DICTIONARY_MODULES[stage.dictionary].browser
    : await stage.pageSource?.(context);
  if (source === undefined) return undefined;
  if (!stage.dictionary) return moduleBytes(source);
  // A plug-in may exit or hang, so it never runs in this process. JSON's dictionary stands in.
  const before = { base: pluginPath ? "json" : base, stages: stages.slice(0, index) };
  return (await moduleBytes(source)) + gzipSync(await dictionaryAfter(before, context)).length;
}

async function bundle(entry: string, files?: Record<string, string>): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [entry],
    files,
    target: "browser",
    minify: true,
    external: files ? [] : ["node:*"],
  });
  return (outputs[0] as Bun.BuildArtifact).text();
}
