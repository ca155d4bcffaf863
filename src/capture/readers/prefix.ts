import type { Direction, Side } from "../recording.ts";
import { MAX_PREFIX_LENGTH } from "./time.ts";

const words = (list: string): string => String.raw`(?<![\w/.-])(${list})(?![\w/.-])`;
/** Common words, so they count only as a field's value or right before the message. */
const side = (word: string): string =>
  String.raw`\bdir(ection)?[=:] ?"?${word}\b|(?<![\w/.-])${word}(?=\W*$)`;
const LEFT = String.raw`(?<![\w<=-])(<+[-=]*)(?![\w>=/-])|[←⬅◀↓⬇🔽]`;
const RIGHT = String.raw`(?<![\w/>=<-])([-=]*>+)(?![\w>=])|[→➡►▶↑⬆🔼]`;
const ARROW = String.raw`\s*([-=]*>|→|\sto\s)\s*`;

/** What an arrow or a word says of a frame. */
export interface Marker {
  /** As a client would mean it. */
  direction: Direction;
  /** It names an end, and so means the same whoever wrote it. */
  isFixed?: boolean;
  /** Who would write it. */
  side?: Side;
}

const fixed = (direction: Direction, writer?: Side): Marker => ({
  direction,
  isFixed: true,
  side: writer,
});

/** The first rule that matches decides, so that "received from client" is something it sent. */
const MARKERS = (
  [
    [words(`(server|s)${ARROW}(client|c)|from server`), fixed("receive")],
    [words(`(client|c)${ARROW}(server|s)|to server`), fixed("send")],
    [words("to clients?"), fixed("receive", "server")],
    [words("from client"), fixed("send", "server")],
    [String.raw`://\S+ (->|→)`, fixed("receive")],
    [String.raw`://\S+ (<-|←)(?!>)`, fixed("send")],
    [
      words("(frame)?receive[ds]?|receiving|recv'?d?|rcvd?|rx|incoming|inbound|onmessage"),
      { direction: "receive" },
    ],
    [words("(frame)?sent|sends?|sending|tx|outgoing|outbound"), { direction: "send" }],
    [`${side("in")}|${LEFT}`, { direction: "receive" }],
    [`${side("out")}|${RIGHT}`, { direction: "send" }],
  ] satisfies [string, Marker][]
).map(([pattern, marker]) => ({ pattern: new RegExp(pattern, "iu"), marker }));

const MAX_REMEMBERED = 1000;
const MAX_REMEMBERED_LENGTH = 300;
/** The rules are slow, and a log's lines differ mostly in their digits. */
const remembered = new Map<string, (Marker & { end: number }) | undefined>();

/** The direction that an arrow or a word gives, and where that marker ends. */
export function findDirection(text: string): (Marker & { end: number }) | undefined {
  const shape = text.slice(0, MAX_PREFIX_LENGTH).replace(/\d/g, "0");
  if (remembered.has(shape)) return remembered.get(shape);
  let found: (Marker & { end: number }) | undefined;
  for (const { pattern, marker } of MARKERS) {
    const match = pattern.exec(shape);
    if (!match) continue;
    found = { ...marker, end: match.index + match[0].length };
    break;
  }
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  if (shape.length <= MAX_REMEMBERED_LENGTH) remembered.set(shape, found);
  return found;
}
