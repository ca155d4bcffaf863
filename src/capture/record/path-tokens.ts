import { unescape as decode } from "node:querystring";
import { isCredential, isShortId } from "../../codec/schema/infer/names.ts";

/*
 * Some servers take a key or a session in the URL's path. No pattern finds every token, so a
 * segment is kept only if it reads as a name. The rest become one fixed word, and not a hash:
 * a feed then keeps its URL when its token changes, and there is nothing to guess a token from.
 */

const REDACTED = "REDACTED";

/** What follows one of these is a secret, however it is spelled. */
const LABEL = /(token|secret|passw(or)?d|jwt|sessionid|(\b|_|api|access|listen)key|\bsid)$/i;
const LABELLED = /secret|passw|(\btok|token|\bkey).*\d/i;
const EMAIL_ADDRESS = /.@.+\.[a-z]{2,}$/i;
/** Letters with a short number at either end: `v2`, `depth20`, `100ms`, `1000shibusdt`, `l2book`. */
const NAME = /^(?:\p{L}\d|\d{0,4})([\p{L}\p{M}]*)\d{0,4}$/u;
const RUNS = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+/gu;
const MAX_DIGITS = 5;
/** Fewer letters may be an abbreviation, as `btcusdt` is. */
const MIN_SPOKEN_LETTERS = 12;
const MAX_LETTERS = 19;
const UNSPOKEN = /q[^u]|j[^aeiouy]|[vz][^aeiouy]{2}|[^aeiouy]{6}|[jqxz].*[jqxz]/i;
const MIN_VOWEL_SHARE = 0.29;

export function withoutTokens(pathname: string): string {
  const segments = pathname.split("/");
  const isKept = (segment: string, at: number): boolean =>
    segment === "" || (!LABEL.test(segments[at - 1] ?? "") && isName(decode(segment)));
  return segments.map((segment, at) => (isKept(segment, at) ? segment : REDACTED)).join("/");
}

function isName(segment: string): boolean {
  const labels = segment.split(/[=:]/).slice(0, -1);
  if (LABELLED.test(segment) || labels.some((label) => LABEL.test(label))) return false;
  if (EMAIL_ADDRESS.test(segment)) return false;
  if (isCredential(segment) || isShortId(segment) || isChoppy(segment)) return false;
  return segment.split(/[^\p{L}\p{M}\d]+/u).every(isNamePart);
}

/** Random text changes between upper case, lower case and digits every two or three characters. */
function isChoppy(segment: string): boolean {
  return (segment.match(RUNS)?.length ?? 0) > Math.max(3, 2 + segment.length / 4.5);
}

function isNamePart(part: string): boolean {
  const letters = NAME.exec(part)?.[1];
  if (letters === undefined || part.replace(/\D/g, "").length > MAX_DIGITS) return false;
  return letters.length < MIN_SPOKEN_LETTERS || /[^a-z]/i.test(letters) || canBeSpoken(letters);
}

function canBeSpoken(letters: string): boolean {
  const vowels = letters.replace(/[^aeiouy]/gi, "").length;
  return (
    letters.length <= MAX_LETTERS &&
    vowels >= MIN_VOWEL_SHARE * letters.length &&
    !UNSPOKEN.test(letters)
  );
}
