/** Controls, line separators, bidi codes and lone surrogates: all can disguise the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** The text on one line, with every code that a terminal would obey written out as an escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (code) => {
    const point = code.charCodeAt(0);
    const hex = point.toString(16);
    return point <= 0xff ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`;
  });
}
