import { constants, createDeflateRaw } from "node:zlib";
import { createGoDeflateSizer } from "../../stacks/go-deflate.ts";
import type { Deflate } from "../../stacks/stack.ts";

/** permessage-deflate leaves out the empty block that ends each flush. */
const FLUSH_TRAILER_BYTES = 4;

export interface DeflateSettings extends Partial<Deflate> {
  takeover: boolean;
}

/** Each payload's size under permessage-deflate on one socket, by this runtime's zlib. */
export async function deflatedSizes(
  payloads: Iterable<Uint8Array>,
  { takeover, matchesFromBytes, ...options }: DeflateSettings,
  signal?: AbortSignal,
): Promise<number[]> {
  if (matchesFromBytes) {
    const create = () => createGoDeflateSizer(matchesFromBytes);
    const kept = create();
    return Array.from(payloads, (payload) => (takeover ? kept : create())(payload));
  }
  const flush = takeover ? constants.Z_SYNC_FLUSH : constants.Z_FULL_FLUSH;
  const stream = createDeflateRaw({ ...options, flush });
  const sizes: number[] = [];
  let size = 0;
  stream.on("data", (chunk: Uint8Array) => {
    size += chunk.length;
  });
  for (const payload of payloads) {
    signal?.throwIfAborted();
    size = 0;
    await new Promise((done) => stream.write(payload, done));
    sizes.push(Math.max(1, size - FLUSH_TRAILER_BYTES));
  }
  stream.destroy();
  return sizes;
}
