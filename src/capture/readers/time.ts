/** Only this much text around a message is searched, so that a long line takes no longer. */
export const MAX_PREFIX_LENGTH = 10_000;

/** Something in a text that may be its time. Only differences between times matter. */
export interface Time {
  timeMs: number;
  start: number;
  end: number;
  /** 0 for a date and a clock, 1 for a clock, 2 for a number named as a time, and more for a bare one. */
  doubt: number;
}

export const BARE_NUMBER = 3;

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK =
  /(?:^|\D)(\d\d?):([0-5]\d):([0-5]\d)(?:[.,:](\d+))?(?![:\d]\w)(?:\s?([AP])M\b)?(?:Z| ?(?:GMT|UTC)?([+-])([01]\d):?([0-5]\d)\b|([+-])([01]\d)\b)?/gi;
const MONTH = `(?<month>${MONTHS.join("|")})[a-z]*`;
/** What may stand right before a clock. Day and month in the wrong order only make a false gap. */
const DATES = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<day>\d\d?)[-/. ]${MONTH}[-/. ](?<year>\d{4})`,
  String.raw`${MONTH} +(?<day>\d\d?)(,? (?<year>\d{4}))?`,
  String.raw`(?<month>\d\d?)/(?<day>\d\d?)/(?<year>\d{4})`,
  String.raw`(?<day>\d\d?)[-.](?<month>\d\d?)[-.](?<year>\d{4})`,
  String.raw`\b[IWEF](?<month>\d\d)(?<day>\d\d)`,
].map((date) => new RegExp(`${date}(,? | [-@] |[T_:])$`, "i"));
const MAX_DATE_LENGTH = 24;
/** A leap year, and late enough to be told from a time with no date. */
const ANY_YEAR = 1972;
/** Seconds since 1970, or thousandths, millionths or billionths of them. */
const EPOCH = /\b[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b/g;
const KEY = /([a-z][\w.-]*)"?\s?(=|#|:\s?)"?$|\b(\w*id|user|seq|order|client|conn|session) $/i;
const TIME_KEY = /time|stamp|date|epoch|clock|now|(^|[_.-])(t|ts|at|ms|us|ns)$/i;
const ID_KEY = /id$|user|seq|order|client|conn|session|account|phone/i;

/** All that may be a time in a text, the likeliest first. */
export function findTimes(text: string): Time[] {
  const head = text.slice(0, MAX_PREFIX_LENGTH);
  const times: Time[] = [];
  for (const match of head.matchAll(CLOCK)) {
    const time = readClock(match, head);
    if (time) times.push(time);
  }
  for (const { 0: digits, index: start } of head.matchAll(EPOCH)) {
    if (head[start - 1] === ".") continue;
    const [, named, sign, word] = KEY.exec(head.substring(start - 40, start)) ?? [];
    const key = named ?? word ?? "";
    const isTime = TIME_KEY.test(key);
    if (!isTime && (sign === "=" || sign === "#" || ID_KEY.test(key))) continue;
    const isUsual = digits.length === 13 || digits.includes(".");
    const doubt = isTime ? 2 : BARE_NUMBER + Number(!isUsual);
    times.push({
      timeMs: toMilliseconds(Number(digits)),
      start,
      end: start + digits.length,
      doubt,
    });
  }
  // Bare numbers keep their order, so that each has the same place on every line.
  return times.sort((a, b) => Math.min(a.doubt, BARE_NUMBER) - Math.min(b.doubt, BARE_NUMBER));
}

function readClock(match: RegExpExecArray, text: string): Time | undefined {
  const end = match.index + match[0].length;
  const index = match.index + Number(/^\D/.test(match[0]));
  const { 1: hour, 2: minute, 3: second, 4: fraction = 0, 5: half } = match;
  const { 6: sign = match[9], 7: offsetHours = match[10] ?? 0, 8: offsetMinutes = 0 } = match;
  const date = dateBefore(text.substring(index - MAX_DATE_LENGTH, index));
  // A hardware address has such pairs of digits too.
  const isInAddress = !date && /\b[\da-f]{2}:$/i.test(text.substring(index - 4, index));
  if (Number(hour) > 24 || isInAddress) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = (sign === "-" ? -1 : 1) * (60 * Number(offsetHours) + Number(offsetMinutes));
  const seconds = 60 * (60 * hours + Number(minute) - offset) + Number(second);
  return {
    timeMs: (date?.dayMs ?? 0) + 1000 * seconds + 1000 * Number(`0.${fraction}`),
    start: index - (date?.length ?? 0),
    end,
    doubt: date ? 0 : 1,
  };
}

let lastDate: { text: string; date?: { dayMs: number; length: number } } = { text: "" };

/** Line after line has the same date, so the last one is remembered. */
function dateBefore(text: string): typeof lastDate.date {
  if (text === lastDate.text) return lastDate.date;
  lastDate = { text };
  for (const pattern of DATES) {
    const match = pattern.exec(text);
    if (!match) continue;
    const { year = ANY_YEAR, month = "", day } = match.groups ?? {};
    const monthIndex = (Number(month) || MONTHS.indexOf(month.toLowerCase()) + 1) - 1;
    const dayMs = Date.UTC(Number(year), monthIndex, Number(day));
    lastDate.date = { dayMs, length: match[0].length };
    break;
  }
  return lastDate.date;
}

/** A time whose unit only its size tells. In seconds, 1e11 would be the year 5138. */
export function toMilliseconds(time: number): number {
  if (time < 1e11) return time * 1000;
  return time < 1e14 ? time : toMilliseconds(time / 1000);
}
