import { type CaseGroup, wireBytesOf } from "../result/groups.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { partsOf } from "./format-parts.ts";

/** TLS 1.3 records, in TCP segments with timestamps, over IPv4 with an MTU of 1,500. */
const LAYERS = [
  { payloadBytes: 16_384, headerBytes: 22 },
  { payloadBytes: 1448, headerBytes: 52 },
];

/** A WebSocket frame's size with every header under it, when it is sent on its own. */
export function withNetworkHeaders(frameBytes: number): number {
  return LAYERS.reduce(
    (bytes, { payloadBytes, headerBytes }) => bytes + Math.ceil(bytes / payloadBytes) * headerBytes,
    frameBytes,
  );
}

/** What one message that the client receives puts on the network. */
export interface Egress {
  /** With WebSocket headers, socket compression and the capture's envelope. */
  wireBytes: number;
  /** With TLS, TCP and IP headers as well. */
  networkBytes: number;
}

function capturedCodec({ facts }: CaseGroup): string {
  return partsOf({ format: facts?.capturedFormat ?? BASELINE }).codec;
}

/**
 * How much larger a received message was in the capture than its format made it here. That is its
 * envelope, such as STOMP's headers. It is negative where the capture did better, as socket.io does
 * by sending bytes as attachments.
 */
export function envelopeBytes(group: CaseGroup): number {
  const received = group.facts?.traffic?.received;
  const captured = group.measured.find((c) => partsOf(c).codec === capturedCodec(group));
  if (!received?.messages || !captured?.egress) return 0;
  return received.bytes / received.messages - captured.egress.payloadBytes;
}

/** An envelope repeats itself, so it is taken to compress as well as the format that does best. */
function envelopeShrinkage({ measured }: CaseGroup, socket: string): number {
  const alike = measured.filter((c) => partsOf(c).socket === socket);
  return Math.min(
    1,
    ...alike.map(({ egress }) => (egress ? egress.wireBytes / (egress.payloadBytes || 1) : 1)),
  );
}

export function messagesPerFrame({ facts, options }: CaseGroup): number {
  const received = facts?.traffic?.received;
  if (options.batch > 1 || !received?.frames) return options.batch;
  return received.messages / received.frames || 1;
}

export function egressOf(group: CaseGroup, measured: Case): Egress | undefined {
  if (group.facts?.traffic?.received.messages === 0) return { wireBytes: 0, networkBytes: 0 };
  const ownBytes = wireBytesOf(measured);
  if (ownBytes === undefined || !(measured.egress ?? measured.wireBytes)) return undefined;

  const { codec, socket } = partsOf(measured);
  const isAsCaptured = codec === capturedCodec(group);
  const envelope = envelopeBytes(group);
  // Every format travels in the envelope, and only the socket's compression reaches that.
  const carried = Math.max(0, envelope) * (socket ? envelopeShrinkage(group, socket) : 1);
  const wireBytes = ownBytes + (isAsCaptured && !socket ? envelope : carried);
  // Another codec carries a message's attachments inside it, in one frame.
  const perFrame = Math.max(isAsCaptured ? 0 : 1, messagesPerFrame(group));
  return { wireBytes, networkBytes: withNetworkHeaders(wireBytes * perFrame) / perFrame };
}
