import {
  appendFileSync,
  closeSync,
  ftruncateSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { MIB } from "../../support/limits.ts";
import { VERSION } from "../../support/package.ts";

export type Direction = "send" | "receive";

const BUFFER_BYTES = MIB;
const LOG_START = `{"log":{"version":"1.2","creator":{"name":"wirebench","version":"${VERSION}"},"entries":[`;
const ENTRY_END = "\n]}";
const LOG_END = "]}}\n";

/** An entry, open at its list of frames. The HAR format requires the empty fields. */
function entryStart({ origin, pathname }: URL, extensions: string): string {
  const empty = { httpVersion: "HTTP/1.1", headers: [], cookies: [], headersSize: -1, bodySize: 0 };
  const content = { size: 0, mimeType: "x-unknown" };
  const entry = {
    startedDateTime: new Date().toISOString(),
    time: 0,
    request: { method: "GET", url: origin + pathname, queryString: [], ...empty },
    response: {
      status: 101,
      statusText: "Switching Protocols",
      content,
      redirectURL: "",
      ...empty,
    },
    cache: {},
    timings: { send: 0, wait: 0, receive: 0 },
    _resourceType: "websocket",
    _webSocketExtensions: extensions,
    _webSocketMessages: [],
  };
  return JSON.stringify(entry).slice(0, -"]}".length);
}

function frameText(type: Direction, payload: Buffer, isBinary: boolean): string {
  const time = Math.round((performance.timeOrigin + performance.now()) * 1000) / 1e6;
  const [opcode, data] = isBinary ? [2, payload.toString("base64")] : [1, payload.toString()];
  return JSON.stringify({ type, time, opcode, data });
}

/** Adds a frame to a socket's entry. Gives false, and adds nothing, if the file has no room. */
export type AddFrame = (direction: Direction, payload: Buffer, isBinary: boolean) => boolean;

/**
 * Writes a HAR in Chrome's layout, in bounded memory. A HAR keeps a socket's frames together, so
 * the first socket goes straight into the file, and the others wait in a folder beside it until
 * `finish`. The closing brackets follow every write, so even a failed one leaves whole JSON.
 */
export class HarWriter {
  readonly #path: string;
  readonly #fd: number;
  /** The length of the file's complete frames, and the brackets that close them. */
  #whole = { length: 0, closing: "" };
  #spoolFolder: string | undefined;
  /** By socket, the text that is not on disk yet. */
  readonly #pending = new Map<number, string>();
  #pendingBytes = 0;
  #room: number;
  #sockets = 0;

  constructor(path: string, overwrite: boolean, maxBytes: number) {
    mkdirSync(dirname(path), { recursive: true });
    this.#path = path;
    this.#fd = openSync(path, overwrite ? "w" : "wx");
    this.#room = maxBytes - (LOG_START + ENTRY_END + LOG_END).length;
    this.#append([Buffer.from(LOG_START)], LOG_END);
  }

  /** Starts an entry. Of the URL it keeps no credentials and no query. */
  addSocket(url: URL, extensions: string): AddFrame {
    const socket = this.#sockets;
    const start = `${socket > 0 ? `${ENTRY_END},` : ""}\n${entryStart(url, extensions)}`;
    if (!this.#queue(socket, start)) return () => false;
    this.#sockets++;
    let separator = "\n";
    return (...frame) => {
      if (!this.#queue(socket, separator + frameText(...frame))) return false;
      separator = ",\n";
      if (this.#pendingBytes > BUFFER_BYTES) this.flush();
      return true;
    };
  }

  flush(): void {
    for (const [socket, text] of this.#pending) {
      if (socket === 0) this.#append([Buffer.from(text)]);
      else appendFileSync(this.#spoolOf(socket), text);
    }
    this.#pending.clear();
    this.#pendingBytes = 0;
  }

  /** Moves the waiting sockets into the file. Not to be called after a failed write. */
  finish(): void {
    this.flush();
    for (let socket = 1; socket < this.#sockets; socket++) {
      this.#append(chunksOf(this.#spoolOf(socket)));
      rmSync(this.#spoolOf(socket));
    }
  }

  close(): void {
    closeSync(this.#fd);
    if (this.#spoolFolder) rmSync(this.#spoolFolder, { recursive: true, force: true });
  }

  #queue(socket: number, text: string): boolean {
    const bytes = Buffer.byteLength(text);
    if (bytes > this.#room) return false;
    this.#room -= bytes;
    this.#pendingBytes += bytes;
    this.#pending.set(socket, (this.#pending.get(socket) ?? "") + text);
    return true;
  }

  #spoolOf(socket: number): string {
    this.#spoolFolder ??= mkdtempSync(`${this.#path}.sockets-`);
    return join(this.#spoolFolder, String(socket));
  }

  /** Adds all of the chunks to the file, or none. */
  #append(chunks: Iterable<Uint8Array>, closing = ENTRY_END + LOG_END): void {
    let { length } = this.#whole;
    try {
      for (const chunk of chunks) length = this.#writeAt(length, chunk);
      this.#writeAt(length, Buffer.from(closing));
      this.#whole = { length, closing };
    } catch (error) {
      // The old brackets go back where they were, which needs no free space.
      ftruncateSync(this.#fd, this.#writeAt(this.#whole.length, Buffer.from(this.#whole.closing)));
      throw error;
    }
  }

  /** Gives the position after the bytes. A disk that is nearly full takes only some at a time. */
  #writeAt(position: number, bytes: Uint8Array): number {
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.#fd, bytes, done, bytes.length - done, position + done);
    }
    return position + bytes.length;
  }
}

/** Each chunk is valid only until the next is taken. */
function* chunksOf(path: string): Generator<Uint8Array> {
  const fd = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(64 * 1024);
    for (let size = readSync(fd, buffer); size > 0; size = readSync(fd, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(fd);
  }
}
