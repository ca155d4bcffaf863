import { isId, isShortId } from "../../codec/schema/infer/names.ts";
import type { FieldBytes } from "../../result/result.ts";

export type Hint = NonNullable<FieldBytes["hint"]>;

/** One distinct string of a field. */
export interface TextUse {
  text: string;
  uses: number;
  /** As JSON, over all its uses. */
  bytes: number;
}

const MIN_REPEATS = 4;
/** Replacing a shorter string with a number saves little. */
const MIN_REPEATED_LENGTH = 6;
const MAX_ID_LENGTH = 128;
/** Nobody would list more in a schema. */
const MAX_MEMBERS = 64;

const UUID = /^[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8}$/i;
const HEX_BYTES = /^(0x)?([\da-f]{2})*$/i;
const HEX_DIGITS = /^(0x)?[\da-f-]*$/i;
/** Shorter hex, or hex with no letter or no digit, may as well be a number or a word. */
const LONG_HEX = /^(0x|(?=\d*[a-f])(?=[a-f]*\d))[\da-f]{16,}$/i;
const LONG_BASE64 = /^([a-z\d+/]{22,}|[\w-]{64,})={0,2}$/i;
/** A long word or a path has base64's alphabet. */
const WORDS = /^([A-Z]?[a-z]{2,}[/_-]?|\/)+$/;
const DATA_URL = /^data:[\w/+.-]+;base64,/;
/** An amount, a date, a time of day, or a time since 1970. Each repeats only for a while. */
const AMOUNT_OR_TIME =
  /^-?\d+\.\d+$|^-?\d{1,14}$|^1[5-9]\d{14}(\d{3})?$|^\d{4}-\d\d-\d\d([T ]|$)|^\d\d?:\d\d/;

/** What to do about a field's strings. `isMost` says whether some of them are most of its bytes. */
export function hintForTexts(
  texts: TextUse[],
  isMost: (some: TextUse[]) => boolean,
): Hint | undefined {
  const mostly = (test: (text: string) => boolean, among = texts): boolean =>
    isMost(among.filter(({ text }) => test(text)));
  // A field is declared as bytes whole, so every one of its strings must turn into them and back.
  const all = (test: (text: string) => boolean): boolean => texts.every(({ text }) => test(text));
  const repeated = texts.filter(
    ({ text, uses }) =>
      uses >= MIN_REPEATS && text.length >= MIN_REPEATED_LENGTH && !AMOUNT_OR_TIME.test(text),
  );

  if (mostly(holdsJson)) return "json";
  if (mostly(isRepeatableId, repeated)) return "repeated-id";
  if (mostly(looksLikeHex) && all(isHex)) return "hex";
  if (mostly(looksLikeBase64) && all(isBase64)) return "base64";
  const members = repeated.filter(({ text }) => !isRepeatableId(text) && !isId(text));
  return members.length <= MAX_MEMBERS && isMost(members) ? "repeated-text" : undefined;
}

function isRepeatableId(text: string): boolean {
  return text.length <= MAX_ID_LENGTH && (isId(text) || isShortId(text));
}

function looksLikeHex(text: string): boolean {
  return LONG_HEX.test(text) || UUID.test(text);
}

function isHex(text: string): boolean {
  return HEX_BYTES.test(text) || UUID.test(text);
}

/** Hex is valid base64 too, but read so it would be half as large again as its bytes. */
function looksLikeBase64(text: string): boolean {
  const payload = text.replace(DATA_URL, "");
  return (
    LONG_BASE64.test(payload) && !HEX_DIGITS.test(payload) && !WORDS.test(payload.slice(0, 24))
  );
}

function isBase64(text: string): boolean {
  const payload = text.replace(DATA_URL, "");
  const bytes = Buffer.from(payload, "base64");
  return (
    bytes.toString("base64") === payload ||
    bytes.toString("base64url") === payload.replace(/==?$/, "")
  );
}

function holdsJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
