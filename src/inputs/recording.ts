import { InputError } from "../errors.ts";
import type { Payload } from "../formats/format.ts";

/** As the client saw it. */
export type Direction = "send" | "receive";

/** What went over a socket in one piece. */
export interface Frame {
  payload: Payload;
  direction?: Direction;
  timeMs?: number;
  /** Where it is in its file, for `Recording.place` to put in words. */
  position: number;
}

/** The frames of one file, or of one socket in it, and all that there is to say of reading them. */
export class Recording {
  readonly frames: Frame[] = [];
  /** Counts, by a noun that takes a plural s. */
  readonly skipped = new Map<string, number>();
  /** Sentences for the summary. */
  readonly notes: string[] = [];
  /** Saved in the result, so they quote nothing from the file. */
  readonly warnings: string[] = [];

  constructor(
    readonly file: string,
    /** How the messages were laid out, as in "Read 5 messages (…)". */
    public form: string,
    readonly place: (position: number) => string,
    /** Counts a file's sockets from 1. */
    readonly socket?: number,
  ) {}

  get label(): string {
    return this.socket ? `${this.file}, socket ${this.socket}` : this.file;
  }

  skip(what: string): void {
    this.skipped.set(what, (this.skipped.get(what) ?? 0) + 1);
  }

  errorAt(position: number, problem: string): InputError {
    return new InputError(`${this.label}, ${this.place(position)}: ${problem}`);
  }
}
