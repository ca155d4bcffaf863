import type { Codec, Payload } from "../../../../codec/formats/format.ts";
import type { ServeRequest } from "../../../protocol/server.ts";

/** What an application brings to a stack. */
export interface Application extends ServeRequest {
  codec: Codec;
  isText: boolean;
  /** It is `JSON.stringify` and `JSON.parse` alone. */
  isJson: boolean;
  /** One WebSocket message for all of these. */
  encode(values: unknown[]): Payload;
  decode(upload: Payload): void;
}

/** A stack that is set up as its users would have it: each message is a write of its own. */
export interface StackServer {
  port: number;
  send(connection: number, values: unknown[]): void;
  broadcast(values: unknown[]): void;
}

export const HOST = "127.0.0.1";
