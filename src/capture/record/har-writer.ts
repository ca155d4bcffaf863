import {
  closeSync,
  fchmodSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { MIB } from "../../support/limits.ts";
import {
  ENTRY_END,
  entryHead,
  entryStart,
  type Handshake,
  LOG_END,
  LOG_START,
  type Message,
  messageText,
} from "./har-text.ts";

const BUFFER_BYTES = MIB;
const OWNER_ONLY = 0o600;
const BETWEEN_ENTRIES = `${ENTRY_END},`;

export interface Entry {
  /** Gives false, and adds nothing, if the file has no room. */
  add(message: Message): boolean;
  /** The socket closed at this time. */
  end(time: number): void;
}

interface Socket {
  entryStart: string;
  /** Where the file holds its first entry. */
  position?: number;
  openedAt: number;
  closedAt: number;
  /** Where the file holds its messages, a run of them for each write. */
  runs: { position: number; bytes: number }[];
}

/**
 * Writes a HAR that is whole after every write, so that a kill or a full disk loses only what was
 * pending. A HAR keeps a socket's messages together, but a file only grows at its end. So a socket
 * that another has interrupted goes on in a further entry with the same `_socketId`, and
 * `joinEntries` puts those together at the end.
 */
export class HarWriter {
  readonly #path: string;
  readonly #fd: number;
  readonly #sockets: Socket[] = [];
  /** The messages that are not on disk yet. */
  readonly #pending = new Map<Socket, string[]>();
  #pendingBytes = 0;
  /** The socket whose entry is the file's last. */
  #last: Socket | undefined;
  #entries = 0;
  /** The file's length without its closing brackets. */
  #length = 0;
  #closing = "";
  readonly #maxBytes: number;

  constructor(path: string, overwrite: boolean, maxBytes: number) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Error("it is not a regular file");
    }
    mkdirSync(dirname(path), { recursive: true });
    this.#fd = openSync(path, overwrite ? "w+" : "wx+", OWNER_ONLY);
    // A file that is overwritten would keep its mode.
    if (overwrite) fchmodSync(this.#fd, OWNER_ONLY);
    this.#path = realpathSync(path);
    this.#maxBytes = maxBytes;
    this.#append(LOG_START, LOG_END);
  }

  /** Starts an entry, if the file has room. */
  addSocket(handshake: Handshake): Entry | undefined {
    const times = { openedAt: handshake.time, closedAt: Infinity };
    const socket: Socket = { entryStart: entryStart(handshake), ...times, runs: [] };
    if (!this.#queue(socket)) return undefined;
    this.#sockets.push(socket);
    return {
      add: (message) => {
        if (!this.#queue(socket, messageText(message))) return false;
        if (this.#pendingBytes > BUFFER_BYTES) this.flush();
        return true;
      },
      end(time) {
        socket.closedAt = time;
      },
    };
  }

  flush(): void {
    for (const [socket, messages] of this.#pending) {
      const isNewEntry = socket !== this.#last;
      const run = messages.join(",");
      const between = this.#last ? BETWEEN_ENTRIES : "";
      socket.position ??= this.#length + between.length;
      const comma = socket.runs.length > 0 ? "," : "";
      this.#append((isNewEntry ? between + socket.entryStart : comma) + run, ENTRY_END + LOG_END);
      const bytes = Buffer.byteLength(run);
      if (bytes > 0) socket.runs.push({ position: this.#length - bytes, bytes });
      if (isNewEntry) this.#entries++;
      this.#last = socket;
    }
    this.#pending.clear();
    this.#pendingBytes = 0;
  }

  /** Saves how long each socket was open, since a quiet end is a part of its rate. */
  finish(time: number): void {
    this.flush();
    for (const socket of this.#sockets) {
      const head = entryHead(Math.min(time, socket.closedAt) - socket.openedAt);
      socket.entryStart = head + socket.entryStart.slice(head.length);
      this.#writeAt(socket.position as number, Buffer.from(head));
    }
  }

  /** Gives each socket one entry, in a copy that then replaces the file. A failure changes nothing. */
  joinEntries(): void {
    if (this.#entries === this.#sockets.length) return;
    const draft = `${this.#path}.${process.pid}.joining`;
    const fd = openSync(draft, "wx", OWNER_ONLY);
    try {
      writeFileSync(fd, LOG_START);
      for (const [index, { entryStart, runs }] of this.#sockets.entries()) {
        writeFileSync(fd, (index > 0 ? BETWEEN_ENTRIES : "") + entryStart);
        for (const [at, { position, bytes }] of runs.entries()) {
          const commaAndRun = Buffer.alloc(1 + bytes, ",");
          readSync(this.#fd, commaAndRun, 1, bytes, position);
          writeFileSync(fd, commaAndRun.subarray(at > 0 ? 0 : 1));
        }
      }
      writeFileSync(fd, ENTRY_END + LOG_END);
      fsyncSync(fd);
      renameSync(draft, this.#path);
    } finally {
      closeSync(fd);
      rmSync(draft, { force: true });
    }
  }

  close(): void {
    closeSync(this.#fd);
  }

  #queue(socket: Socket, message?: string): boolean {
    const messages = this.#pending.get(socket);
    const entryBytes = messages ? 0 : Buffer.byteLength(BETWEEN_ENTRIES + socket.entryStart);
    const bytes = entryBytes + (message ? 1 + Buffer.byteLength(message) : 0);
    const fileBytes = this.#length + this.#pendingBytes + (ENTRY_END + LOG_END).length;
    if (fileBytes + bytes > this.#maxBytes) return false;
    this.#pendingBytes += bytes;
    if (!messages) this.#pending.set(socket, message ? [message] : []);
    else if (message) messages.push(message);
    return true;
  }

  /**
   * Adds all of the text to the file, or none. A kill can cut a long write short, so the few bytes
   * that replace the old closing brackets go last.
   */
  #append(text: string, closing: string): void {
    const bytes = Buffer.from(text + closing);
    const oldEnd = this.#length + this.#closing.length;
    try {
      this.#writeAt(oldEnd, bytes.subarray(this.#closing.length));
      this.#writeAt(this.#length, bytes.subarray(0, this.#closing.length));
    } catch (error) {
      ftruncateSync(this.#fd, oldEnd);
      throw error;
    }
    this.#length += bytes.length - closing.length;
    this.#closing = closing;
  }

  /** A disk that is nearly full takes only some of the bytes at a time. */
  #writeAt(position: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.#fd, bytes, done, bytes.length - done, position + done);
    }
  }
}
