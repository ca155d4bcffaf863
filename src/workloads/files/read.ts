import type { FileOptions } from "../workload.ts";
import { findHarEntries, readHar } from "./har.ts";
import { findSoleDocument, readArray, readSequence } from "./json-text.ts";
import type { Recording } from "./recording.ts";
import { labelOf, readText } from "./text.ts";

/** Tells a file's form by its content. A HAR gives one recording a socket; the rest give one. */
export async function readRecordings(file: string, options: FileOptions): Promise<Recording[]> {
  const { text, gzipIsCutOff } = await readText(file);
  const label = labelOf(file);
  const document = findSoleDocument(text);
  const isArray = document && text[document.start] === "[";
  const harEntries = document && !isArray ? findHarEntries(text, document) : undefined;
  if (harEntries) return readHar(harEntries, label, options.direction);

  const recording =
    isArray && !options.single ? readArray(text, document, label) : readSequence(text, label);
  if (gzipIsCutOff) recording.warnings.push("the gzip stream is cut off; its start was read.");
  if (options.direction) {
    recording.warnings.push("--direction was not applied, since only a HAR file records one.");
  }
  return [recording];
}
