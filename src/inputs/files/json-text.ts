import { MAX_NESTING_DEPTH } from "../../limits.ts";
import { ScanFault, type Span, scanValue, skipSpace } from "./json-scanner.ts";
import { endOfLine, LineCounter } from "./lines.ts";
import { Recording } from "./recording.ts";
import { hasSocketIoPacket, isControlPacket, prefixLength } from "./socket-io.ts";

/** Between messages: JSON's spaces, the record separator, and the BOM of a joined file. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: U+001E is the record separator
const GAP = /[ \t\r\n\x1e\ufeff]*/y;

function skipGap(text: string, from: number): number {
  GAP.lastIndex = from;
  GAP.test(text);
  return GAP.lastIndex;
}

/** Comments and Markdown fences come along when a document is pasted. */
function skipRemarks(text: string, from: number): number {
  let at = skipGap(text, from);
  while (/^(#|\/\/|```)/.test(text.slice(at, at + 3))) at = skipGap(text, endOfLine(text, at));
  return at;
}

/** The one array or object that is the whole text, if that is what the text is. */
export function findSoleDocument(text: string): Span | undefined {
  const start = skipRemarks(text, 0);
  if (text[start] !== "[" && text[start] !== "{") return undefined;
  const span = scanValue(text, start, MAX_NESTING_DEPTH + 1);
  return span instanceof ScanFault || skipRemarks(text, span.end) < text.length ? undefined : span;
}

/** Reads each item of a valid JSON array as a message. */
export function readArray(text: string, array: Span, label: string): Recording {
  const recording = new Recording(label);
  const lines = new LineCounter(text);
  for (let at = skipSpace(text, array.start + 1); at < array.end - 1; ) {
    const item = scanValue(text, at, MAX_NESTING_DEPTH) as Span;
    recording.add(text, item, lines.lineAt(at));
    at = skipSpace(text, skipSpace(text, item.end) + 1);
  }
  recording.form = "a JSON array; --single reads it as one message";
  return recording;
}

/** Reads JSON values that follow one another, one a line or pretty-printed. */
export function readSequence(text: string, label: string): Recording {
  return new SequenceReader(text, new Recording(label)).read();
}

class SequenceReader {
  private readonly lines: LineCounter;
  private readonly isSocketIo: boolean;
  private isOneALine = true;

  constructor(
    private readonly text: string,
    private readonly recording: Recording,
  ) {
    this.lines = new LineCounter(text);
    this.isSocketIo = hasSocketIoPacket(text);
  }

  read(): Recording {
    const { text, recording } = this;
    let at = skipGap(text, 0);
    while (at < text.length) at = skipGap(text, this.readEntry(at));
    // Prose and tables have the odd line that is a number, and are no capture for that.
    const isProse =
      (recording.skipped.get("non-JSON line") ?? 0) > recording.messages.length &&
      recording.messages.every(({ value }) => typeof value !== "object");
    if (isProse) for (const _ of recording.messages.splice(0)) recording.skip("non-JSON line");
    const many = this.isOneALine ? "one a line" : "JSON documents, one after another";
    recording.form = recording.messages.length === 1 ? "a JSON document" : many;
    return recording;
  }

  /** Reads or skips what starts here, and gives the offset of its end. */
  private readEntry(start: number): number {
    const { text, recording } = this;
    const sharesALine = this.lines.lineAt(start) === recording.messages.at(-1)?.position;
    if (sharesALine) this.isOneALine = false;
    if ('{["'.includes(text[start] as string)) return this.readMessage(start);

    const end = endOfLine(text, start);
    const line = text.slice(start, end).trimEnd();
    if (this.isSocketIo && isControlPacket(line)) {
      recording.skip("socket.io control packet");
      return end;
    }
    const prefix = this.isSocketIo ? prefixLength(line) : 0;
    if (prefix > 0) {
      recording.prefixesStripped++;
      return this.readMessage(start + prefix);
    }
    const scalar = scanValue(line, 0, 0);
    if (!(scalar instanceof ScanFault) && scalar.end === line.length) {
      recording.add(line, scalar, this.lines.lineAt(start));
    } else {
      this.skipLine(start, line);
    }
    return end;
  }

  /** A `ping` or a heading is no message, but a line with JSON's punctuation may be a broken one. */
  private skipLine(start: number, line: string): void {
    const { recording, lines } = this;
    const number = lines.lineAt(start);
    const isAfterMessage = /\S/.test(this.text.slice(start - lines.columnAt(start) + 1, start));
    if (isAfterMessage || /[{}]|\[["\d[]|^\]/.test(line)) {
      throw recording.errorAt(
        number,
        `text that is not JSON, at column ${lines.columnAt(start)}. Leave nothing before, after or between the messages on a line.`,
      );
    }
    if (!recording.skipped.has("non-JSON line")) {
      recording.warnings.push(`lines that are not JSON were skipped; the first is line ${number}.`);
    }
    recording.skip("non-JSON line");
  }

  private readMessage(start: number): number {
    const { text, recording, lines } = this;
    const line = lines.lineAt(start);
    const span = scanValue(text, start, MAX_NESTING_DEPTH);
    if (span instanceof ScanFault) return this.handleFault(span, start, line);
    recording.add(text, span, line);
    if (lines.lineAt(span.end) > line) this.isOneALine = false;
    return span.end;
  }

  /** Only a last message that was cut off is forgiven. */
  private handleFault(fault: ScanFault, start: number, line: number): number {
    const { text, recording, lines } = this;
    if (fault.cause === "depth") throw recording.tooDeep(lines.lineAt(fault.offset));

    // A line that lacks its end swallows the next ones, and the fault would be blamed on them.
    const lineEnd = endOfLine(text, start);
    const nextStart = skipGap(text, lineEnd);
    const nextIsAMessage = /^[\r\n][[{\d]/.test(text.slice(nextStart - 1, nextStart + 1));
    const opensDocument = /^([[{]|\[.*,)$/.test(text.slice(start, lineEnd).trimEnd());
    const isOneALine = recording.messages.length > 0 ? this.isOneALine : !opensDocument;
    if (fault.offset >= lineEnd && nextIsAMessage && isOneALine) {
      throw recording.errorAt(line, "the JSON is incomplete. Fix or remove that line.");
    }
    if (fault.cause === "syntax") {
      throw recording.errorAt(
        lines.lineAt(fault.offset),
        `not valid JSON at column ${lines.columnAt(fault.offset)}, where ${fault.expected} should be. Fix or remove that message.`,
      );
    }
    if (recording.messages.length === 0) {
      throw recording.errorAt(
        line,
        "the file ends inside the JSON that starts here. Save or copy it again.",
      );
    }
    recording.skip("incomplete message");
    recording.warnings.push(
      nextStart < text.length
        ? `the last message, from line ${line}, is incomplete and was skipped.`
        : `the last line (line ${line}) is incomplete and was skipped.`,
    );
    return text.length;
  }
}
