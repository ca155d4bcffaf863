import { readTextFile, type TextFile } from "../file.ts";
import type { FileOptions } from "../options.ts";
import type { Recording } from "../recording.ts";
import { readHar } from "./har.ts";
import { readArray } from "./json-array.ts";
import { readLines } from "./lines.ts";

/** Finds the frames in one form of file. It gives undefined for a file of another form. */
type Reader = (file: TextFile, options: FileOptions) => Recording[] | undefined;

/** Tried in order. What none of them takes is read line by line. */
const READERS: Reader[] = [readHar, readArray];

/** Tells a file's form by its content, never by its name. */
export async function readRecordings(path: string, options: FileOptions): Promise<Recording[]> {
  const file = await readTextFile(path);
  let recordings: Recording[] | undefined;
  for (const read of READERS) recordings ??= read(file, options);
  recordings ??= readLines(file);
  if (file.isCutOff)
    recordings[0]?.warnings.push("the gzip stream is cut off; its start was read.");
  return recordings;
}
