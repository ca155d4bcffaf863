import { isUtf8 } from "node:buffer";
import { MAX_MESSAGE_BYTES, MAX_NESTING_DEPTH, MIB } from "../../limits.ts";
import { ScanFault, scanValue, skipSpace, TOO_DEEP } from "../json-scanner.ts";
import type { Frame, Recording } from "../recording.ts";

/** SignalR ends each message with it, and may put several in a frame. */
const RECORD_SEPARATOR = "\x1e";
const INT64_MIN = -(2n ** 63n);
const UINT64_MAX = 2n ** 64n - 1n;

/** The messages in a payload, with their lengths; none unless all of it is JSON. */
export function decodeJson(
  { payload, position }: Frame,
  recording: Recording,
): { value: unknown; length: number }[] {
  const text = String(payload).replace(/^\ufeff/, "");
  // A few bytes of another protocol can spell a number by chance.
  if (typeof payload !== "string" && !(isUtf8(payload) && /^\s*[[{]/.test(text))) return [];
  const warnOfRounding = (): void => {
    if (recording.warnings.some((warning) => warning.startsWith("numbers"))) return;
    recording.warnings.push(
      `numbers too large for 64 bits, the first on ${recording.place(position)}, were rounded to float64 as JSON.parse rounds them. No format is charged for that loss; send such numbers as strings.`,
    );
  };
  const messages = [];
  for (let at = skipSpace(text, 0); at < text.length; ) {
    const span = scanValue(text, at, MAX_NESTING_DEPTH);
    if (span instanceof ScanFault) {
      if (span.cause === "depth") throw recording.errorAt(position, TOO_DEEP);
      return [];
    }
    const json = text.slice(at, span.end);
    const length = Buffer.byteLength(json) - span.padding;
    if (length > MAX_MESSAGE_BYTES) {
      const problem = `the message is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB per message. Split it, or leave it out.`;
      throw recording.errorAt(position, problem);
    }
    const isSeparated = text[span.end] === RECORD_SEPARATOR;
    at = skipSpace(text, span.end + Number(isSeparated));
    if (at < text.length && !isSeparated && !text.slice(span.end, at).includes("\n")) return [];
    const value = span.hasLongNumber ? parseLongNumbers(json, warnOfRounding) : JSON.parse(json);
    messages.push({ value, length });
  }
  return messages;
}

function parseLongNumbers(json: string, onRounding: () => void): unknown {
  return JSON.parse(json, (_key, value: unknown, context?: { source?: string }) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const source = context?.source ?? "";
    const integer = /^-?\d{1,20}$/.test(source) ? BigInt(source) : undefined;
    if (integer && integer >= INT64_MIN && integer <= UINT64_MAX) return integer;
    if (losesDigits(source)) onRounding();
    return value;
  });
}

/** JavaScript writes the float 1e20 as an integer, and reading that back loses nothing. */
export function losesDigits(source: string): boolean {
  const value = Number(source);
  if (!Number.isFinite(value)) return true;
  return /^-?\d+$/.test(source) && source !== String(value) && BigInt(source) !== BigInt(value);
}
