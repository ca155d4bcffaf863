import type { Payload } from "../../../codec/formats/format.ts";
import { fromUtf8 } from "../../../codec/formats/utf8.ts";
import { storeId, WINDOW_BYTES } from "../../protocol/case.ts";
import { TransportError } from "../../transport/socket.ts";
import { keepAliveClient } from "../../transport/store/http-client.ts";
import { heartbeat, watchForStall } from "../heartbeat.ts";
import { keep } from "./codec-loops.ts";
import { samePayload } from "./compare.ts";
import { type Driver, type DriverContext, messagesIn } from "./driver.ts";
import type { EncodedFrame } from "./replay.ts";

export function openDriver({ codec, options, isText, log }: DriverContext): Driver {
  const exchange = keepAliveClient(options.url, options.connections);
  const idOf = (frame: EncodedFrame): string => storeId(frame.sampleIndexes[0] as number);
  const asPayload = (body: Uint8Array): Payload => (isText ? fromUtf8(body) : body);

  /** Each connection makes one request at a time, until every frame has had its turn. */
  function onEveryConnection(
    frames: readonly EncodedFrame[],
    request: (frame: EncodedFrame) => Promise<void>,
  ): Promise<unknown> {
    const meanBytes = frames.reduce((total, { bytes }) => total + bytes.length, 1) / frames.length;
    const lanes = Math.min(options.connections, Math.ceil(WINDOW_BYTES / meanBytes));
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < frames.length) {
        await request(frames[next++] as EncodedFrame);
        heartbeat();
      }
    };
    let endWatch = (): void => {};
    return new Promise((resolve, reject) => {
      const stalled = `the server answered no request for ${options.stallMs / 1000} s`;
      endWatch = watchForStall(
        options.stallMs,
        () => next,
        () => reject(new TransportError(stalled)),
      );
      Promise.all(Array.from({ length: lanes }, lane)).then(resolve, reject);
    }).finally(() => endWatch());
  }

  return {
    async send(phase, frames) {
      const latency = log(phase === "post" ? "post" : "get");
      const traffic = {
        frames: 0,
        binaryBytes: 0,
        received: phase === "get" ? messagesIn(frames) : 0,
      };
      await onEveryConnection(frames, async (frame) => {
        const startMs = performance.now();
        const body = phase === "post" ? codec.encode(frame.value) : undefined;
        const reply = await exchange(idOf(frame), body);
        if (body === undefined) keep(codec.decode(asPayload(reply)));
        else if (typeof body !== "string") traffic.binaryBytes += body.length;
        latency.recordMs(performance.now() - startMs);
        traffic.frames++;
      });
      return traffic;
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
