import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Shareable, withShared } from "../capture/shareable.ts";
import type { Workload } from "../capture/workload.ts";
import { dictionaryFiles } from "../codec/formats/stages/dictionary-files.ts";
import { formatBytes } from "../support/units.ts";
import type { Files } from "./draft.ts";
import { loadTestFiles } from "./load-test/index.ts";
import type { GenerateSettings } from "./options.ts";
import { notePrivacy } from "./privacy-notes.ts";

const DICTIONARY_FILE = "dictionary.bin";

/** The files that are made of captured messages, and so are written only when asked for. */
export async function extraFiles(
  folder: string,
  given: Workload,
  settings: GenerateSettings,
): Promise<Files> {
  const { format, update, force, loadTest, onProgress } = settings;
  const note = (text: string) => onProgress?.({ type: "note", text });
  await notePrivacy(folder, given, settings);
  if (!format) return loadTest ? loadTestFiles(given, settings) : {};

  const workload = await withShared(given, settings);
  const path = join(folder, DICTIONARY_FILE);
  let files = await dictionaryFiles(format, workload);
  const dictionary = files[DICTIONARY_FILE];
  if (!dictionary) {
    if (!loadTest) note(`${format} has no dictionary stage, so --format adds no file.`);
  } else if (update && !force && existsSync(path)) {
    note(`${path} is left as it is, since deployed pages hold it. --force replaces it.`);
    files = {};
    workload.shared.deployed = readFileSync(path);
  } else {
    for (const line of describeDictionary(path, dictionary.length, workload)) note(line);
  }
  return { ...files, ...(loadTest && (await loadTestFiles(workload, settings))) };
}

function describeDictionary(path: string, bytes: number, { kept }: Shareable): string[] {
  if (bytes === 0) return [`${path} is empty, since the received messages have nothing in common.`];
  const texts = kept.filter(([, value]) => typeof value === "string");
  const fields = [...Map.groupBy(texts, ([field]) => field)].map(([field, values]) => {
    const shown = new Set(values.map(([, value]) => JSON.stringify(value)));
    return `  ${field}: ${[...shown].sort().join(", ")}`;
  });
  const numeric = new Set(
    kept.flatMap(([field, value]) => (typeof value === "number" ? field : [])),
  );
  if (numeric.size > 0)
    fields.push(`  numbers, long ones cut short, in ${[...numeric].join(", ")}`);
  const start = `Every client can read ${path} (${formatBytes(bytes)}). It is made of received messages, and`;
  return fields.length > 0
    ? [`${start} all but these values are blanked (--private PATH blanks a field's):`, ...fields]
    : [`${start} all their values are blanked.`];
}
