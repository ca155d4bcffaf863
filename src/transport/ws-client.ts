import type { Socket as TcpSocket } from "node:net";
import { type PerMessageDeflateOptions, WebSocket } from "ws-package";
import type { SocketCompression } from "../codecs/format-name.ts";
import { MAX_MESSAGE_BYTES } from "../limits.ts";
import { corkUntilNextTick } from "./cork.ts";
import { CONNECT_TIMEOUT_MS, type Connect, connectionFailure } from "./socket.ts";

/** The same options serve a `ws` client and a `ws` server. */
export const WS_DEFLATE: Record<SocketCompression, PerMessageDeflateOptions> = {
  takeover: { threshold: 0 },
  stateless: { threshold: 0, serverNoContextTakeover: true, clientNoContextTakeover: true },
};

export const connect: Connect = ({ url, headers, compression, onMessage, onClose }) =>
  new Promise((resolve, reject) => {
    const socket = new WebSocket(url, {
      headers,
      perMessageDeflate: compression ? WS_DEFLATE[compression] : false,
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
            socket.send(data);
          },
          wireBytes: () => ({ sent: stream.bytesWritten, received: stream.bytesRead }),
          close: () => socket.terminate(),
        });
      });
    });
  });

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return "connection refused";
  return code && !message.includes(code) ? `${message} (${code})` : message;
}
