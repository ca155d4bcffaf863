import type { Payload } from "../../codec/formats/format.ts";
import { isRecord } from "../../codec/schema/value-type.ts";
import { asControl, type Envelope, inside, type Part } from "./envelope.ts";
import { packetOpener, readLength } from "./packets.ts";

const RECORD_SEPARATOR = 0x1e;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: U+001E ends each JSON message
const HANDSHAKE = /^\{\s*("protocol"\s*:\s*"[\w-]+"\s*,\s*"version".*|"minorVersion".*)?\}\x1e$/;
const INVOCATION =
  /^\{"type":\d,("headers":\{[^}]*\},)?"(target|invocationId|arguments)":.*(\x1e|.{100})/;
/** Pings, closes, acknowledgements and sequence numbers. */
const CONTROL = /^\{\s*"type"\s*:\s*[6-9]\s*[,}]/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: U+001E ends each JSON message
const FIRST_CONTROL_TYPE = 6;
const MAX_HANDSHAKE_BYTES = 200;

/**
 * JSON messages end in U+001E, and MessagePack ones follow their length. A hub protocol writes the
 * type and the target too, so they stay in the message.
 */
export const signalR: Envelope = {
  name: "SignalR",
  needs: "a hub protocol",
  recognizes(start) {
    if (typeof start === "string") return HANDSHAKE.test(start) || INVOCATION.test(start);
    // An array of five or six: type 1, no headers, no id, and the target as a string.
    const { end } = readLength(start, 0);
    const head = Buffer.from(start.subarray(end, end + 5)).toString("hex");
    return isHandshake(start) || /^9[56]0180c0[abd]/.test(head);
  },
  open: () => packetOpener({ lengthOf, open }),
};

function isHandshake(payload: Payload): boolean {
  return payload.length <= MAX_HANDSHAKE_BYTES && HANDSHAKE.test(String(payload));
}

/** A length of 123 is spelt like a brace, but an array follows it. */
function isJson(payload: Payload): boolean {
  return typeof payload === "string" || (payload[0] === 0x7b && (payload[1] ?? 0x80) < 0x80);
}

function lengthOf(bytes: Buffer, { payload }: Part): number | undefined {
  if (typeof payload === "string" || isJson(bytes))
    return bytes.indexOf(RECORD_SEPARATOR) + 1 || undefined;
  const { value, end } = readLength(bytes, 0);
  return ((bytes[end] ?? 0x90) & 0xf0) === 0x90 ? end + value : undefined;
}

function open(packet: Part): Part {
  const { payload } = packet;
  const control = (): Part => asControl(packet, "SignalR control message", isHandshake(payload));
  if (isJson(payload)) {
    if (isHandshake(payload) || CONTROL.test(String(payload.slice(0, 20)))) return control();
    return { ...inside(packet, "", payload.slice(0, -1), "\x1e"), kindOf };
  }
  const bytes = payload as Uint8Array;
  const { end } = readLength(bytes, 0);
  if ((bytes[end + 1] ?? 0) >= FIRST_CONTROL_TYPE) return control();
  return { ...inside(packet, bytes.subarray(0, end), bytes.subarray(end)), kindOf };
}

/** The hub method that is called. Stream items and completions name none. */
function kindOf(value: unknown): unknown {
  if (Array.isArray(value)) return value[0] === 1 || value[0] === 4 ? value[3] : `type=${value[0]}`;
  return isRecord(value) && (value.target ?? `type=${value.type}`);
}
