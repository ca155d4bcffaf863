import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Workload } from "../capture/workload.ts";
import { type CapturedValues, listCapturedValues } from "../codec/schema/infer/captured-values.ts";
import { writeZodModule } from "../codec/schema/zod/to-zod.ts";
import { InputError } from "../support/errors.ts";
import { isFile } from "../support/files.ts";
import { parseOptions } from "../support/options.ts";
import { checkedCodec, type Draft } from "./draft.ts";
import { extraFiles } from "./extras.ts";
import { type Commit, commit, finishCommit, isAt } from "./folder/journal.ts";
import { rootOf } from "./folder/layout.ts";
import { watchSources, withLock } from "./folder/lock.ts";
import { draftManifest } from "./folder/manifest.ts";
import { loadTargets } from "./folder/targets.ts";
import type { Folder } from "./migrate.ts";
import { noteCodecSize, noteInference } from "./notes.ts";
import { type GenerateOptions, type GenerateSettings, generateOptions } from "./options.ts";
import { draftProtobuf } from "./protobuf/index.ts";
import { draftParser } from "./socket-io.ts";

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
  const { out, update, keep, signal } = settings;
  if (!out) throw new InputError("generate needs --out, the folder to write to.");
  if (keep && !update) throw new InputError("--keep retires old versions, so it needs --update.");

  const root = rootOf(out);
  return withLock(root, settings, async () => {
    const finished = finishCommit(root, settings);
    const expectUnchanged = watchSources(out);
    const { files, ...drafted } = await draftAll(out, settings, finished);
    // A Ctrl-C during the work above is delivered only once the event loop turns.
    await setImmediate();
    signal?.throwIfAborted();
    expectUnchanged();
    commit(root, { ...drafted, files });
    return {
      ...drafted,
      written: Object.keys({ ...finished.files, ...files }),
      removed: [...finished.removed, ...drafted.removed],
      changes: [...finished.changes, ...drafted.changes],
    };
  });
}

async function draftAll(
  out: string,
  given: GenerateSettings,
  finished: Commit,
): Promise<Commit & Omit<Generated, "written">> {
  const all: Commit & Omit<Generated, "written"> = {
    files: {},
    kept: [],
    removed: [],
    changes: [],
    capturedValues: [],
  };
  const existing: string[] = [];
  for (const { folder, workload, settings } of await loadTargets(out, given)) {
    const draft = await draftFolder(folder, workload, settings);
    const drafted = { ...draft.updated, ...draft.created };
    for (const [name, content] of Object.entries(drafted)) {
      const path = join(folder.path, name);
      // A schema that was edited and given back is the source of the rest.
      if (workload.schemaSource !== "inferred" && resolve(path) === resolve(given.schema ?? "")) {
        all.kept.push(path);
        continue;
      }
      all.files[path] = content;
      if (!existsSync(path)) continue;
      if (!isFile(path)) {
        throw new InputError(`${path} is a folder. Move it, or choose another --out.`);
      }
      const isRerun = path in finished.files && isAt(path, content);
      if (name in draft.created && !isRerun) existing.push(path);
    }
    const codec = drafted["codec.ts"];
    if (codec) await noteCodecSize(folder.path, codec as string, settings);
    const place = folder.path === out ? "" : `${basename(folder.path)}: `;
    const isNew = given.update && !settings.update;
    const changes = isNew ? ["a new folder, for a socket that suits no other"] : draft.changes;
    all.changes.push(...(changes ?? []).map((change) => place + change));
    all.removed.push(...(draft.removed ?? []).map((name) => join(folder.path, name)));
    all.capturedValues.push(...draft.capturedValues);
  }
  if (existing.length > 0 && !given.force) {
    throw new InputError(
      `${existing.join(", ")} already ${existing.length === 1 ? "exists" : "exist"}.\n` +
        `Nothing was written. Add ${given.update ? "" : "--update to widen a deployed schema or "}--force to overwrite, or choose another --out.`,
    );
  }
  return all;
}

async function draftFolder(
  folder: Folder,
  workload: Workload,
  settings: GenerateSettings,
): Promise<Draft> {
  // Loaded on use, since it brings a TypeScript parser.
  const draftCodec = settings.update
    ? (await import("./update/index.ts")).draftUpdate
    : draftAfresh;
  const draft = await draftCodec(folder, workload, settings);
  const extras = await extraFiles(folder.path, draft.workload, settings);
  const parser = draftParser(folder, draft, settings);
  const created = { ...draft.created, ...parser.created, ...extras };
  const updated = { ...draft.updated, ...parser.updated };
  const isChanged = Object.keys({ ...created, ...updated }).length > 0;
  const manifest = draftManifest(folder, workload, settings, isChanged);
  return { ...draft, created, updated: { ...updated, ...manifest } };
}

async function draftAfresh(
  folder: Folder,
  workload: Workload,
  settings: GenerateSettings,
): Promise<Draft> {
  const { schema, schemaSource } = workload;
  const warn = (text: string) => settings.onProgress?.({ type: "warning", text });
  const codec = await checkedCodec(workload, settings);
  const { files, removed } = await draftProtobuf(folder, schema, settings);
  const created = { "codec.ts": codec, "schema.zod.ts": writeZodModule(schema), ...files };
  if (settings.force && folder.read("versions.ts") !== undefined) {
    warn(
      `${join(folder.path, "versions.ts")} and the versions folder belong to the schema that --force replaces. Delete them; only --update keeps old clients working.`,
    );
  }
  if (schemaSource !== "inferred") return { workload, created, removed, capturedValues: [] };
  noteInference(workload, settings);
  return { workload, created, removed, capturedValues: listCapturedValues(schema) };
}
