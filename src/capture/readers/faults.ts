import { OVER_LIMIT, type ScanFault } from "../json-scanner.ts";

/** What people print in place of JSON, by the text at the first fault. */
const MISTAKES: [RegExp, string][] = [
  [
    /^-?(NaN|Infinity)\b/,
    "NaN and Infinity are not JSON, and a browser refuses them. Send null instead; in Python, json.dumps(message, allow_nan=False) finds them.",
  ],
  [
    /^([bu]?'|(True|False|None)\b)/,
    "this is Python's printed form, not JSON. Log json.dumps(message), or in JavaScript JSON.stringify(message).",
  ],
  [
    /^([a-z_$][\w$]*: |(object )?(Object|Array)\]|undefined\b)/i,
    "this is JavaScript's printed form, not JSON. Log JSON.stringify(message).",
  ],
  [/^[“”]/, "these are typographic quotes, not JSON's. Copy the messages again as plain text."],
  [/^(\.\.\.|…)/, "the message was shortened. Log whole messages."],
];

/** The cause of a fault and its remedy. It quotes nothing from the text. */
export function describeFault(text: string, { cause, offset, expected }: ScanFault): string {
  if (cause === "depth" || cause === "size") return OVER_LIMIT[cause];
  if (cause === "end")
    return "the file ends inside the JSON that starts here. Save or copy it again.";
  // The scanner takes "nan" for a misspelt "null", and stops inside the word.
  const wordStart = offset - (/[a-z]*$/.exec(text.substring(offset - 4, offset))?.[0].length ?? 0);
  const found = text.slice(wordStart, offset + 80);
  const remedy = MISTAKES.find(([pattern]) => pattern.test(found))?.[1];
  const lineStart = Math.max(
    text.lastIndexOf("\n", offset - 1),
    text.lastIndexOf("\r", offset - 1),
  );
  return (
    remedy ??
    `not valid JSON at column ${offset - lineStart}, where ${expected} should be. Fix or remove that message.`
  );
}

/** Puts an offset in words, as the line that holds it. */
export function linesOf(text: string): (offset: number) => string {
  return (offset) => {
    const ends = text.slice(0, offset).matchAll(/\r\n?|\n/g);
    return `line ${ends.reduce((count) => count + 1, 1)}`;
  };
}
