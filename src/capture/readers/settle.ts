import { sum } from "../../support/statistics.ts";
import type { FileOptions } from "../options.ts";
import type { Direction, Frame, Recording, Side } from "../recording.ts";
import { settleClients } from "./clients.ts";
import { settleClock } from "./clock.ts";
import { findDirection } from "./prefix.ts";
import type { Source } from "./reader.ts";

const LINES_EXAMINED = 200;
/** Loggers whose name says that a server wrote the line. */
const SERVER_LOGGER = /\b(websockets\.server|uvicorn|engineio\.server)\b/;

/** Decides what only a whole log shows: whose it is, what its clock is, and who its clients are. */
export function settleLog(log: Recording, { options }: Source): Recording {
  const going = (direction?: Direction): Frame[] =>
    log.frames.filter((frame) => frame.direction === direction);
  const holdsJson = ({ payload }: Frame): boolean => /[[{]/.test(String(payload));
  const [sent, received, unmarked] = [going("send"), going("receive"), going(undefined)];
  const [sends, receives, others] = [sent, received, unmarked].map(
    (frames) => frames.filter(holdsJson).length,
  ) as [number, number, number];

  if (sends + receives > 0) settleSide(log, options, receives + others === 0);
  else if (options.side) log.side = options.side;
  const bytesOf = (frames: Frame[]): number => sum(frames.map(({ bytes }) => bytes));
  if (!options.side && log.side === "client" && receives > 0 && bytesOf(sent) > bytesOf(received)) {
    log.warnings.add(
      "the log sent more than it received, and was read as a client's. If a server wrote it, add --side server.",
    );
  }
  if (sends + receives > others && (receives > 0 || others === 0)) {
    log.frames = log.frames.filter(({ direction }) => direction);
    for (const _ of unmarked) log.skip("other line");
  }
  settleClock(log.frames);
  settleClients(log);
  return log;
}

/** Turns the marks, which were read as a client would mean them, if a server wrote them. */
function settleSide(log: Recording, options: FileOptions, onlySends: boolean): void {
  const labels = log.frames
    .values()
    .filter(({ direction }) => direction !== undefined)
    .take(LINES_EXAMINED)
    .map(({ label = "" }) => label)
    .toArray();
  const holdsForMost = (test: (label: string) => unknown): boolean =>
    2 * labels.filter(test).length > labels.length;
  const isFixed = holdsForMost((label) => findDirection(label)?.isFixed);
  let side: Side = "client";
  if (holdsForMost((label) => findDirection(label)?.side === "server" || SERVER_LOGGER.test(label)))
    side = "server";
  // This is a server's log of what it sent, or the arrow is only punctuation.
  const isBroadcast = onlySends && !isFixed && !options.direction && !options.side;
  log.side = options.side ?? (isBroadcast ? "server" : side);

  const other = log.side === "client" ? "server" : "client";
  const hint = isFixed || options.side ? "" : `; --side ${other} turns it around`;
  const cause = isBroadcast ? ", since every message is marked as sent" : "";
  log.notes.add(`Taken as a ${log.side}'s log${cause}${hint}.`);
  for (const frame of log.side === "server" ? log.frames : []) {
    if (frame.direction && !findDirection(frame.label ?? "")?.isFixed)
      frame.direction = frame.direction === "send" ? "receive" : "send";
  }
}
