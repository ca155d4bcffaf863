import type { SocketCompression } from "../../codec/formats/format-name.ts";
import type { WireBytes } from "./socket.ts";

const MASK_BYTES = 4;
/** permessage-deflate leaves out the empty block that ends each flush. */
const FLUSH_TRAILER_BYTES = 4;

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

/** Gives a function that tells each payload's size under permessage-deflate, in stream order. */
export async function deflateSizer(
  compression: SocketCompression,
): Promise<(payload: Uint8Array) => Promise<number>> {
  const { constants, createDeflateRaw } = await import("node:zlib");
  const stream = createDeflateRaw();
  const flush = compression === "takeover" ? constants.Z_SYNC_FLUSH : constants.Z_FULL_FLUSH;
  let size = 0;
  stream.on("data", (chunk: Uint8Array) => {
    size += chunk.length;
  });
  return (payload) =>
    new Promise((resolve) => {
      size = 0;
      stream.write(payload);
      stream.flush(flush, () => resolve(Math.max(1, size - FLUSH_TRAILER_BYTES)));
    });
}
