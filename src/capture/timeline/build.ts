import { sum } from "../../support/statistics.ts";
import type { Connection, Message } from "../messages.ts";
import type { Frame } from "../recording.ts";
import { observeCompression } from "./compression.ts";
import { FrameContents } from "./contents.ts";
import { findSessions, type Session, type SocketLife } from "./sessions.ts";
import type { Timeline, TimelineFrame } from "./timeline.ts";
import { clockStepOf, doubtAbout, fillTimes } from "./trust.ts";

/** What the file shows as a whole, where the timeline may hold only a part. */
export interface Span {
  clients: number;
  sessions: number;
  seconds?: number;
  /** Why there are no seconds. Absent if the file has no times at all. */
  doubt?: string;
}

interface Placed {
  frame: Frame;
  socket: number;
  opening: boolean;
}

/** `samples` are the connections' messages, or those of them that `--kind` keeps. */
export function buildTimeline(
  connections: Connection[],
  samples: Message[],
): { timeline: Timeline; span: Span } {
  const recordings = connections.map(({ recording }) => recording);
  const isWhole = samples.length === sum(connections.map(({ messages }) => messages.length));
  const pieces = connections.flatMap((connection) => connection.pieces);
  const contents = new FrameContents(pieces, samples, isWhole);
  const isTimed = fillTimes(recordings);
  const clients = findSessions(recordings, isTimed, (frame) => !contents.isControl(frame));
  const clockStepMs = isTimed ? clockStepOf(recordings) : undefined;
  const hasTimes = recordings.some(({ frames }) =>
    frames.some(({ timeMs }) => timeMs !== undefined),
  );
  const partlyTimed = hasTimes ? "too many frames have no time" : undefined;
  const doubt = clockStepMs ? doubtAbout(clients, clockStepMs) : partlyTimed;
  const hasRate = isTimed && !doubt;

  const layout = new Layout(contents, hasRate);
  for (const sessions of clients) layout.addClient(sessions);
  const { frames, sockets, openingBytes } = layout;
  const all = clients.flat();
  const compressions = observeCompression(
    sockets.map(({ life }) => life.recording.socket),
    frames,
  );
  const envelopes = [...new Set(connections.flatMap((connection) => connection.envelopes))];
  const timeline: Timeline = {
    frames,
    sockets: sockets.map(({ client }, index) => ({ client, ...compressions[index] })),
    clients: layout.clients,
    sessions: all.length * (openingBytes.read / openingBytes.all || 1),
    seconds: hasRate ? layout.totalMs / 1000 : undefined,
    clockStepMs,
    side: recordings.find(({ side }) => side)?.side,
    showsCompression:
      recordings.some(({ socket }) => socket?.extensions !== undefined) ||
      frames.some(({ wireBytes }) => wireBytes),
    envelopes: envelopes.map(({ name, textOnly, needs }) => ({
      name,
      ...(textOnly && { textOnly }),
      ...(needs && { needs }),
    })),
  };
  const seconds = hasRate ? sum(all.map(({ lengthMs }) => lengthMs)) / 1000 : undefined;
  return { timeline, span: { clients: clients.length, sessions: all.length, seconds, doubt } };
}

/** Lays each client's sessions end to end. */
class Layout {
  readonly frames: TimelineFrame[] = [];
  readonly sockets: { client: number; life: SocketLife }[] = [];
  readonly openingBytes = { read: 0, all: 0 };
  clients = 0;
  totalMs = 0;

  constructor(
    private readonly contents: FrameContents,
    private readonly hasRate: boolean,
  ) {}

  addClient(sessions: Session[]): void {
    let clockMs = 0;
    const sockets = this.sockets.length;
    for (const session of sessions) clockMs += this.addSession(session, clockMs);
    this.totalMs += clockMs;
    if (this.sockets.length > sockets) this.clients++;
  }

  /** Gives the time that it takes up. */
  private addSession(session: Session, clockMs: number): number {
    const { contents, hasRate, openingBytes } = this;
    const placed = this.place(session);
    const steady = placed.filter(({ opening }) => !opening);
    const { lengthMs, times } = closeGaps(session, steady, contents);
    let [at, timeMs] = [0, 0];
    for (const { frame, socket, opening } of placed) {
      if (opening) {
        openingBytes.all += frame.bytes;
        if (contents.wasRead(frame)) openingBytes.read += frame.bytes;
      } else timeMs = times[at++] as number;
      const held = contents.of(frame);
      if (!held) continue;
      const one: TimelineFrame = Object.assign(held, {
        socket,
        direction: frame.direction ?? "receive",
      });
      if (hasRate) one.timeMs = clockMs + timeMs;
      if (frame.timeMs !== undefined) one.clockMs = frame.timeMs;
      if (opening) one.opening = true;
      this.frames.push(one);
    }
    return lengthMs;
  }

  private place({ sockets, lengthMs }: Session): Placed[] {
    const { contents, hasRate } = this;
    // A socket that was open for a moment has nothing but its opening.
    const isAllOpening = hasRate && lengthMs === 0;
    const placed = sockets.flatMap((life) => {
      const isRead = life.frames.some((frame) => contents.wasRead(frame));
      const socket = isRead ? this.sockets.push({ client: this.clients, life }) - 1 : -1;
      return life.frames.map((frame, index) => {
        const opening = isAllOpening || index < life.burst || contents.isHandshake(frame);
        return { frame, socket, opening };
      });
    });
    if (sockets.length === 1 || !hasRate) return placed;
    return placed.sort((a, b) => (a.frame.timeMs as number) - (b.frame.timeMs as number));
  }
}

/**
 * The frames' times from their session's start. Where only some were read, the session shrinks by
 * the same share, which keeps its rate, and the time of the others is cut out.
 */
function closeGaps(
  { startMs, lengthMs }: Session,
  steady: Placed[],
  contents: FrameContents,
): { lengthMs: number; times: number[] } {
  const times = steady.map(({ frame: { timeMs = 0 } }) =>
    Math.min(Math.max(timeMs - startMs, 0), lengthMs),
  );
  const isRead = steady.map(({ frame }) => contents.wasRead(frame));
  if (!isRead.includes(false)) return { lengthMs, times };
  let readMs = 0;
  const closed = times.map((timeMs, at) => {
    const before = readMs;
    if (isRead[at]) readMs += (times[at + 1] ?? lengthMs) - timeMs;
    return before;
  });
  const keptMs = (lengthMs * isRead.filter(Boolean).length) / steady.length;
  return { lengthMs: keptMs, times: closed.map((timeMs) => (timeMs * keptMs) / (readMs || 1)) };
}
