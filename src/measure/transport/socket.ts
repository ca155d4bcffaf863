import type { Payload } from "../../codec/formats/format.ts";
import type { SocketCompression } from "../../codec/formats/format-name.ts";

/** The connection or the peer is at fault, and not the codec. */
export class TransportError extends Error {}

export interface WireBytes {
  sent: number;
  received: number;
}

export interface SocketOptions {
  url: string;
  headers: Record<string, string>;
  compression?: SocketCompression;
  /** A text frame arrives as a string, so UTF-8 work is inside the round trip on every client. */
  onMessage(data: Payload): void;
  onClose(code: number): void;
}

export interface Socket {
  /** The server's `Sec-WebSocket-Extensions` answer. */
  extensions: string;
  send(data: Payload): void;
  /** Bytes since the connection began, where the client can see its TCP stream. */
  wireBytes?(): WireBytes;
  close(): void;
}

export type Connect = (options: SocketOptions) => Promise<Socket>;

export const CLOSE_UNDECODABLE = 1007;

/** Names the server by its origin alone, since a path or a query may hold a token. */
export function connectionFailure(url: string, cause: string): TransportError {
  const { protocol, host } = new URL(url);
  const explained = /EMFILE|ENFILE/.test(cause)
    ? "out of file descriptors; raise `ulimit -n` or lower --connections"
    : cause.replace(/\b(wss?|https?):\/\/\S+/g, "the server");
  return new TransportError(`cannot connect to ${protocol}//${host}: ${explained}`);
}
