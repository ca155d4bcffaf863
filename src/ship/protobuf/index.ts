import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { layoutOf } from "../../codec/formats/protobuf/schema/layout.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Files } from "../draft.ts";
import type { Folder } from "../migrate.ts";
import type { GenerateSettings } from "../options.ts";
import { draftUpdate, filesIn, MAPPING_FILES, nameIn } from "./update.ts";

/** What is to become of a folder's protobuf files. */
export interface ProtobufDraft {
  /** Only those that are new or differ, if the folder is being updated. */
  files: Files;
  removed: string[];
  changes: string[];
}

/** All of generate's protobuf work. Call it on every update, whether or not the schema changed. */
export async function draftProtobuf(
  folder: Folder,
  schema: Schema,
  settings: GenerateSettings,
): Promise<ProtobufDraft> {
  const filesOf = (major: number) =>
    ["schema.proto", ...MAPPING_FILES]
      .map((name) => nameIn(major, name))
      .filter((name) => folder.stored(name) !== undefined);
  const majors = (existsSync(folder.path) ? readdirSync(folder.path) : [])
    .map((name) => Number(/^v([1-9]\d*)$/.exec(name)?.[1]))
    .filter((major) => major > 1 && filesOf(major).length > 0);
  const given = [1, ...majors].find(
    (major) =>
      resolve(folder.path, nameIn(major, "schema.proto")) === resolve(settings.schema ?? ""),
  );
  if (settings.update) {
    const newest = Math.max(1, ...majors);
    const source = given === newest ? "own" : /\.proto$/i.test(settings.schema ?? "") && "other";
    const { files, changes } = draftUpdate(folder, newest, schema, source);
    const changed = Object.entries(files).filter(([name, text]) => text !== folder.stored(name));
    return { files: Object.fromEntries(changed), removed: [], changes };
  }

  // A later version would pass for the newest at the next update.
  const removed = majors.filter((major) => major > (given ?? 1)).flatMap(filesOf);
  if (removed[0] && !settings.force) {
    throw new InputError(
      `${join(folder.path, removed[0])} already exists.\n` +
        "Nothing was written. Add --update to widen a deployed schema or --force to overwrite.",
    );
  }
  try {
    return { files: filesIn(given ?? 1, schema, layoutOf(schema)), removed, changes: [] };
  } catch (error) {
    const text = `No schema.proto is written: ${messageOf(error)}`;
    settings.onProgress?.({ type: "warning", text });
    return { files: {}, removed, changes: [] };
  }
}
