import { existsSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { loadFileWorkloads } from "../capture/index.ts";
import type { Workload } from "../capture/workload.ts";
import { type CapturedValues, listCapturedValues } from "../codec/schema/infer/captured-values.ts";
import { writeZodModule } from "../codec/schema/zod/to-zod.ts";
import { InputError } from "../support/errors.ts";
import { writeFilesAtomically } from "../support/files.ts";
import { parseOptions } from "../support/options.ts";
import { checkedCodec, type Draft, type Files } from "./draft.ts";
import { extraFiles } from "./extras.ts";
import { openFolder } from "./migrate.ts";
import { noteCapture, noteCodecSize, noteInference } from "./notes.ts";
import { type GenerateOptions, type GenerateSettings, generateOptions } from "./options.ts";
import { draftProtobuf } from "./protobuf/index.ts";

export type { GenerateOptions };

export interface Generated {
  /** The paths of the files that were written. */
  written: string[];
  /** The path of the file given as `schema`, if it is one that would have been written. */
  kept: string[];
  /** The paths of the codecs that `keep` retired. */
  removed: string[];
  /** What `update` changed, in words. */
  changes: string[];
  /** The values from the messages that the written code holds, by field. */
  capturedValues: CapturedValues[];
}

/** Writes the codec and the schemas for a capture. Either every file is written or none is. */
export async function generate(options: GenerateOptions): Promise<Generated> {
  const settings = parseOptions(generateOptions, options);
  const { out, update, keep, force, schema, signal } = settings;
  if (!out) throw new InputError("generate needs --out, the folder to write to.");
  if (keep && !update) throw new InputError("--keep retires old versions, so it needs --update.");

  // Loaded on use, since it brings a TypeScript parser.
  const draftFolder = update ? (await import("./update/index.ts")).draftUpdate : draftAfresh;
  const files: Files = {};
  const result: Generated = { written: [], kept: [], removed: [], changes: [], capturedValues: [] };
  const existing: string[] = [];
  for (const [folder, workload] of await loadByFolder(out, settings)) {
    const draft = await draftFolder(folder, workload, settings);
    const created = { ...draft.created, ...(await extraFiles(folder, draft.workload, settings)) };
    const drafted = { ...draft.updated, ...created };
    for (const [name, content] of Object.entries(drafted)) {
      const path = join(folder, name);
      // A schema that was edited and given back is the source of the rest.
      const isSource =
        workload.schemaSource !== "inferred" && resolve(path) === resolve(schema ?? "");
      result[isSource ? "kept" : "written"].push(path);
      if (isSource) continue;
      files[path] = content;
      if (existsSync(path) && statSync(path).isDirectory()) {
        throw new InputError(`${path} is a folder. Move it, or choose another --out.`);
      }
      if (name in created && existsSync(path)) existing.push(path);
    }
    if (drafted["codec.ts"]) await noteCodecSize(folder, drafted["codec.ts"] as string, settings);
    result.removed.push(...(draft.removed ?? []).map((name) => join(folder, name)));
    result.changes.push(...(draft.changes ?? []));
    result.capturedValues.push(...draft.capturedValues);
  }
  if (existing.length > 0 && !force) {
    throw new InputError(
      `${existing.join(", ")} already ${existing.length === 1 ? "exists" : "exist"}.\n` +
        `Nothing was written. Add ${update ? "" : "--update to widen a deployed schema or "}--force to overwrite, or choose another --out.`,
    );
  }

  // A Ctrl-C during the work above is delivered only once the event loop turns.
  await setImmediate();
  signal?.throwIfAborted();
  writeFilesAtomically(files);
  for (const path of result.removed) rmSync(path);
  return result;
}

/** Each socket of a HAR gets a folder, unless `out` already holds the one codec to update. */
async function loadByFolder(
  out: string,
  settings: GenerateSettings,
): Promise<[string, Workload][]> {
  const { files, update, schema } = settings;
  // The folder's own schema is to be widened, so the messages need not fit it yet.
  const isWidened = update && (!schema || resolve(schema) === resolve(out, "schema.zod.ts"));
  const reading = isWidened ? { ...settings, schema: undefined, type: undefined } : settings;
  const workloads = await loadFileWorkloads(files, reading);
  for (const workload of workloads) noteCapture(workload, settings);
  if (workloads.length === 1 || (update && existsSync(join(out, "codec.ts")))) {
    const samples = workloads.flatMap((workload) => workload.samples);
    return [[out, { ...(workloads[0] as Workload), samples }]];
  }
  return workloads.map((one) => [join(out, `socket-${one.name.split("#").at(-1)}`), one]);
}

async function draftAfresh(
  folder: string,
  workload: Workload,
  settings: GenerateSettings,
): Promise<Draft> {
  const { schema, schemaSource } = workload;
  const warn = (text: string) => settings.onProgress?.({ type: "warning", text });
  const codec = await checkedCodec(workload, settings);
  const { files, removed } = await draftProtobuf(await openFolder(folder), schema, settings);
  const created = { "codec.ts": codec, "schema.zod.ts": writeZodModule(schema), ...files };
  if (settings.force && existsSync(join(folder, "versions.ts"))) {
    warn(
      `${join(folder, "versions.ts")} and the versions folder belong to the schema that --force replaces. Delete them; only --update keeps old clients working.`,
    );
  }
  if (schemaSource !== "inferred") return { workload, created, removed, capturedValues: [] };
  noteInference(workload, settings);
  return { workload, created, removed, capturedValues: listCapturedValues(schema) };
}
