import { once } from "node:events";
import http, { type ClientRequest, type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { unescape as unescapeQuery } from "node:querystring";
import { pipeline } from "node:stream";
import { InputError, messageOf } from "../../support/errors.ts";
import { counted } from "../../support/words.ts";
import { findStranger } from "./guard.ts";
import type { RecordSettings } from "./options.ts";
import type { Recording } from "./recording.ts";
import { CLOSE_GRACE_MS, causeOf } from "./sockets.ts";
import { tap } from "./tap.ts";

/*
 * The relay forwards the handshake, and then the bytes as they are. So the app and its server
 * settle subprotocols, compression, pings and close codes between themselves, and a pipe slows
 * the faster of them.
 */

const HOST = "127.0.0.1";
const FORBIDDEN = 403;
const BAD_GATEWAY = 502;

/** Relays to `url` until the recording stops. */
export async function runRelay(
  url: URL,
  settings: RecordSettings,
  recording: Recording,
): Promise<void> {
  const connections = new Set<Socket>();
  let plainRequests = 0;

  const admits = ({ headers }: IncomingMessage): boolean => {
    const stranger = findStranger(headers, settings.allow ?? []);
    if (stranger === undefined) return true;
    recording.warn(
      `Refused a request from ${stranger}, which is not localhost. If that is your app, add --allow ${stranger}.`,
    );
    return false;
  };

  const forward = (request: IncomingMessage, fail: () => void): ClientRequest => {
    const target = targetOf(url, request.url ?? "/");
    const { request: send } = url.protocol === "wss:" ? https : http;
    const upstream = send(target.href.replace(/^ws/, "http"), {
      method: request.method,
      headers: { ...request.headers, host: url.host, ...basicAuth(url), ...settings.header },
      agent: false,
    });
    const abandon = () => upstream.destroy();
    request.socket.once("close", abandon);
    upstream.once("close", () => request.socket.off("close", abandon));
    return upstream.on("error", (error) => {
      if (!request.socket.destroyed)
        recording.warn(`Cannot reach ${url.origin}: ${causeOf(error)}.`);
      fail();
    });
  };

  // socket.io and SockJS begin with plain HTTP requests.
  const server = http.createServer((request: IncomingMessage, response: ServerResponse) => {
    if (!admits(request)) return response.writeHead(FORBIDDEN).end();
    plainRequests++;
    const upstream = forward(request, () =>
      response.headersSent ? response.destroy() : response.writeHead(BAD_GATEWAY).end(),
    );
    upstream.once("response", (answer) => {
      response.writeHead(answer.statusCode ?? BAD_GATEWAY, answer.headers).flushHeaders();
      pipeline(answer, response, () => {});
    });
    request.pipe(upstream);
  });

  server.on("upgrade", (request: IncomingMessage, client: Socket, clientHead: Buffer) => {
    client.on("error", () => client.destroy());
    if (!admits(request)) return client.end(`HTTP/1.1 ${FORBIDDEN} Forbidden\r\n\r\n`);
    const upstream = forward(request, () =>
      client.end(`HTTP/1.1 ${BAD_GATEWAY} Bad Gateway\r\n\r\n`),
    );
    upstream.once("response", (refusal) => {
      recording.warn(`${url.origin} refused a handshake with status ${refusal.statusCode}.`);
      // The body arrives without its chunk marks, so the end of the connection ends it.
      const { "transfer-encoding": _, ...headers } = refusal.headersDistinct;
      client.write(headOf(refusal, { ...headers, connection: ["close"] }));
      pipeline(refusal, client, () => {});
    });
    upstream.once("upgrade", (answer, remote, remoteHead) => {
      client.write(headOf(answer, answer.headersDistinct));
      const target = targetOf(url, request.url ?? "/");
      const report = recording.addSocket(
        client,
        target,
        answer.headers["sec-websocket-extensions"] ?? "",
      );
      const warn = (error: Error) =>
        recording.warn(`A socket is relayed but no longer recorded: ${causeOf(error)}.`);
      // Each socket is in two pipelines, whose listeners would trip the warning about leaks.
      for (const socket of [client, remote]) socket.setMaxListeners(0);
      for (const [from, head, direction, to] of [
        [client, clientHead, "send", remote],
        [remote, remoteHead, "receive", client],
      ] as const) {
        // Each direction ends by itself, so that a slow end still gets all that was sent to it.
        from.allowHalfOpen = true;
        from.setNoDelay().unshift(head);
        pipeline(from, tap(from, direction, report, warn), to, () => {});
      }
    });
    upstream.end();
  });
  server.on("connection", (socket) => {
    connections.add(socket.once("close", () => connections.delete(socket)));
  });

  await once(server.listen(settings.listen, HOST), "listening").catch((error) => {
    throw new InputError(
      `Cannot listen on port ${settings.listen}: ${messageOf(error)}\nChoose another, or --listen 0.`,
    );
  });
  recording.start(`ws://${HOST}:${(server.address() as AddressInfo).port}`);
  if (!recording.stopped.aborted) await once(recording.stopped, "abort");
  await new Promise((closed) => {
    server.close(closed);
    setTimeout(closed, CLOSE_GRACE_MS).unref();
  });
  for (const socket of connections) socket.destroy();
  if (plainRequests > 0) {
    recording.warn(
      `${counted(plainRequests, "plain HTTP request")}, such as long polling, passed through unrecorded.`,
    );
  }
}

/** The client's path and query on the server. `/` stands for the URL's path, with its query. */
function targetOf(url: URL, requested: string): URL {
  const [, path = "", query = ""] = /^([^?]*)\??(.*)$/s.exec(requested) ?? [];
  const target = new URL(url.origin);
  target.pathname = path === "/" ? url.pathname : path;
  const given = new URLSearchParams(query);
  const isKept = (pair: string) => !given.has(pair.split("=")[0] as string);
  const own = target.pathname === url.pathname ? url.search.slice(1).split("&").filter(isKept) : [];
  target.search = [...own, query].filter(Boolean).join("&");
  return target;
}

function basicAuth({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {};
  return {
    authorization: `Basic ${Buffer.from(unescapeQuery(`${username}:${password}`)).toString("base64")}`,
  };
}

function headOf(
  { statusCode, statusMessage }: IncomingMessage,
  headers: NodeJS.Dict<string[]>,
): Buffer {
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    values.map((value) => `${name}: ${value}\r\n`),
  );
  return Buffer.from(`HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join("")}\r\n`, "latin1");
}
