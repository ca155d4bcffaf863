import { isJson, ScanFault, type Span, scanValue } from "../json-scanner.ts";
import { describeFault } from "./faults.ts";
import { findDirection } from "./prefix.ts";
import type { Source } from "./reader.ts";
import { MAX_PREFIX_LENGTH } from "./time.ts";

/** A line of a log, split around its JSON. JSON that is pretty-printed makes several lines one. */
export interface Line {
  /** All of the line, if it holds no JSON. */
  before: string;
  payloads: string[];
  after: string;
  end: number;
  /** Why something on it that looks like a message is not JSON. */
  mistake?: string;
}

/** A line that cannot be read, and must not be skipped. */
export class BadLine {
  constructor(
    readonly offset: number,
    readonly problem: string,
    /** It only lacks its end, as the last line of a log that is still being written does. */
    readonly isCutOff = false,
  ) {}
}

type IsEnveloped = Source["isEnveloped"];

/** Past this many, the rest of a line is taken for the next, which keeps memory bounded. */
const MAX_VALUES_PER_LINE = 100_000;
const MAX_TAG_LENGTH = 32;
const MAX_ENVELOPE_LENGTH = 200;
const OPENER = /[[{"'\r\n]|$/g;
const LINE_END = /[\r\n]|$/g;
/** `[1234]` and `[]` are JSON, but in a log they are mostly a process id or an empty context. */
const LOG_TAG = /^(\[\s*[\d.]*\s*\]|\{\})$/;
const LIKE_JSON = /^(\{\s*["“]|\[\s*(["{[]|(-?[\d.]+|null|true|false)\s*,)|[[{][ \t]*([\r\n]|$))/;
const LIKE_A_PRINTED_VALUE = /^(\[\s*)*(\{\s*('|[\w$]+: )|\[\s*('|object ))/;
const PYTHON_BYTES =
  "these are bytes as Python prints them. Decode a frame to its text before logging it.";
/** As JSON, Python and CSV quote text, each with its way back. */
const QUOTINGS: [RegExp, (quoted: string) => string][] = [
  [/^"[^"]*[[{]""([^"]|"")*"/, (quoted) => quoted.slice(1, -1).replaceAll('""', '"')],
  [/^"[^"\\]*(\\.[^"\\]*)+"/, (quoted) => (isJson(quoted) ? JSON.parse(quoted) : "")],
  [/^'[^'\\]*(\\.[^'\\]*)+'/, (quoted) => quoted.slice(1, -1).replace(/\\([\\'])/g, "$1")],
];

function find(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** Splits the line that starts at `start`, or throws a BadLine. Its messages are objects and arrays. */
export function splitLine(text: string, start: number, isEnveloped: IsEnveloped): Line {
  const spans: Span[] = [];
  let end = find(LINE_END, text, start);
  const withMistake = (mistake: string): Line => ({
    before: text.slice(start, end),
    payloads: [],
    after: "",
    end,
    mistake,
  });
  for (let at = find(OPENER, text, start); at < end; at = find(OPENER, text, at + 1)) {
    if (at - (spans.at(-1)?.end ?? start) > MAX_PREFIX_LENGTH) break;
    if (text[at] === "'" && isPythonBytes(text, at, end)) return withMistake(PYTHON_BYTES);
    if (text[at] === '"' || text[at] === "'") {
      const inner =
        spans.every((span) => isTag(text, span)) &&
        unquote(text.slice(at, end), at === start, isEnveloped);
      if (inner) return { ...inner, before: text.slice(start, at) + inner.before, end };
      continue;
    }
    const span = scanValue(text, at);
    if (!(span instanceof ScanFault)) {
      spans.push(span);
      at = span.end - 1;
      if (at > end) end = find(LINE_END, text, at);
      if (spans.length >= MAX_VALUES_PER_LINE)
        return arrange(text, start, span.end, spans, isEnveloped);
      continue;
    }
    const rest = text.slice(at, end);
    const isPrinted = LIKE_A_PRINTED_VALUE.test(rest);
    if (LIKE_JSON.test(rest) || (at === start && (isPrinted || text[at] === "{")))
      throw badJson(text, at, end, span);
    if (!isPrinted) continue;
    if (spans.length > 0) return arrange(text, start, end, spans, isEnveloped);
    return withMistake(describeFault(text, span));
  }
  return arrange(text, start, end, spans, isEnveloped);
}

/** Splits text that was logged as a string. It gives undefined if that holds no frame. */
export function splitText(text: string, isEnveloped: IsEnveloped): Line | undefined {
  const payload = text.trim();
  if (isEnveloped(payload)) return { before: "", payloads: [payload], after: "", end: text.length };
  try {
    const line = splitLine(payload, 0, isEnveloped);
    return line.payloads.length > 0 && line.end === payload.length ? line : undefined;
  } catch (error) {
    if (error instanceof BadLine) return undefined;
    throw error;
  }
}

/** A line that is one JSON string stays one: only the whole file shows whether that is a message. */
function unquote(
  rest: string,
  startsLine: boolean,
  isEnveloped: IsEnveloped,
): Omit<Line, "end"> | undefined {
  if (startsLine && isJson(rest)) return { before: "", payloads: [rest.trimEnd()], after: "" };
  for (const [pattern, toText] of QUOTINGS) {
    const quoted = pattern.exec(rest)?.[0];
    if (quoted) return splitText(toText(quoted), isEnveloped);
  }
  return undefined;
}

function isPythonBytes(text: string, quote: number, end: number): boolean {
  return /^\W?b$/.test(text.substring(quote - 2, quote)) && text.slice(quote, end).includes("\\x");
}

function isTag(text: string, { start, end }: Span): boolean {
  return end - start < MAX_TAG_LENGTH && LOG_TAG.test(text.slice(start, end));
}

function badJson(text: string, start: number, lineEnd: number, fault: ScanFault): BadLine {
  const opensDocument = /^([[{]|\[.*,)\s*$/.test(text.slice(start, lineEnd));
  const isNextIndented = /^[\r\n]+[ \t"}\]]/.test(text.slice(lineEnd, lineEnd + 9));
  const isLast = !/\S/.test(text.slice(lineEnd));
  // A line that lacks its end swallows the next ones, and the fault would be blamed on them.
  if (fault.offset >= lineEnd && !isLast && !opensDocument && !isNextIndented) {
    return new BadLine(start, "the JSON is incomplete. Fix or remove that line.");
  }
  const isCutOff = fault.cause === "end";
  return new BadLine(isCutOff ? start : fault.offset, describeFault(text, fault), isCutOff);
}

/** Decides which of a line's JSON values are messages. */
function arrange(
  text: string,
  start: number,
  end: number,
  all: Span[],
  isEnveloped: IsEnveloped,
): Line {
  const spans = chooseMessages(text, start, end, all, isEnveloped);
  const [first] = spans;
  const head = first ? envelopeStart(text, start, first, isEnveloped) : end;
  const before = text.slice(start, head);
  const after = text.slice(spans.at(-1)?.end ?? end, end);
  if (isFragment(before, after, spans.length > 0)) {
    throw new BadLine(start, "this is only a part of a JSON message. Fix or remove that line.");
  }
  const payloads = spans.map((span, index) => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: U+001E is the record separator
    if (index > 0 && /[^\s,\x1e]/.test(text.slice(spans[index - 1]?.end, span.start))) {
      throw new BadLine(
        start,
        "two JSON values have text between them, so it is unclear which is the message. Log only the message as JSON.",
      );
    }
    return text.slice(index > 0 ? span.start : head, span.end);
  });
  return { before, payloads, after, end };
}

/** The end of a message that lost its start may hold a whole object, which is no message. */
function isFragment(before: string, after: string, hasJson: boolean): boolean {
  const closes = (text: string): boolean => /^[\s,]*[}\]]/.test(text);
  if (!hasJson) return closes(before) || (/"\s?:/.test(before) && /[}\]],?\s?$/.test(before));
  return (
    /"\s?:|[}\]],$/.test(before) || /"\s?:/.test(after) || (closes(after) && !/[[{]/.test(before))
  );
}

function chooseMessages(
  text: string,
  start: number,
  end: number,
  spans: Span[],
  isEnveloped: IsEnveloped,
): Span[] {
  const first = spans.findIndex(
    (span) => !isTag(text, span) || (span.start === start && text[start] === "{"),
  );
  if (first >= 0)
    return spans[first]?.start === start ? spans : spans.filter((span) => !isTag(text, span));
  // Nothing else can be the message, so a tag is one if it stands where a message would.
  return spans.slice(-1).filter((span) => {
    const before = text.slice(start, envelopeStart(text, start, span, isEnveloped));
    const isPlain = !/\p{L}{2}/u.test(before) || before.trim() === "data:" || findDirection(before);
    return isPlain && !/\w$/.test(before) && !/\p{L}{3}/u.test(text.slice(span.end, end));
  });
}

/** In `< 42["move"]` the frame starts at the 4, and in `< 42 ["move"]` at the bracket. */
function envelopeStart(
  text: string,
  lineStart: number,
  span: Span,
  isEnveloped: IsEnveloped,
): number {
  if (span.start === lineStart) return lineStart;
  const before = text.slice(Math.max(lineStart, span.start - MAX_ENVELOPE_LENGTH), span.start);
  const word = /(?<!\d[:.]|\w)\w+(-?\/\S*,\d*|-\d*)?$/.exec(before)?.[0] ?? "";
  const start = span.start - word.length;
  return word && isEnveloped(text.slice(start, span.end)) ? start : span.start;
}
