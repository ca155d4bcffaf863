import { isUtf8 } from "node:buffer";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { counted } from "../../support/words.ts";
import { minify, OVER_LIMIT, ScanFault, scanValue, skipSpace } from "../json-scanner.ts";
import { MAX_MESSAGES } from "../quota.ts";
import { type Decoded, type Decoder, OverLimit } from "./decoder.ts";

/** SignalR ends each message with it, and may put several in a frame. */
const RECORD_SEPARATOR = "\x1e";
const NEEDLESS_ESCAPE = /\\[u/]/;
const TOO_MANY = `the frame is over the limit of ${counted(MAX_MESSAGES, "message")}. Leave it out.`;
const INT64_MIN = -(2n ** 63n);
const UINT64_MAX = 2n ** 64n - 1n;

/** JSON in a binary frame. */
export const json: Decoder = {
  format: "json",
  decode(payload) {
    const text = isUtf8(payload) ? new TextDecoder().decode(payload) : "";
    // A few bytes of another protocol can spell a number by chance.
    return /^\s*[[{]/.test(text) ? decodeJson(text) : [];
  },
};

/** The messages in a text, one per line or record; none unless all of it is JSON. */
export function decodeJson(text: string): Decoded[] {
  const messages: Decoded[] = [];
  let at = skipSpace(text, Number(text[0] === "\ufeff"));
  while (at < text.length) {
    if (messages.length === MAX_MESSAGES) throw new OverLimit(TOO_MANY);
    const span = scanValue(text, at);
    if (span instanceof ScanFault) {
      if (span.cause === "depth" || span.cause === "size")
        throw new OverLimit(OVER_LIMIT[span.cause]);
      return [];
    }
    const source = text.slice(at, span.end);
    const bytes = Buffer.byteLength(source) - span.padding;
    if (bytes > MAX_MESSAGE_BYTES) throw new OverLimit(OVER_LIMIT.size);
    const isSeparated = text[span.end] === RECORD_SEPARATOR;
    at = skipSpace(text, span.end + Number(isSeparated));
    if (at < text.length && !isSeparated && !text.slice(span.end, at).includes("\n")) return [];
    const { value, isRounded } = span.hasLongNumber
      ? parseLongNumbers(source)
      : { value: JSON.parse(source), isRounded: false };
    const minified = span.padding > 0 || NEEDLESS_ESCAPE.test(source) ? minify(source) : undefined;
    const separator = isSeparated ? RECORD_SEPARATOR : at < text.length ? "\n" : "";
    messages.push({ value, bytes, source, minified, separator, isRounded });
  }
  return messages;
}

function parseLongNumbers(text: string): Pick<Decoded, "value" | "isRounded"> {
  let isRounded = false;
  const value = JSON.parse(text, (_key, item: unknown, context?: { source?: string }) => {
    if (typeof item !== "number" || Math.abs(item) <= Number.MAX_SAFE_INTEGER) return item;
    const source = context?.source ?? "";
    const integer = /^-?\d{1,20}$/.test(source) ? BigInt(source) : undefined;
    if (integer && integer >= INT64_MIN && integer <= UINT64_MAX) return integer;
    isRounded ||= losesDigits(source);
    return item;
  });
  return { value, isRounded };
}

/** JavaScript writes the float 1e20 as an integer, and reading that back loses nothing. */
export function losesDigits(source: string): boolean {
  const value = Number(source);
  if (!Number.isFinite(value)) return true;
  return /^-?\d+$/.test(source) && source !== String(value) && BigInt(source) !== BigInt(value);
}
