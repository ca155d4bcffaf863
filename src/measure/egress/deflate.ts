import { constants, createDeflateRaw, deflateRawSync } from "node:zlib";
import type { Deflate } from "../../stacks/stack.ts";

/** permessage-deflate leaves out the empty block that ends each flush. */
const FLUSH_TRAILER_BYTES = 4;

export interface DeflateSettings extends Partial<Deflate> {
  takeover: boolean;
}

/** Each payload's size under permessage-deflate on one socket, by this runtime's zlib. */
export async function deflatedSizes(
  payloads: Iterable<Uint8Array>,
  { takeover, matchesFromBytes = 0, ...options }: DeflateSettings,
  signal?: AbortSignal,
): Promise<number[]> {
  const flush = takeover ? constants.Z_SYNC_FLUSH : constants.Z_FULL_FLUSH;
  const stream = createDeflateRaw({ ...options, flush });
  const sizes: number[] = [];
  let size = 0;
  stream.on("data", (chunk: Uint8Array) => {
    size += chunk.length;
  });
  for (const payload of payloads) {
    signal?.throwIfAborted();
    if (payload.length < matchesFromBytes) {
      stream.reset();
      const alone = { strategy: constants.Z_HUFFMAN_ONLY, finishFlush: flush };
      size = deflateRawSync(payload, alone).length;
    } else {
      size = 0;
      await new Promise((done) => stream.write(payload, done));
    }
    sizes.push(Math.max(1, size - FLUSH_TRAILER_BYTES));
  }
  stream.destroy();
  return sizes;
}
