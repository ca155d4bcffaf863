import type { Frame, Recording } from "../recording.ts";
import { findDirection } from "./prefix.ts";
import { findTimes } from "./time.ts";

/** After `=` or `#` any word is an id. Elsewhere it needs a digit, and no unit after it. */
const idAfter = (names: string): RegExp =>
  new RegExp(
    String.raw`\b(?:${names})(?:[ _.-]?(?:id|addr(?:ess)?))?"?(?: ?[=#] ?"?([\w.:/@+-]*\w)|(?:: ?|[ ([-]+)?["']?([\w.:/-]*\d[\w.-]*)(?![\w.-]| ?(?:bytes|[kKM]?B|ms)\b))`,
    "i",
  );

export const CONNECTION_NAMES = "conn|connection|client|socket|sock|session|sid|cid|peer|remote|ws";
export const USER_NAMES = "user|uid|player|device|subscriber|account";
const CONNECTION_ID = idAfter(CONNECTION_NAMES);
/** In a client's log these name the server, or whom a message is about. */
const SERVER_IDS = [
  /(\b\d+(?:\.\d+){3}'?(?::|, )\d+|\[[\da-f:.]+\]:\d+)/i,
  idAfter(USER_NAMES),
  /\b(?:to|from) client ([\w.@-]+):/i,
  /\b([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/i,
  /\[((?=\d*[a-f])[\da-f]{6,})\]/i,
  /\b(?:send|sent|recv|received)(?: to| from)? ((?=[a-z_-]*\d)[a-z][\w-]*):/i,
];

const LINES_EXAMINED = 200;
const MIN_NAMED_SHARE = 0.8;
/** Unless it is called a connection's, an id with fewer frames on average is a request's. */
const MIN_FRAMES_PER_CLIENT = 3;
/** The copies of a broadcast are logged within this time of one another. */
const MAX_BROADCAST_MS = 50;
const MIN_BROADCASTS = 5;

/** Tells a log's connections apart, and puts each one's frames together. */
export function settleClients(log: Recording): void {
  const { frames, side } = log;
  const patterns = side === "server" ? [CONNECTION_ID, ...SERVER_IDS] : [CONNECTION_ID];
  const counts = patterns.values().map((pattern) => nameClients(log, pattern));
  let isNamed = false;
  const hasSeveral = counts.some((count) => {
    isNamed ||= count > 0;
    return count > 1;
  });
  if (!hasSeveral && splitBroadcasts(frames))
    log.notes.add(
      "Each message is logged several times in a row, so each copy is taken as another client's.",
    );
  else if (!hasSeveral) {
    if (side === "server" && !isNamed && frames[0]?.timeMs !== undefined)
      log.notes.add(
        "The lines name no connection, such as conn=7, so all are taken as one client's.",
      );
    return;
  }
  log.frames = [...Map.groupBy(frames, ({ client }) => client).values()].flat();
}

/** Gives how many clients the pattern finds, and marks the frames if that is several. */
function nameClients({ frames, side }: Recording, pattern: RegExp): number {
  const idOf = ({ label = "", bytes }: Frame): string | undefined => {
    const [, given, loose] = pattern.exec(label) ?? [];
    return given ?? (loose === String(bytes) ? undefined : loose);
  };
  const isId = (frame: Frame): boolean => {
    const [id, label = ""] = [idOf(frame), frame.label];
    const isTime = findTimes(label).some(
      ({ start }) => id && label.startsWith(id, start) && id.length > 7,
    );
    return id !== undefined && !isTime && !findDirection(id);
  };
  const examined = frames.slice(0, LINES_EXAMINED);
  if (examined.filter(isId).length < MIN_NAMED_SHARE * examined.length) return 0;
  const ids = frames.map(idOf);
  const count = new Set(ids.filter((id) => id !== undefined)).size;
  // A client may call its own sockets by what they carry, as in socket=chat.
  if (side !== "server" && !ids.some((id) => /\d/.test(id ?? ""))) return 0;
  if (pattern !== CONNECTION_ID && frames.length < MIN_FRAMES_PER_CLIENT * count) return 0;
  let client = ids.find((id) => id !== undefined);
  for (const [index, frame] of count > 1 ? frames.entries() : []) {
    client = ids[index] ?? client;
    frame.client = client;
  }
  return count;
}

/** A server that logs each write logs a broadcast once for each client. Tells whether this one did. */
function splitBroadcasts(frames: Frame[]): boolean {
  const received = frames.filter(({ direction }) => direction !== "send");
  const copies: number[] = [];
  const broadcasts = new Set<unknown>();
  for (const [at, { payload, timeMs }] of received.entries()) {
    const before = received[at - 1];
    const isCopy =
      payload === before?.payload &&
      Math.abs((timeMs ?? Number.NaN) - (before.timeMs ?? 0)) <= MAX_BROADCAST_MS;
    copies.push(isCopy ? (copies[at - 1] as number) + 1 : 0);
    if (copies[at] === 1) broadcasts.add(payload);
  }
  // A feed that often repeats itself, as with an unchanged price, has few different repeats.
  const runs = copies.filter((copy) => copy === 0).length;
  if (broadcasts.size < MIN_BROADCASTS || 2 * broadcasts.size <= runs) return false;
  for (const frame of frames) frame.client = "0";
  for (const [at, frame] of received.entries()) frame.client = String(copies[at]);
  return true;
}
