import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workload } from "../capture/workload.ts";
import { dictionaryFiles } from "../codec/formats/stages/dictionary-files.ts";
import type { Files } from "./draft.ts";
import { loadTestFiles } from "./load-test/index.ts";
import type { GenerateSettings } from "./options.ts";

/** The files that hold whole captured messages, and so are written only when asked for. */
export async function extraFiles(
  folder: string,
  workload: Workload,
  settings: GenerateSettings,
): Promise<Files> {
  const dictionary = await dictionaryIfAny(join(folder, "dictionary.bin"), workload, settings);
  return { ...dictionary, ...(settings.loadTest && (await loadTestFiles(workload, settings))) };
}

async function dictionaryIfAny(
  path: string,
  workload: Workload,
  { format, update, force, loadTest, onProgress }: GenerateSettings,
): Promise<Files> {
  if (!format) return {};
  const files = await dictionaryFiles(format, workload);
  const note = (text: string) => onProgress?.({ type: "note", text });
  if (!files["dictionary.bin"]) {
    if (!loadTest) note(`${format} has no dictionary stage, so --format adds no file.`);
    return {};
  }
  if (update && !force && existsSync(path)) {
    note(`${path} is left as it is, since deployed pages hold it. --force replaces it.`);
    return {};
  }
  onProgress?.({
    type: "warning",
    text: `${path} is made of captured messages, and every client can read it. Ship it only if the capture holds nothing private.`,
  });
  return files;
}
