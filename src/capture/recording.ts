import type { Payload } from "../codec/formats/format.ts";
import { InputError } from "../support/errors.ts";

/** As the client saw it. */
export type Direction = "send" | "receive";

/** Who wrote a log. */
export type Side = "client" | "server";

/** What went over a socket in one piece. */
export interface Frame {
  payload: Payload;
  /** The payload's size, or the size that a log states for a frame that it does not show. */
  bytes: number;
  direction?: Direction;
  timeMs?: number;
  /** As it crossed the socket, WebSocket header included. */
  wireBytes?: number;
  /** What a log says beside it, from which its time and its client are read. */
  label?: string;
  /** Which of its connections a log says that it belongs to. */
  client?: string;
  /** Where it is in its file, for `Recording.place` to put in words. */
  position: number;
}

export type TimedFrame = Frame & { timeMs: number };

export interface Socket {
  /** Counts a file's sockets from 1. Absent where a file can only describe one. */
  number?: number;
  /** Used only to recognise a reconnection, and never shown. */
  url?: string;
  /** The server's Sec-WebSocket-Extensions header. Absent where the file has no handshake. */
  extensions?: string;
  /** The subprotocol that the server chose, or the codec that a socket.io parser agreed on. */
  protocol?: string;
  /** When it closed, where the file says so. */
  closeMs?: number;
  /** The application sent its frames as one deflate stream, with this window. */
  streamWindowBits?: number;
}

/** The frames of one socket, or of a log that names none, and what happened in reading them. */
export class Recording {
  frames: Frame[] = [];
  /** It shares its client with no other recording, as a relay's socket or a server's connection. */
  isOwnClient = false;
  /** Whose log it was taken to be. */
  side?: Side;
  /** Counts, by a noun that takes a plural s. */
  readonly skipped = new Map<string, number>();
  /** The bytes of skipped traffic. Heartbeats, control frames and headings are not counted. */
  lostBytes = 0;
  lostFrames = 0;
  /** What to do about the lost bytes, or about a file with no messages. */
  remedy?: string;
  /** Sentences for the summary. */
  readonly notes = new Set<string>();
  /** Saved in the result, so they quote nothing from the file. */
  readonly warnings = new Set<string>();

  constructor(
    readonly file: string,
    /** How the messages were laid out, as in "Read 5 messages (…)". */
    readonly form: string,
    readonly place: (position: number) => string,
    readonly socket?: Socket,
  ) {}

  get label(): string {
    return this.socket?.number ? `${this.file}, socket ${this.socket.number}` : this.file;
  }

  skip(what: string, lostBytes = 0): void {
    this.skipped.set(what, (this.skipped.get(what) ?? 0) + 1);
    this.lostBytes += lostBytes;
    if (lostBytes > 0) this.lostFrames++;
  }

  /** Takes over all that another recording has to say, but not its frames. */
  inherit({ skipped, lostBytes, lostFrames, remedy, notes, warnings }: Recording): this {
    for (const [what, count] of skipped)
      this.skipped.set(what, (this.skipped.get(what) ?? 0) + count);
    for (const note of notes) this.notes.add(note);
    for (const warning of warnings) this.warnings.add(warning);
    this.lostBytes += lostBytes;
    this.lostFrames += lostFrames;
    this.remedy ??= remedy;
    return this;
  }

  errorAt(position: number, problem: string): InputError {
    return new InputError(`${this.label}, ${this.place(position)}: ${problem}`);
  }
}
