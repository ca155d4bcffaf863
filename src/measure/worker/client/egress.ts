import type { SocketCompression } from "../../../codec/formats/format-name.ts";
import type { Case } from "../../../result/result.ts";
import { sum } from "../../../support/statistics.ts";
import { deflateSizer, frameHeaderBytes } from "../../transport/frame-size.ts";
import { heartbeat } from "../heartbeat.ts";

const SEPARATOR = Uint8Array.of(10);

/**
 * What the server sends per message. Each frame is a list of payloads, and several in one frame
 * take a byte each to keep them apart, whether as a newline or as a length.
 */
export async function measureEgress(
  frames: Iterable<Uint8Array[]>,
  messages: number,
  compression: SocketCompression | undefined,
): Promise<Case["egress"]> {
  const deflatedSize = compression && (await deflateSizer(compression));
  let [payloadBytes, wireBytes, maxBytes] = [0, 0, 0];
  for (const payloads of frames) {
    heartbeat();
    const frame = Buffer.concat(payloads.flatMap((one, at) => (at ? [SEPARATOR, one] : [one])));
    const size = deflatedSize ? await deflatedSize(frame) : frame.length;
    const framed = size + frameHeaderBytes(size);
    payloadBytes += sum(payloads.map(({ length }) => length));
    wireBytes += framed;
    maxBytes = Math.max(maxBytes, framed);
  }
  return { payloadBytes: payloadBytes / messages, wireBytes: wireBytes / messages, maxBytes };
}
