import { realpathSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { isRecord } from "../../codec/schema/value-type.ts";
import { InputError } from "../../support/errors.ts";
import { readTextFile, STANDARD_INPUT } from "../file.ts";
import { parseJson, ScanFault, Scanner, skipSpace } from "../json-scanner.ts";
import { Recording, type Socket } from "../recording.ts";
import { describeFault, linesOf } from "./faults.ts";
import type { Source } from "./reader.ts";
import { fromBrowser } from "./records/record.ts";

/** The fields of a HAR's entry that are read. Any may be missing, or of another type. */
interface Entry {
  startedDateTime?: string;
  time?: number;
  request?: { url?: string; postData?: Body };
  response?: { status?: number; headers?: { name?: string; value?: string }[]; content?: Body };
  _resourceType?: string;
  _webSocketExtensions?: string;
  _relayed?: boolean;
  _socketId?: unknown;
}

interface Body {
  text?: string;
  size?: number;
  _file?: string;
}

const ENTRY_KEYS = [
  "startedDateTime",
  "time",
  "request",
  "response",
  "_resourceType",
  "_webSocketExtensions",
  "_relayed",
  "_socketId",
];
const HAR_START = /\{\s*"log"\s*:\s*\{/g;
/** The stack traces that Chrome adds nest deeply. */
const MAX_HAR_DEPTH = 1000;
const SWITCHING_PROTOCOLS = 101;
/** The requests by which socket.io and SockJS carry messages when they have no WebSocket. */
const POLLING = /[?&]transport=polling|\/xhr(_send|_streaming)?(\?|$)/;
/** A handshake, which holds no message, is shorter. */
const MAX_HANDSHAKE_BYTES = 200;

/** One recording per socket. No URL, header or cookie is kept for output. */
export async function readHar(source: Source): Promise<Recording[] | undefined> {
  const { text, label, quota } = source;
  if (!text.includes('"entries"')) return undefined;
  const har = new Har(source);
  let end = 0;
  for (const start of startsOfDocuments(text)) {
    if (start < end) continue;
    const scanner = new Scanner(text, start);
    try {
      await har.read(scanner);
    } catch (fault) {
      if (!(fault instanceof ScanFault)) throw fault;
      const place = (): string => linesOf(text)(fault.cause === "end" ? start : fault.offset);
      if (har.isHar) throw new InputError(`${label}, ${place()}: ${describeFault(text, fault)}`);
    }
    if (quota.isExceeded) break;
    end = scanner.at;
    await source.pacer.tick(end / text.length);
  }
  return har.isHar ? har.finish() : undefined;
}

/** Joined to another or under a heading, a HAR must still not be measured with its cookies. */
function* startsOfDocuments(text: string): Generator<number> {
  if (text[skipSpace(text, 0)] === "{") yield skipSpace(text, 0);
  for (const { index } of text.matchAll(HAR_START)) {
    if (/[\r\n}][\s\ufeff]*$/.test(text.substring(index - 9, index))) yield index;
  }
}

/** Reads a piece at a time, since parsing all of a large HAR would take gigabytes and seconds. */
class Har {
  /** A message may have a `log` with `entries` too, but those describe no request. */
  isHar = false;
  private hasFrames = false;
  /** `record` saves several sockets only as a relay, so each is a client, marked or not. */
  private isFromRecord = false;
  private readonly sockets: Recording[] = [];
  /** By `_socketId`: a recording that was killed has several entries for one socket. */
  private readonly listed = new Map<unknown, { recording: Recording; frames: number }>();
  private readonly polls: { url: string; bytes: number }[] = [];

  constructor(private readonly source: Source) {}

  async read(scanner: Scanner): Promise<void> {
    for (const _ of enter(scanner, "log", "{")) {
      for (const _ of enter(scanner, "entries", "[")) {
        const start = scanner.at;
        const head = scanner.text.substring(start - 500, start);
        this.isFromRecord = /"creator"\s*:\s*\{\s*"name"\s*:\s*"wirebench"/.test(head);
        for (const _ of scanner.members()) {
          if (scanner.text[scanner.at] === "{") await this.readEntry(scanner);
          else take(scanner);
          if (this.source.quota.isExceeded) return;
        }
        const isEmpty = /^\[\s*\]$/.test(scanner.text.slice(start, scanner.at));
        this.isHar ||= isEmpty && /"creator"\s*:\s*\{/.test(head);
      }
    }
  }

  private async readEntry(scanner: Scanner): Promise<void> {
    const { label, pacer, quota } = this.source;
    const socket: Socket = { number: this.sockets.length + 1 };
    const recording = new Recording(label, "a HAR file", (position) => `frame ${position}`, socket);
    const entry: Entry = {};
    let listsFrames = false;
    for (const key of scanner.members()) {
      if (key === "_webSocketMessages" && scanner.text[scanner.at] === "[") {
        this.isHar = listsFrames = true;
        const listed = this.listed.get(entry._socketId) ?? { recording, frames: 0 };
        if (entry._socketId) this.listed.set(entry._socketId, listed);
        for (const _ of scanner.members()) {
          this.addFrame(listed.recording, take(scanner), ++listed.frames);
          await pacer.tick(scanner.at / scanner.text.length);
          if (quota.isExceeded) break;
        }
      } else if (ENTRY_KEYS.includes(key))
        Object.assign(entry, { [key]: JSON.parse(take(scanner)) });
      else take(scanner);
      if (quota.isExceeded) break;
    }
    await pacer.tick(scanner.at / scanner.text.length);
    if ((this.listed.get(entry._socketId)?.recording ?? recording) !== recording) return;

    const { request, response, _resourceType, _webSocketExtensions } = entry;
    const url = typeof request?.url === "string" ? request.url : undefined;
    this.isHar ||= isRecord(request) && (url !== undefined || isRecord(response));
    if (!listsFrames && _resourceType !== "websocket" && response?.status !== SWITCHING_PROTOCOLS) {
      const bytes = polledBytes(request?.postData) + polledBytes(response?.content);
      if (url && POLLING.test(url) && bytes > 0) this.polls.push({ url, bytes });
      return;
    }
    const headers = Array.isArray(response?.headers) ? response.headers : [];
    const header = (name: string): string | undefined =>
      headers.find((one) => String(one?.name).toLowerCase() === `sec-websocket-${name}`)?.value;
    const extensions = header("extensions") ?? _webSocketExtensions ?? (response?.headers && "");
    socket.protocol = header("protocol");
    socket.url = url;
    socket.extensions = extensions === undefined ? undefined : String(extensions);
    // A browser's `time` may be that of the handshake alone.
    if (this.isFromRecord && Number(entry.time) > 0)
      socket.closeMs = Date.parse(String(entry.startedDateTime)) + Number(entry.time) || undefined;
    recording.isOwnClient = entry._relayed === true || this.isFromRecord;
    const attachment = listsFrames ? undefined : response?.content?._file;
    if (attachment) await this.readAttachment(recording, String(attachment));
    this.isHar = true;
    this.hasFrames ||= listsFrames || Boolean(attachment);
    this.sockets.push(recording);
  }

  private addFrame(recording: Recording, json: string, position: number): void {
    const record = parseJson(json);
    const frame = fromBrowser(isRecord(record) ? record : {});
    if (typeof frame === "string") {
      recording.skip(frame, record === undefined ? json.length : 0);
      return;
    }
    const bytes = Buffer.byteLength(frame.payload);
    if (this.source.quota.admit()) recording.frames.push({ ...frame, bytes, position });
  }

  /** Playwright can keep a socket's frames in a file beside the HAR. */
  private async readAttachment(recording: Recording, name: string): Promise<void> {
    const { path, pacer, quota } = this.source;
    const refusal = new InputError(
      `${recording.label}: its frames are in the file ${JSON.stringify(name)}, which must lie in or under the HAR's own folder. Put it there, and give the HAR by its path.`,
    );
    let file: string;
    try {
      const folder = realpathSync(dirname(path));
      file = realpathSync(resolve(folder, name));
      if (path === STANDARD_INPUT || !file.startsWith(folder.replace(/\/$/, "") + sep))
        throw refusal;
    } catch {
      throw refusal;
    }
    let position = 0;
    for (const [line] of (await readTextFile(file, pacer.part(1, 1))).text.matchAll(
      /\S[^\r\n]*/g,
    )) {
      this.addFrame(recording, line, ++position);
      await pacer.tick(1);
      if (quota.isExceeded) break;
    }
  }

  finish(): Recording[] {
    const { sockets, polls, source } = this;
    if (sockets.length === 0) {
      const remedy =
        polls.length > 0
          ? "The page used long polling, which is not read. Let it connect by WebSocket"
          : "Open the Network panel before the page connects";
      throw new InputError(
        `${source.label} is a HAR file with no WebSocket in it. ${remedy}, then export again.`,
      );
    }
    if (!this.hasFrames) {
      throw new InputError(
        `${source.label} is a HAR file that lists WebSockets but not their frames, as Firefox and Safari write it. Export it from Chrome or Edge, or use wirebench record.`,
      );
    }
    const hostOf = (url = ""): string | undefined => URL.parse(url)?.host;
    for (const { url, bytes } of polls) {
      const owner =
        sockets.findLast(({ socket }) => hostOf(socket?.url) === hostOf(url)) ??
        (sockets[0] as Recording);
      owner.skip("long-polling request", bytes);
      owner.notes.add("Messages that went by long polling were left out.");
    }
    return sockets;
  }
}

/** Passes over a value, and gives its text. */
function take(scanner: Scanner): string {
  const { start, end } = scanner.skip(MAX_HAR_DEPTH, Number.POSITIVE_INFINITY);
  return scanner.text.slice(start, end);
}

/** Stops at the object's field of this name if it starts with `opener`, and passes over the others. */
function* enter(scanner: Scanner, name: string, opener: string): Generator<void> {
  for (const key of scanner.members()) {
    if (key === name && scanner.text[scanner.at] === opener) yield;
    else take(scanner);
  }
}

/** Messages are in arrays, where a handshake or a ping has none. The text may not have been saved. */
function polledBytes(body: Body | undefined): number {
  const { text, size = 0 } = body ?? {};
  if (typeof text !== "string") return size > MAX_HANDSHAKE_BYTES ? Number(size) : 0;
  return /[\da,]\[|^\[/.test(text) ? Buffer.byteLength(text) : 0;
}
