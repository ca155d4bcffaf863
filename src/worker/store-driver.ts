import type { Payload } from "../formats/format.ts";
import { fromUtf8 } from "../formats/utf8.ts";
import { TransportError } from "../transport/socket.ts";
import { keepAliveClient } from "../transport/store/http-client.ts";
import { keep } from "./codec-loops.ts";
import { type Driver, type DriverContext, messagesIn } from "./driver.ts";
import { storeId, WINDOW_BYTES } from "./protocol.ts";
import { pulse, watchForStall } from "./pulse.ts";
import type { Frame } from "./replay.ts";
import { samePayload } from "./sameness.ts";

export function openStoreDriver({ codec, peer, isText, log }: DriverContext): Driver {
  const exchange = keepAliveClient(peer.url, peer.connections);
  const idOf = (frame: Frame): string => storeId(frame.sampleIndexes[0] as number);
  const asPayload = (body: Uint8Array): Payload => (isText ? fromUtf8(body) : body);

  /** Each connection makes one request at a time, until every frame has had its turn. */
  function onEveryConnection(
    frames: readonly Frame[],
    request: (frame: Frame) => Promise<void>,
  ): Promise<unknown> {
    const meanBytes = frames.reduce((total, { bytes }) => total + bytes.length, 1) / frames.length;
    const lanes = Math.min(peer.connections, Math.ceil(WINDOW_BYTES / meanBytes));
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < frames.length) {
        await request(frames[next++] as Frame);
        pulse();
      }
    };
    let endWatch = (): void => {};
    return new Promise((resolve, reject) => {
      const stalled = `the server answered no request for ${peer.stallMs / 1000} s`;
      endWatch = watchForStall(
        peer.stallMs,
        () => next,
        () => reject(new TransportError(stalled)),
      );
      Promise.all(Array.from({ length: lanes }, lane)).then(resolve, reject);
    }).finally(() => endWatch());
  }

  return {
    async send(phase, frames) {
      const latency = log(phase === "post" ? "post" : "get");
      const tally = {
        frames: 0,
        binaryBytes: 0,
        received: phase === "get" ? messagesIn(frames) : 0,
      };
      await onEveryConnection(frames, async (frame) => {
        const startMs = performance.now();
        const body = phase === "post" ? codec.encode(frame.value) : undefined;
        const reply = await exchange(idOf(frame), body);
        if (body === undefined) keep(codec.decode(asPayload(reply)));
        else if (typeof body !== "string") tally.binaryBytes += body.length;
        latency.recordMs(performance.now() - startMs);
        tally.frames++;
      });
      return tally;
    },

    async verify(frames, decoder) {
      // Frames that start at one sample share an id, so only one of them can be checked.
      const distinct = new Map(frames.map((frame) => [idOf(frame), frame]));
      await onEveryConnection([...distinct.values()], async (frame) => {
        const body = codec.encode(frame.value);
        await exchange(idOf(frame), body);
        const reply = await exchange(idOf(frame));
        if (!samePayload(reply, body)) {
          throw new TransportError("the store gave back other bytes than it was given");
        }
        decoder.decode(asPayload(reply));
      });
      return {};
    },

    close() {},
  };
}
