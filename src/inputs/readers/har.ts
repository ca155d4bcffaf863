import { InputError } from "../../errors.ts";
import { MAX_NESTING_DEPTH } from "../../limits.ts";
import { isRecord } from "../../schema/value-type.ts";
import type { TextFile } from "../file.ts";
import { ScanFault, scanValue } from "../json-scanner.ts";
import { Recording } from "../recording.ts";

type Entry = Record<string, unknown>;

const BINARY_OPCODE = 2;
const FIRST_CONTROL_OPCODE = 8;
const SWITCHING_PROTOCOLS = 101;
/** Chrome writes times in seconds and some tools in milliseconds; as seconds, this is 5138 AD. */
const MIN_MILLISECONDS = 1e11;

/** One recording per socket. Of a request only its frames are read: no URL, header or cookie. */
export function readHar({ text, label }: TextFile): Recording[] | undefined {
  // Joined to another or under a heading, a HAR must still not be measured with its cookies.
  const entries = [...text.matchAll(/\{\s*"log"\s*:/g)].flatMap(({ index }) => {
    const span = scanValue(text, index, MAX_NESTING_DEPTH);
    const log = span instanceof ScanFault ? undefined : JSON.parse(text.slice(index, span.end)).log;
    return Array.isArray(log?.entries) ? (log.entries.filter(isRecord) as Entry[]) : [];
  });
  const sockets = entries.filter(isSocket);
  if (sockets.length === 0) {
    if (!entries.some((entry) => isRecord(entry.request))) return undefined;
    throw new InputError(
      `${label} is a HAR file with no WebSocket in it. Open the Network panel before the page connects, then export again.`,
    );
  }
  if (!sockets.some((socket) => Array.isArray(socket._webSocketMessages))) {
    throw new InputError(
      `${label} is a HAR file that lists WebSockets but not their frames, which some browsers leave out. Export it from Chrome or Edge.`,
    );
  }
  return sockets.map(({ _webSocketMessages: records }, index) => {
    const form = `socket ${index + 1} of a HAR file`;
    const recording = new Recording(label, form, (position) => `frame ${position}`, index + 1);
    for (const [at, record] of (Array.isArray(records) ? records : []).entries()) {
      addFrame(recording, isRecord(record) ? record : {}, at + 1);
    }
    return recording;
  });
}

function isSocket(entry: Entry): boolean {
  return (
    Array.isArray(entry._webSocketMessages) ||
    entry._resourceType === "websocket" ||
    (isRecord(entry.response) && entry.response.status === SWITCHING_PROTOCOLS)
  );
}

function addFrame(
  recording: Recording,
  { type, time, opcode, data }: Entry,
  position: number,
): void {
  const text = typeof data === "string" ? data : "";
  if (type === "error") recording.skip("connection error");
  else if (Number(opcode) >= FIRST_CONTROL_OPCODE) recording.skip("control frame");
  else {
    recording.frames.push({
      payload: Number(opcode) === BINARY_OPCODE ? Buffer.from(text, "base64") : text,
      direction: type === "send" || type === "receive" ? type : undefined,
      timeMs: typeof time === "number" ? time * (time > MIN_MILLISECONDS ? 1 : 1000) : undefined,
      position,
    });
  }
}
