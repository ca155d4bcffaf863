import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { minify, ScanFault, Scanner } from "../json-scanner.ts";
import { Recording } from "../recording.ts";
import { describeFault, linesOf } from "./faults.ts";
import type { Source } from "./reader.ts";
import { unwrapRecords } from "./records/index.ts";

/** Titles, comments and Markdown fences come along when a document is pasted. */
const REMARK = String.raw`(?!["[{]|(true|false|null)\s|.*[[{]\s*["\d[{])(?=.*(\p{L}|#|//|\x60|--|==)).+`;
const HEADING = new RegExp(String.raw`^\s*(${REMARK}[\r\n]\s*){0,20}(?=\[)`, "u");
const FOOTER = new RegExp(String.raw`^;?\s*(${REMARK}([\r\n]\s*|$)){0,20}$`, "u");
const MAX_REMARKS_LENGTH = 10_000;

/** Reads each item as a frame, if the file is one JSON array. */
export async function readArray(source: Source): Promise<Recording[] | undefined> {
  const { text, label, options, pacer, quota } = source;
  const heading = HEADING.exec(text.slice(0, MAX_REMARKS_LENGTH))?.[0];
  if (options.single || heading === undefined) return undefined;
  const form = "a JSON array; --single reads it as one message";
  const recording = new Recording(label, form, linesOf(text));
  const scanner = new Scanner(text, heading.length);
  // Until it is too long for that, the array may be the first message of many.
  const mayBeMessage = (): boolean => scanner.at <= MAX_MESSAGE_BYTES;
  try {
    for (const _ of scanner.members()) {
      const { start, end } = scanner.skip();
      const payload = minify(text.slice(start, end));
      const bytes = Buffer.byteLength(payload);
      if (quota.admit()) recording.frames.push({ payload, bytes, position: start });
      else if (!mayBeMessage()) return unwrapRecords(recording, source);
      await pacer.tick(end / text.length);
    }
  } catch (fault) {
    if (!(fault instanceof ScanFault)) throw fault;
    if (mayBeMessage()) return undefined;
    const position = fault.cause === "end" ? heading.length : fault.offset;
    throw recording.errorAt(position, describeFault(text, fault));
  }
  const footer = text.slice(scanner.at).trimEnd();
  // On the same line, what follows shows that this was a log's prefix or a message with its length.
  if (footer.length > MAX_REMARKS_LENGTH || /^[ \t]*[^;\s]/.test(footer) || !FOOTER.test(footer))
    return undefined;
  if (heading.trim() || footer) recording.notes.add("Skipped the text around the array.");
  return unwrapRecords(recording, source);
}
