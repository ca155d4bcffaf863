import type { Direction } from "../recording.ts";

/** Only this much text before a message is searched, so that a long line takes no longer. */
export const MAX_PREFIX_LENGTH = 10_000;

const words = (list: string): string => String.raw`(?<![\w/.-])(${list})(?![\w/.-])`;
/** Common words, so they count only as a field's value or right before the message. */
const side = (word: string): string =>
  String.raw`\bdir(ection)?[=:] ?"?${word}\b|(?<![\w/.-])${word}(?=\W*$)`;
const LEFT = String.raw`(?<![\w<=-])(<+[-=]*)(?![\w>=/-])|[←⬅◀↓⬇🔽]`;
const RIGHT = String.raw`(?<![\w/>=<-])([-=]*>+)(?![\w>=])|[→➡►▶↑⬆🔼]`;
const ARROW = String.raw`\s*([-=]*>|→|\sto\s)\s*`;

/** The first rule that matches decides, so that "received from client" is something it sent. */
const MARKERS = (
  [
    [words(`(server|s)${ARROW}(client|c)|to client|from server`), "receive"],
    [words(`(client|c)${ARROW}(server|s)|from client|to server`), "send"],
    [String.raw`://\S+ (->|→)`, "receive"],
    [String.raw`://\S+ (<-|←)(?!>)`, "send"],
    [
      words("(frame)?receive[ds]?|receiving|recv'?d?|rcvd?|rx|incoming|inbound|onmessage"),
      "receive",
    ],
    [words("(frame)?sent|sends?|sending|tx|outgoing|outbound"), "send"],
    [`${side("in")}|${LEFT}`, "receive"],
    [`${side("out")}|${RIGHT}`, "send"],
  ] as const
).map(([pattern, direction]) => ({ pattern: new RegExp(pattern, "iu"), direction }));

const CLOCK =
  /(?:(\d{4})[-/](\d\d)[-/](\d\d)[T _])?(?<![\d:])(\d\d?):(\d\d):(\d\d)(?:[.,:](\d+))?(?:Z|[+-]\d\d:?\d\d| ?[AP]M)?/;
/** Seconds since 1970, or thousandths, millionths or billionths of them. */
const EPOCH = /(?<![\w.])[12]\d{9}(\d{3}){0,3}(\.\d+)?(?!\w)/;

/** The direction that an arrow or a word gives, and where that marker ends. */
export function findDirection(text: string): { direction: Direction; end: number } | undefined {
  for (const { pattern, direction } of MARKERS) {
    const match = pattern.exec(text.slice(0, MAX_PREFIX_LENGTH));
    if (match) return { direction, end: match.index + match[0].length };
  }
  return undefined;
}

/** The first time in a text, and where it ends. Only differences between times matter. */
export function findTime(text: string): { timeMs: number; end: number } | undefined {
  const head = text.slice(0, MAX_PREFIX_LENGTH);
  const clock = CLOCK.exec(head);
  const match = clock ?? EPOCH.exec(head);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  if (!clock) return { timeMs: toMilliseconds(Number(match[0])), end };
  const [, year = 1970, month = 1, day = 1, hour, minute, second, fraction = 0] = clock;
  const whole = Date.UTC(+year, +month - 1, +day, Number(hour), Number(minute), Number(second));
  return { timeMs: whole + Number(`0.${fraction}`) * 1000, end };
}

/** A time whose unit only its size tells. In seconds, 1e11 would be the year 5138. */
export function toMilliseconds(time: number): number {
  if (time < 1e11) return time * 1000;
  return time < 1e14 ? time : toMilliseconds(time / 1000);
}
