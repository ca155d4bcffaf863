import type { Payload } from "../../codec/formats/format.ts";
import { asControl, type Envelope, inside, type Part, toBuffer } from "./envelope.ts";
import { packetOpener } from "./packets.ts";

const COMMANDS =
  "MESSAGE|SEND|CONNECT(?:ED)?|STOMP|DISCONNECT|(?:UN)?SUBSCRIBE|N?ACK|BEGIN|COMMIT|ABORT|RECEIPT|ERROR";
const START = new RegExp(String.raw`^[\r\n]*(${COMMANDS})\r?\n([^\r\n:]+:|\r?\n)`);
/** The command, and lines of headers up to an empty one. */
const HEAD = new RegExp(String.raw`^(${COMMANDS})\r?\n((?:[^\r\n]+\r?\n)*)\r?\n`);
const HANDSHAKE = /^(CONNECT|STOMP|SUBSCRIBE|DISCONNECT)/;
const MAX_HEAD_BYTES = 16_384;

/** A command, headers, and a body that ends at a zero byte. Only MESSAGE and SEND carry data. */
export const stomp: Envelope = {
  name: "STOMP",
  recognizes: (start) => START.test(String(start)),
  open: () => packetOpener({ lengthOf, open, terminator: 0 }),
};

function headOf(bytes: Buffer): string[] {
  const end = bytes.subarray(0, MAX_HEAD_BYTES).indexOf(0);
  return HEAD.exec(bytes.toString("latin1", 0, end < 0 ? MAX_HEAD_BYTES : end)) ?? [];
}

function lengthOf(bytes: Buffer): number | undefined {
  const blank = bytes.findIndex((byte) => byte > 0x20);
  if (blank !== 0) return blank < 0 ? bytes.length : blank;
  const [head, , headers = ""] = headOf(bytes);
  if (!head) return undefined;
  const bodyEnd = head.length + Number(/^content-length:(\d+)/m.exec(headers)?.[1] ?? 0);
  return bytes.indexOf(0, bodyEnd) + 1 || Math.max(bodyEnd, bytes.length) + 1;
}

function open(packet: Part): Part {
  const bytes = toBuffer(packet.payload);
  const [head, command = ""] = headOf(bytes);
  if (!head) return asControl(packet, "heartbeat");
  if (command !== "MESSAGE" && command !== "SEND")
    return asControl(packet, "STOMP control frame", HANDSHAKE.test(command));
  const cut = (start: number, end: number): Payload =>
    typeof packet.payload === "string"
      ? bytes.toString("utf8", start, end)
      : bytes.subarray(start, end);
  return inside(packet, cut(0, head.length), cut(head.length, bytes.length - 1), "\0");
}
