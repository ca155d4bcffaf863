import { MAX_NESTING_DEPTH } from "../../limits.ts";
import type { TextFile } from "../file.ts";
import { ScanFault, scanValue, TOO_DEEP } from "../json-scanner.ts";
import { Recording } from "../recording.ts";
import { columnAt, lineAt } from "./places.ts";

/** The rest of a line, after any spaces, record separators and BOMs of joined files. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: U+001E is the record separator
const ENTRY = /[^\s\x1e][^\r\n]*/g;

/** Reads frames that follow one another: one per line, or JSON that is pretty-printed. */
export function readLines({ text, label }: TextFile): Recording[] {
  const recording = new Recording(label, "one after another", (offset) => lineAt(text, offset));
  const entries = new RegExp(ENTRY);
  for (let entry = entries.exec(text); entry; entry = entries.exec(text)) {
    const { 0: line, index: start } = entry;
    const opening = /^(\d[^\s[{]*)?[[{]|^"/.exec(line)?.[0].length;
    if (opening) {
      const span = scanValue(text, start + opening - 1, MAX_NESTING_DEPTH);
      if (span instanceof ScanFault) return [stopAt(span, entry, recording)];
      entries.lastIndex = span.end;
    } else if (
      /[{}]|\[["\d[]|^\]/.test(line) ||
      /[}\]"] *$/.test(text.substring(start - 9, start))
    ) {
      const problem = `text that is not JSON, at ${columnAt(text, start)}. Leave nothing before, after or between the messages on a line.`;
      throw recording.errorAt(start, problem);
    }
    recording.frames.push({ payload: text.slice(start, entries.lastIndex), position: start });
  }
  return [recording];
}

/** Only a last message that was cut off is forgiven. */
function stopAt(fault: ScanFault, entry: RegExpExecArray, recording: Recording): Recording {
  const { 0: line, index: start, input: text } = entry;
  if (fault.cause === "depth") throw recording.errorAt(fault.offset, TOO_DEEP);
  // A line that lacks its end swallows the next ones, and the fault would be blamed on them.
  const end = start + line.length;
  const opensDocument = /^([[{]|\[.*,)\s*$/.test(line);
  if (fault.offset >= end && /^\s*[\r\n][[{\d]/.test(text.slice(end)) && !opensDocument) {
    throw recording.errorAt(start, "the JSON is incomplete. Fix or remove that line.");
  }
  if (fault.cause === "syntax") {
    const problem = `not valid JSON at ${columnAt(text, fault.offset)}, where ${fault.expected} should be. Fix or remove that message.`;
    throw recording.errorAt(fault.offset, problem);
  }
  if (recording.frames.length === 0) {
    const problem = "the file ends inside the JSON that starts here. Save or copy it again.";
    throw recording.errorAt(start, problem);
  }
  recording.skip("incomplete message");
  recording.warnings.push(
    `the last message (${lineAt(text, start)}) is incomplete and was skipped.`,
  );
  return recording;
}
