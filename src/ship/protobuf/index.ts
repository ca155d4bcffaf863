import { protobufFiles } from "../../codec/formats/protobuf/files.ts";
import { fingerprint } from "../../codec/schema/fingerprint.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { messageOf } from "../../support/errors.ts";
import type { Files } from "../draft.ts";
import type { Folder } from "../migrate.ts";
import type { GenerateSettings } from "../options.ts";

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
  const warn = (text: string) => settings.onProgress?.({ type: "warning", text });
  const draft: ProtobufDraft = { files: {}, removed: [], changes: [] };
  if (settings.update) {
    const deployed = folder.read("schema.proto");
    const isUnchanged = folder.read("codec.ts")?.includes(fingerprint(schema));
    if (deployed === undefined || isUnchanged) return draft;
    for (const [name, text] of Object.entries(protobufFiles(schema, deployed, warn))) {
      if (text !== folder.read(name)) draft.files[name] = text;
    }
    return draft;
  }
  try {
    draft.files = protobufFiles(schema);
  } catch (error) {
    warn(`No schema.proto is written: ${messageOf(error)}`);
  }
  return draft;
}
