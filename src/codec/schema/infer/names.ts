// Tells names from data such as ids, tokens and numbers, by their spelling alone.

const MAX_NAME_WORDS = 3;
/** Bounds the time that the patterns below can take. */
const CHARACTERS_EXAMINED = 512;
const MIN_TOKEN_LENGTH = 12;
const MIN_TOKEN_PART_LENGTH = 16;
const MIN_SHORT_ID_LENGTH = 6;

const NUMBER = /^[-+]?\d[\d.,:_-]*(e[-+]?\d+)?$/i;
const CREDENTIAL =
  /(?<![A-Za-z\d])([sprw]k[_-](live|test|proj|ant)|gh[pousr]_\w|github_pat_|glpat-|xox[a-z]-|AKIA[A-Z\d]{8}|AIza[\w-]{8}|eyJ[\w-]{8}|(Bearer|Basic) \S{8})/;
const IDENTIFYING = [
  /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-/i, // UUID
  /[^\s@](@|%40)[^\s@]+\.\p{L}{2}/u, // e-mail address
  /(?<![a-z\d])(0x)?(?=[0-9a-f]*\d[a-f])[0-9a-f]{12,}(?![a-z\d])/i, // hash or object id
  /\d{1,3}(\.\d{1,3}){3}/, // IPv4 address
  /(?<![a-z\d])([\da-f]{1,4}::[\da-f]{1,4}|([\da-f]{1,4}[:-]){5}[\da-f]{1,4})(?![a-z\d])/i, // IPv6 or MAC address
  /\d{4}-\d\d-\d\d/, // date
  /\d{6}/, // long number
  /\d([ ()./-]{0,2}\d){6}/, // phone or card number
  /:\/\/|^www\.|[a-z\d]\.(com|net|org|edu|gov|io|local)(?![\w.])/i, // URL or host
  /(^|[\\/])(home|Users)[\\/]\w/, // home folder
  CREDENTIAL,
];

/** Random tokens switch between digits, upper case and lower case far more often than names do. */
function looksRandom(text: string, minLength: number): boolean {
  const parts = text.split(/[_.-]/);
  if (!/^[\w+/=.-]+$/.test(text) || parts.length > 1 + text.length / 7) return false;
  const runs = text.match(/[A-Z]?[a-z]{2,}|[A-Z]+|[a-z]|\d+/g) ?? [];
  const words = runs.filter((run) => run.length >= 3 && /[aeiou]/i.test(run));
  return (
    text.length >= minLength &&
    runs.length >= Math.max(4, text.length / 3.5) &&
    words.join("").length < text.length / 2
  );
}

/** A token in one case has no such switches, but fewer vowels than words have. */
function lacksVowels(letters: string): boolean {
  return letters.replace(/[^aeiouy]/gi, "").length < 0.3 * letters.length;
}

/** Certainly identifies one person, session or thing, so it must stay out of a schema. */
export function isIdentifying(text: string): boolean {
  const start = text.slice(0, CHARACTERS_EXAMINED);
  return (
    IDENTIFYING.some((pattern) => pattern.test(start)) ||
    (start.match(/[a-z]{16,}|[A-Z]{20,}/g) ?? []).some(lacksVowels) ||
    start.split(/[:/ ._]/).some((part) => looksRandom(part, MIN_TOKEN_PART_LENGTH))
  );
}

/** An API key, a JWT or the like, by the prefix that its issuer gives it. */
export function isCredential(text: string): boolean {
  return CREDENTIAL.test(text.slice(0, CHARACTERS_EXAMINED));
}

/** An id or a random token. */
export function isId(text: string): boolean {
  return isIdentifying(text) || looksRandom(text, MIN_TOKEN_LENGTH);
}

/** An id, a number or a URL. */
export function isData(text: string): boolean {
  return NUMBER.test(text) || isId(text);
}

/** Such as `user_17` and `u1042`; `address2` and `p99` are fields. */
export function isPrefixedId(key: string): boolean {
  return /^([a-z]+[_:#-]?\d{4,}|(user|player|client|session|room|device|id)[_:#-]?\d+)$/i.test(key);
}

/** Could be an enum's member or a union's tag, at any length: it is no id, number or sentence. */
export function isName(text: string): boolean {
  const isSentence = text.split(" ").length > MAX_NAME_WORDS && !/^[a-z ]+$/.test(text);
  return (
    !isSentence &&
    !/[\p{Cc}\p{Cs}]/u.test(text) &&
    !NUMBER.test(text) &&
    !isId(text) &&
    !isShortId(text)
  );
}

/** Whether they differ only in a number, as `player1`, `player2` and `player7` do. */
export function areNumbered(texts: readonly string[]): boolean {
  return texts.length > 1 && new Set(texts.map((text) => text.replace(/\d+/g, "0"))).size === 1;
}

/** Written as fields are, in camelCase, PascalCase or snake_case; `BTC` and `left-pad` are not. */
export function isSpelledAsField(key: string): boolean {
  return (
    /^[\p{L}_$@][\p{L}\p{N}_$]*$/u.test(key) && !/^[A-Z][A-Z\d_]{2,}$/.test(key) && !isShortId(key)
  );
}

/** Such as Slack's `U024BE7LH`, which is too short for `isData` to be sure of. */
export function isShortId(text: string): boolean {
  return looksRandom(text, MIN_SHORT_ID_LENGTH);
}
