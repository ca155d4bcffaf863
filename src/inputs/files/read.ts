import type { FileOptions } from "../workload.ts";
import { findHarEntries, mayBeHar, readHar } from "./har.ts";
import { findSoleDocument, readArray, readSequence } from "./json-text.ts";
import type { Recording } from "./recording.ts";
import { labelOf, readText } from "./text.ts";

/** Tells a file's form by its content. A HAR gives one recording a socket; the rest give one. */
export async function readRecordings(file: string, options: FileOptions): Promise<Recording[]> {
  const { text, gzipIsCutOff } = await readText(file);
  const label = labelOf(file);
  const document = findSoleDocument(text);
  const isArray = document && text[document.start] === "[";
  // A HAR file is no message, so it is taken before the limit on a message's size applies.
  if (document && !isArray && mayBeHar(text)) {
    const entries = findHarEntries(JSON.parse(text.slice(document.start, document.end)));
    if (entries) return readHar(entries, label, options.direction);
  }

  const recording =
    isArray && !options.single ? readArray(text, document, label) : readSequence(text, label);
  // Joined to another or under a heading, it must still not be measured with its cookies.
  const entries = recording.messages.flatMap(({ value }) => findHarEntries(value) ?? []);
  if (entries.length > 0) return readHar(entries, label, options.direction);

  if (gzipIsCutOff) recording.warnings.push("the gzip stream is cut off; its start was read.");
  if (options.direction) {
    recording.warnings.push("--direction was not applied, since only a HAR file records one.");
  }
  return [recording];
}
