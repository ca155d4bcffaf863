import type { WireBytes } from "./socket.ts";

const MASK_BYTES = 4;

/** Of a frame from the server, which has no mask (RFC 6455, 5.2). */
export function frameHeaderBytes(payloadBytes: number): number {
  return payloadBytes < 126 ? 2 : payloadBytes < 65_536 ? 4 : 10;
}

/** What frames of these payload sizes take on the wire, headers included. */
export function framedBytes(payloadSizes: readonly number[]): WireBytes {
  let received = 0;
  for (const size of payloadSizes) received += size + frameHeaderBytes(size);
  return { sent: received + MASK_BYTES * payloadSizes.length, received };
}
