/*
 * The parent drives each child process with requests, one at a time: a line of JSON on the child's
 * standard input. The child answers with a line of JSON on its standard output. `client.ts` and
 * `server.ts` list the requests, and docs/servers.md describes those of a server.
 */

/** A child gives this in its answer to `describe`. It rises when an older child would break. */
export const PROTOCOL_VERSION = 1;

/** Starts each reply's line, so that whatever else a child prints is ignored. */
export const REPLY_MARK = "\u001e";

/** For each type of request, its other fields and the value of its answer. */
export type Api = Record<string, { request: object; answer: unknown }>;

export type Request<Of extends Api> = {
  [Type in keyof Of]: { type: Type } & Of[Type]["request"];
}[keyof Of];

export type Handlers<Of extends Api> = {
  [Type in keyof Of]: (
    request: Of[Type]["request"],
  ) => Of[Type]["answer"] | Promise<Of[Type]["answer"]>;
};

export type Reply =
  | { type: "done"; value?: unknown }
  /** The request failed: in the codec, unless `transport` blames the connection or the peer. */
  | { type: "error"; message: string; transport?: boolean; stack?: string }
  /** Optional. A long request shows with these that it is slow, and not stuck. */
  | { type: "heartbeat" };

/** One line of JSON. Some line readers also break at U+2028 and U+2029, so those are escaped. */
export function toLine(message: object): string {
  return JSON.stringify(message).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}
