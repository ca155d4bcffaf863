import { Transform } from "node:stream";
import { PerMessageDeflate, Receiver } from "ws-package";
import { MAX_MESSAGE_BYTES as maxPayload } from "../../support/limits.ts";
import type { Direction } from "./har-writer.ts";
import type { OnMessage } from "./recording.ts";

/**
 * Passes one direction of a WebSocket's bytes on unchanged, and reports the messages in them. A
 * chunk goes on only once it is read, so an answer is never reported before its question. After
 * an error it still passes bytes, and reports no more.
 */
export function tap(
  direction: Direction,
  onMessage: OnMessage,
  onError: (error: Error) => void,
): Transform {
  // An inflater with the default parameters reads whatever the two ends negotiated.
  const inflater = new PerMessageDeflate({ maxPayload });
  inflater.accept([{}]);
  const extensions = { "permessage-deflate": inflater };
  const parser = new Receiver({ isServer: direction === "send", maxPayload, extensions });
  parser.on("message", (payload, isBinary) => onMessage(direction, payload, isBinary));
  parser.on("error", onError);
  return new Transform({
    // The parser unmasks in place, so it gets a copy.
    transform: (chunk, _, done) => parser.write(Buffer.from(chunk), () => done(null, chunk)),
    destroy(error, done) {
      parser.end(() => inflater.cleanup());
      done(error);
    },
  });
}
