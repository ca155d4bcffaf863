// Tells the words that a programmer chose from the strings that a program made up.

const MAX_NAME_LENGTH = 48;
const MAX_NAME_WORDS = 3;
const MAX_KEY_LENGTH = 128;

const IDENTIFYING = [
  /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-/i, // UUID
  /[^\s@]@[^\s@]+\.[a-z]{2,}$/i, // e-mail address
  /^(0x)?(?=[a-f]*\d)[0-9a-f]{12,}$/i, // hash or object id
  /\d{1,3}(\.\d{1,3}){3}/, // IP address
  /\d{4}-\d\d-\d\d/, // date
  /\d{6}/, // long number
];

/** Names change between digits, capitals and small letters once a word; tokens do all the time. */
function isRandomToken(text: string): boolean {
  if (!/^[\w+/=.-]{12,}$/.test(text)) return false;
  const runs = text.match(/[A-Z]?[a-z]{2,}|[A-Z]+|[a-z]|\d+/g) ?? [];
  const words = runs.filter((run) => /^[A-Za-z]{3,}$/.test(run) && /[aeiouy]/i.test(run));
  return (
    runs.length >= 6 &&
    runs.length > text.length / 3.5 &&
    words.length < runs.length / 2 &&
    text.split(/[_.-]/).some((part) => part.length >= 10)
  );
}

/** Points at one person, session or thing, and so must not become part of a schema. */
export function isIdentifying(text: string): boolean {
  return (
    text.length > MAX_KEY_LENGTH ||
    IDENTIFYING.some((pattern) => pattern.test(text)) ||
    isRandomToken(text)
  );
}

/** An id, a number or an address, such as `1042`, `0.35`, `user_1042` or a URL. */
export function isData(text: string): boolean {
  return isIdentifying(text) || /^[-+]?\d[\d.,:_-]*(e[-+]?\d+)?$|^[a-z]+:\/\//i.test(text);
}

/** Could be an enum's member or a union's tag. */
export function isName(text: string): boolean {
  return (
    text.length <= MAX_NAME_LENGTH &&
    text.split(" ").length <= MAX_NAME_WORDS &&
    !/[\p{Cc}\p{Cs}]/u.test(text) &&
    !isData(text)
  );
}

/** Whether they differ only in a number, as `player1`, `player2` and `player7` do. */
export function areNumbered(texts: readonly string[]): boolean {
  return texts.length > 1 && new Set(texts.map((text) => text.replace(/\d+/g, "0"))).size === 1;
}

/** Written as fields are, in camelCase, PascalCase or snake_case; `BTC` and `left-pad` are not. */
export function isSpelledAsField(key: string): boolean {
  return /^[\p{L}_$@][\p{L}\p{N}_$]*$/u.test(key) && !/^[A-Z][A-Z\d_]{2,}$/.test(key);
}
