import { CONNECT_TIMEOUT_MS } from "../../support/limits.ts";
import { type Connect, connectionFailure } from "./socket.ts";

/** Bun, Node and Deno take an options object where a browser takes only subprotocols. */
type WebSocketWithOptions = new (url: string, options?: object) => WebSocket;

/** Libraries are fastest on a Buffer, so a runtime that has them gets one, as it would from `ws`. */
const viewOf: (buffer: ArrayBuffer) => Uint8Array =
  "Buffer" in globalThis
    ? (buffer) => globalThis.Buffer.from(buffer)
    : (buffer) => new Uint8Array(buffer);

export const connect: Connect = ({ url, headers, compression, onMessage, onClose }) =>
  new Promise((resolve, reject) => {
    const options =
      "document" in globalThis ? undefined : { headers, perMessageDeflate: Boolean(compression) };
    const socket = new (WebSocket as WebSocketWithOptions)(url, options);
    const timeout = setTimeout(
      () => reject(connectionFailure(url, "the handshake timed out")),
      CONNECT_TIMEOUT_MS,
    );
    socket.binaryType = "arraybuffer";
    socket.onerror = (event) => {
      const cause = (event as ErrorEvent).message || "the connection or its handshake was refused";
      reject(connectionFailure(url, cause));
    };
    socket.onmessage = ({ data }) => onMessage(typeof data === "string" ? data : viewOf(data));
    socket.onopen = () => {
      clearTimeout(timeout);
      socket.onclose = ({ code }) => onClose(code);
      resolve({
        extensions: socket.extensions,
        send: (data) => socket.send(data as Uint8Array<ArrayBuffer> | string),
        close: () => socket.close(),
      });
    };
  });
