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
  /** In seconds since 1970. */
  time: number;
}

export const LOG_START = `{"log":{"version":"1.2","creator":{"name":"wirebench","version":"${VERSION}"},"entries":[`;
export const ENTRY_END = "\n]}";
export const LOG_END = "]}}\n";

/**
 * An entry, open at its list of messages. Of the URL it keeps no credentials, query or token. The HAR
 * format requires the empty fields.
 */
export function entryStart({ url, extensions, isRelayed, time }: Handshake): string {
  const empty = { httpVersion: "HTTP/1.1", headers: [], cookies: [], headersSize: -1, bodySize: 0 };
  const content = { size: 0, mimeType: "x-unknown" };
  const entry = {
    startedDateTime: new Date(time * 1000).toISOString(),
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
  return entryHead(0) + JSON.stringify(entry).slice("{".length, -"]}".length);
}

/** An entry's first field. It is padded, so that the real duration can later be written over it. */
export function entryHead(seconds: number): string {
  return `\n{"time":${Math.ceil(seconds * 1000)},`.padEnd(24);
}

export function messageText({ direction, payload, isBinary, time, wireBytes }: Message): string {
  const [opcode, data] = isBinary ? [2, payload.toString("base64")] : [1, payload.toString()];
  const observed = wireBytes && { _wireBytes: wireBytes, _crc32: Bun.hash.crc32(data) };
  return `\n${JSON.stringify({ type: direction, time, opcode, data, ...observed })}`;
}
