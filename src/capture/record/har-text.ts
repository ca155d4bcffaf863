import { randomUUID } from "node:crypto";
import { VERSION } from "../../support/package.ts";
import type { Crossing } from "./meter.ts";
import { withoutTokens } from "./path-tokens.ts";

// The pieces of a HAR in Chrome's layout.

export type Direction = "send" | "receive";

export interface Message extends Crossing {
  direction: Direction;
  payload: Buffer;
  isBinary: boolean;
}

export interface Handshake {
  url: URL;
  /** The server's answer to the offer of compression. */
  extensions: string;
  isRelayed: boolean;
}

export const LOG_START = `{"log":{"version":"1.2","creator":{"name":"wirebench","version":"${VERSION}"},"entries":[`;
export const ENTRY_END = "\n]}";
export const LOG_END = "]}}\n";

/**
 * An entry, open at its list of messages. Of the URL it keeps no credentials, query or token. The HAR
 * format requires the empty fields.
 */
export function entryStart({ url, extensions, isRelayed }: Handshake): string {
  const empty = { httpVersion: "HTTP/1.1", headers: [], cookies: [], headersSize: -1, bodySize: 0 };
  const content = { size: 0, mimeType: "x-unknown" };
  const entry = {
    startedDateTime: new Date().toISOString(),
    time: 0,
    request: {
      method: "GET",
      url: url.origin + withoutTokens(url.pathname),
      queryString: [],
      ...empty,
    },
    response: {
      status: 101,
      statusText: "Switching Protocols",
      content,
      redirectURL: "",
      ...empty,
    },
    cache: {},
    timings: { send: 0, wait: 0, receive: 0 },
    _resourceType: "websocket",
    _socketId: randomUUID(),
    ...(isRelayed && { _relayed: true }),
    _webSocketExtensions: extensions,
    _webSocketMessages: [],
  };
  return `\n${JSON.stringify(entry).slice(0, -"]}".length)}`;
}

export function messageText({ direction, payload, isBinary, time, wireBytes }: Message): string {
  const [opcode, data] = isBinary ? [2, payload.toString("base64")] : [1, payload.toString()];
  return `\n${JSON.stringify({ type: direction, time, opcode, data, _wireBytes: wireBytes })}`;
}
