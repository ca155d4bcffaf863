import type { Socket as TcpSocket } from "node:net";
import { type PerMessageDeflateOptions, WebSocket } from "ws-package";
import type { Payload } from "../../codec/formats/format.ts";
import type { SocketCompression } from "../../codec/formats/format-name.ts";
import { CONNECT_TIMEOUT_MS, MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { corkUntilNextTick } from "./cork.ts";
import { type Connect, connectionFailure } from "./socket.ts";

const SMALL_ARRAY_BYTES = 1000;

/** The echo times a format in both directions, so the client compresses as the server does. */
const OFFERS: Record<SocketCompression, PerMessageDeflateOptions> = {
  takeover: { threshold: 0 },
  stateless: { threshold: 0, serverNoContextTakeover: true, clientNoContextTakeover: true },
};

export const connect: Connect = ({ url, headers, compression, onMessage, onClose }) =>
  new Promise((resolve, reject) => {
    const socket = new WebSocket(url, {
      headers,
      perMessageDeflate: compression ? OFFERS[compression] : false,
      maxPayload: MAX_MESSAGE_BYTES,
      handshakeTimeout: CONNECT_TIMEOUT_MS,
    });
    // After the handshake an error is followed by a close, which reports it.
    socket.on("error", (error: NodeJS.ErrnoException) =>
      reject(connectionFailure(url, explain(error))),
    );
    socket.on("message", (data: Buffer, isBinary) => onMessage(isBinary ? data : data.toString()));
    socket.once("upgrade", (response) => {
      const stream: TcpSocket = response.socket;
      const cork = corkUntilNextTick(stream);
      socket.once("open", () => {
        socket.on("close", onClose);
        resolve({
          extensions: response.headers["sec-websocket-extensions"] ?? "",
          send(data) {
            cork();
            socket.send(cheapestToSend(data));
          },
          wireBytes: () => ({ sent: stream.bytesWritten, received: stream.bytesRead }),
          close: () => socket.terminate(),
        });
      });
    });
  });

/**
 * `ws` reads the `buffer` of any array that is not a Buffer, which makes the engine allocate one
 * for a small array. That costs more than most encoders do, and copying into a Buffer costs less.
 */
function cheapestToSend(data: Payload): Payload {
  const isReady = typeof data === "string" || data instanceof Buffer;
  return isReady || data.length > SMALL_ARRAY_BYTES ? data : Buffer.from(data);
}

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return "connection refused";
  return code && !message.includes(code) ? `${message} (${code})` : message;
}
