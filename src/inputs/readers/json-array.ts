import { MAX_NESTING_DEPTH } from "../../limits.ts";
import type { TextFile } from "../file.ts";
import { ScanFault, type Span, scanValue, skipSpace } from "../json-scanner.ts";
import type { FileOptions } from "../options.ts";
import { Recording } from "../recording.ts";
import { lineAt } from "./places.ts";

/** Comments and Markdown fences come along when a document is pasted. */
const REMARKS = /^(\s*(#|\/\/|```).*)*\s*/;

/** Reads each item as a frame, if the file is one JSON array. */
export function readArray(
  { text, label }: TextFile,
  { single }: FileOptions,
): Recording[] | undefined {
  const start = REMARKS.exec(text)?.[0].length ?? 0;
  if (single || text[start] !== "[") return undefined;
  const array = scanValue(text, start, MAX_NESTING_DEPTH + 1);
  if (array instanceof ScanFault || text.slice(array.end).replace(REMARKS, "")) return undefined;
  const form = "a JSON array; --single reads it as one message";
  const recording = new Recording(label, form, (offset) => lineAt(text, offset));
  for (let at = skipSpace(text, start + 1); at < array.end - 1; ) {
    const { end } = scanValue(text, at, MAX_NESTING_DEPTH) as Span;
    recording.frames.push({ payload: text.slice(at, end), position: at });
    at = skipSpace(text, skipSpace(text, end) + 1);
  }
  return [recording];
}
