import { type Readable, Transform } from "node:stream";
import { PerMessageDeflate, Receiver } from "ws-package";
import { MAX_MESSAGE_BYTES as maxPayload } from "../../support/limits.ts";
import type { Direction } from "./har-text.ts";
import { Meter } from "./meter.ts";
import type { OnMessage } from "./recording.ts";

/**
 * Passes one direction of a WebSocket's bytes on unchanged, and reports the messages in them. A
 * chunk goes on only once it is read, so an answer is never reported before its question. After
 * an error it still passes bytes, and reports no more.
 */
export function tap(
  from: Readable,
  direction: Direction,
  onMessage: OnMessage,
  onError: (error: Error) => void,
): Transform {
  // An inflater with the default parameters reads whatever the two ends negotiated.
  const inflater = new PerMessageDeflate({ maxPayload });
  inflater.accept([{}]);
  const extensions = { "permessage-deflate": inflater };
  const parser = new Receiver({ isServer: direction === "send", maxPayload, extensions });
  // The meter listens at the socket, so that the wait for the inflater is in no message's time.
  const meter = new Meter();
  from.prependListener("data", meter.read);
  parser.on("message", (payload, isBinary) =>
    onMessage({ direction, payload, isBinary, ...meter.take() }),
  );
  parser.on("error", (error) => {
    from.off("data", meter.read);
    onError(error);
  });
  return new Transform({
    // The parser unmasks in place, so it gets a copy.
    transform: (chunk, _, done) => parser.write(Buffer.from(chunk), () => done(null, chunk)),
    destroy(error, done) {
      parser.end(() => inflater.cleanup());
      done(error);
    },
  });
}
