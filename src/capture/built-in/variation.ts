import type { Random } from "../../support/random.ts";

const WORDS = `a I an at be by do go if in is it my no of on or so to up we all and are but can day
  for get has how new not now one our out see the two was way you also back been call come each
  from good have here just like long make more next only open over some team than that time very
  week well when will with work about after again could early every first great house later light
  never other place right small sound still their thing today under water where world always
  answer before better change family friend little market minute number people period report
  second should simple window another between evening example general morning nothing picture
  problem several station through weather`.split(/\s+/);
const LONGEST_WORD = 7;
const WORDS_BY_LENGTH = Map.groupBy(WORDS, (word) => word.length);

/** Makes values like those of the published message: as long, with other letters and digits. */
export interface Variation {
  /** Words, as long in all as the original. */
  text(original: string): string;
  /** Keeps the punctuation, and swaps each word and each run of digits for one of its length. */
  pattern(original: string): string;
  /** Keeps the sign, the number of digits and the place of the point. */
  number(original: number): number;
  uuid(original: string): string;
  /** A time or a date in the year after the original, written to the same precision. */
  time(original: string): string;
}

/** The first message of a workload is the published one, unchanged. */
export const NO_VARIATION: Variation = {
  text: (original) => original,
  pattern: (original) => original,
  number: (original) => original,
  uuid: (original) => original,
  time: (original) => original,
};

export function seededVariation(random: Random): Variation {
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = (words: string[] = []) => words[below(words.length)] as string;
  const digits = (text: string) => text.replace(/\d/g, () => String(below(10)));

  function words(length: number, separator: string): string {
    if (length <= LONGEST_WORD) return pick(WORDS_BY_LENGTH.get(length));
    const word = pick(WORDS);
    const rest = length - word.length - separator.length;
    return rest > 0 ? word + separator + words(rest, separator) : words(length, separator);
  }

  function wordsLike(original: string, separator: string): string {
    const text = words(original.length, separator);
    return /^[A-Z]/.test(original) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  }

  return {
    text: (original) => original.replace(/^.*\w/, (body) => wordsLike(body, " ")),
    pattern: (original) => digits(original.replace(/[a-z]+/gi, (word) => wordsLike(word, ""))),
    // The first digit stays, so that the magnitude does too, and with it a varint's length.
    number: (original) =>
      Number(
        String(original).replace(/(?<=\d).+|^[1-9]$/, (rest) =>
          digits(rest).replace(/0$/, () => String(1 + below(9))),
        ),
      ),
    // The version and the variant stay.
    uuid: (original) =>
      original.replace(/\w/g, (digit, at) =>
        at === 14 || at === 19 ? digit : below(16).toString(16),
      ),
    time(original) {
      const later = new Date(Date.parse(original) + below(365 * 86_400) * 1000).toISOString();
      return later.slice(0, Math.min(original.length, 19)) + digits(original.slice(19));
    },
  };
}
