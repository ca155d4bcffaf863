// Tells names that a programmer chose from data such as ids, tokens and numbers.

const MAX_NAME_LENGTH = 48;
const MAX_NAME_WORDS = 3;
const MAX_KEY_LENGTH = 128;
const MIN_TOKEN_LENGTH = 12;
const MIN_SHORT_ID_LENGTH = 6;

const NUMBER_OR_URL = /^[-+]?\d[\d.,:_-]*(e[-+]?\d+)?$|^[a-z]+:\/\//i;
const IDENTIFYING = [
  /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-/i, // UUID
  /[^\s@]@[^\s@]+\.[a-z]{2,}$/i, // e-mail address
  /^(0x)?(?=[a-f]*\d)[0-9a-f]{12,}$/i, // hash or object id
  /\d{1,3}(\.\d{1,3}){3}/, // IP address
  /\d{4}-\d\d-\d\d/, // date
  /\d{6}/, // long number
];

const SECRET_FIELD = /token|secret|passw|cookie|session|signature|^auth(?!ors?$)|api_?key/i;
const PERSON_FIELD =
  /^(user|player|author|sender|recipient|owner|login|nick)(s|_?ids?)?$|(user|player|author|sender|nick|first|last|full|display)_?names?$/i;
const DIRECTORY_FIELD =
  /(users|players|members|clients|peers|participants|accounts|devices|rooms|cursors|scores|leaderboard|balances)$/i;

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

/** Certainly identifies one person, session or thing, so it must stay out of a schema. */
export function isIdentifying(text: string): boolean {
  return text.length > MAX_KEY_LENGTH || IDENTIFYING.some((pattern) => pattern.test(text));
}

/** An id, a number, a URL or a random token. */
export function isData(text: string): boolean {
  return isIdentifying(text) || NUMBER_OR_URL.test(text) || looksRandom(text, MIN_TOKEN_LENGTH);
}

/** Such as `user_17` and `u1042`; `address2` and `p99` are fields. */
export function isPrefixedId(key: string): boolean {
  return /^([a-z]+[_:#-]?\d{4,}|(user|player|client|session|room|device|id)[_:#-]?\d+)$/i.test(key);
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
  return (
    /^[\p{L}_$@][\p{L}\p{N}_$]*$/u.test(key) && !/^[A-Z][A-Z\d_]{2,}$/.test(key) && !isShortId(key)
  );
}

/** Such as Slack's `U024BE7LH`, which is too short for `isData` to be sure of. */
export function isShortId(text: string): boolean {
  return looksRandom(text, MIN_SHORT_ID_LENGTH);
}

/** The values of such a field never enter a schema, since generated code ships to browsers. */
export function isPrivateField(key: string): boolean {
  return SECRET_FIELD.test(key) || PERSON_FIELD.test(key);
}

/** Such as `players` and `ordersById`: the keys of what it holds are names or ids. */
export function isDirectoryField(key: string): boolean {
  return DIRECTORY_FIELD.test(key) || /(By[A-Z]|(^|_)by[_A-Z])/.test(key);
}
