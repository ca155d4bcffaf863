import { isUtf8 } from "node:buffer";
import { InputError } from "../../errors.ts";
import { MAX_NESTING_DEPTH } from "../../limits.ts";
import { isRecord } from "../../schema/value-type.ts";
import type { FileOptions } from "../workload.ts";
import { ScanFault, type Span, scanValue, skipSpace } from "./json-scanner.ts";
import { Recording } from "./recording.ts";
import { hasSocketIoPacket, isControlPacket, prefixLength } from "./socket-io.ts";

type Entry = Record<string, unknown>;
type Direction = FileOptions["direction"];

const BINARY_OPCODE = 2;
const FIRST_CONTROL_OPCODE = 8;
const SWITCHING_PROTOCOLS = 101;
/** Chrome writes times in seconds and some tools in milliseconds; as seconds, this is 5138 AD. */
const MILLISECONDS_FROM = 1e11;
/** SignalR ends each message with it, and may put several in a frame. */
const RECORD_SEPARATOR = "\x1e";

/** A cheap test, which spares other files the full one. */
export function mayBeHar(text: string): boolean {
  return text.includes('"log"') && text.includes('"entries"');
}

/** The requests of a HAR file, or undefined if the document is something else. */
export function findHarEntries(document: unknown): Entry[] | undefined {
  const log = isRecord(document) ? document.log : undefined;
  if (!isRecord(log) || !Array.isArray(log.entries)) return undefined;
  const entries = log.entries.filter(isRecord);
  const isHar =
    "creator" in log || entries.some((entry) => isRecord(entry.request) || isSocket(entry));
  return isHar ? entries : undefined;
}

/** One recording a socket. Of a request only its frames are read: no URL, header or cookie. */
export function readHar(entries: Entry[], label: string, direction: Direction): Recording[] {
  const sockets = entries.filter(isSocket);
  if (sockets.length === 0) {
    throw new InputError(
      `${label} is a HAR file with no WebSocket in it. Open the Network panel before the page connects, then export again.`,
    );
  }
  if (!sockets.some((socket) => Array.isArray(socket._webSocketMessages))) {
    throw new InputError(
      `${label} is a HAR file that lists WebSockets but not their frames, which some browsers leave out. Export it from Chrome or Edge.`,
    );
  }
  return sockets.map(({ _webSocketMessages: frames }, index) =>
    readSocket(Array.isArray(frames) ? frames : [], new Recording(label, index + 1), direction),
  );
}

function isSocket(entry: Entry): boolean {
  return (
    Array.isArray(entry._webSocketMessages) ||
    entry._resourceType === "websocket" ||
    (isRecord(entry.response) && entry.response.status === SWITCHING_PROTOCOLS)
  );
}

function readSocket(frames: unknown[], recording: Recording, direction: Direction): Recording {
  const entries = frames.map((frame): Entry => (isRecord(frame) ? frame : {}));
  const isSocketIo = entries.some(({ data }) => hasSocketIoPacket(String(data)));
  const unwanted = direction && (direction === "send" ? "receive" : "send");
  for (const [index, frame] of entries.entries()) {
    if (unwanted && frame.type === unwanted) continue;
    const text = textOf(frame);
    if (frame.type === "error") recording.skip("connection error");
    else if (Number(frame.opcode) >= FIRST_CONTROL_OPCODE) recording.skip("control frame");
    else if (isSocketIo && isControlPacket(text)) recording.skip("socket.io control packet");
    else {
      const prefix = isSocketIo ? prefixLength(text) : 0;
      const isJson = readFrame(text.slice(prefix), recording, index + 1, secondsOf(frame));
      if (!isJson) recording.skip("non-JSON frame");
      else if (prefix > 0) recording.prefixesStripped++;
    }
  }
  const side = { send: "sent", receive: "received", both: "sent and received" }[
    direction ?? "both"
  ];
  recording.form = `${side} on socket ${recording.socket} of a HAR file`;
  return recording;
}

/** A binary frame is stored as base64, and may hold JSON all the same. */
function textOf({ data, opcode }: Entry): string {
  if (typeof data !== "string") return "";
  if (Number(opcode) !== BINARY_OPCODE) return data;
  const bytes = Buffer.from(data, "base64");
  const text = isUtf8(bytes) ? bytes.toString() : "";
  // A few bytes of another protocol can spell a number by chance.
  return /^\s*[[{]/.test(text) ? text : "";
}

function secondsOf({ time }: Entry): number | undefined {
  if (typeof time !== "number") return undefined;
  return time > MILLISECONDS_FROM ? time / 1000 : time;
}

/** Tells whether the frame was JSON. It may hold several messages, and counts only as a whole. */
function readFrame(payload: string, recording: Recording, position: number, seconds?: number) {
  const text = payload.replace(/^\ufeff/, "");
  const spans: Span[] = [];
  for (let at = skipSpace(text, 0); at < text.length; ) {
    const span = scanValue(text, at, MAX_NESTING_DEPTH);
    if (span instanceof ScanFault) {
      if (span.cause === "depth") throw recording.tooDeep(position);
      return false;
    }
    spans.push(span);
    const isSeparated = text[span.end] === RECORD_SEPARATOR;
    at = skipSpace(text, span.end + Number(isSeparated));
    if (at < text.length && !isSeparated && !text.slice(span.end, at).includes("\n")) return false;
  }
  for (const span of spans) recording.add(text, span, position, seconds);
  return spans.length > 0;
}
