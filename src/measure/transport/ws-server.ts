import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws-package";
import type { Payload } from "../../codec/formats/format.ts";
import { WS_DEFLATE } from "../../stacks/javascript/settings.ts";
import { MAX_MESSAGE_BYTES, MIB } from "../../support/limits.ts";
import { corkUntilNextTick } from "./cork.ts";
import type { Route } from "./route.ts";
import {
  locate,
  MAX_QUEUED_BYTES,
  type RunningServer,
  type ServerOptions,
  type Traffic,
} from "./server.ts";
import { CLOSE_UNDECODABLE } from "./socket.ts";

type Send = (data: Payload, binary: boolean) => void;

const BINARY = { binary: true };
const TEXT = { binary: false };

/** The server on Node and Deno. */
export async function listen(options: ServerOptions): Promise<RunningServer> {
  const { host, port, compression, routeFor } = options;
  const traffic = { frames: 0, binaryBytes: 0 };
  const rooms = new Map<string, Set<Send>>();
  const server = new WebSocketServer({
    host,
    port,
    perMessageDeflate: compression ? WS_DEFLATE[compression] : false,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }) =>
      routeFor(locate(req.url ?? "").path) !== undefined,
  });

  server.on("connection", (socket, request) => {
    const { path, room } = locate(request.url ?? "");
    const route = routeFor(path) as Route;
    const send = sender(socket, request);
    socket.on("error", () => socket.terminate());
    answerFrames(socket, route, route.fanOut ? join(rooms, room, socket, send) : send, traffic);
  });

  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    traffic,
    stop() {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}

/** Stops reading from a client that is not reading, so that its queue stays short. */
function sender(socket: WebSocket, { socket: stream }: IncomingMessage): Send {
  const cork = corkUntilNextTick(stream);
  stream.on("drain", () => socket.resume());
  return (data, binary) => {
    cork();
    socket.send(data, binary ? BINARY : TEXT);
    if (socket.bufferedAmount > MAX_QUEUED_BYTES) socket.terminate();
    else if (stream.writableLength > MIB) socket.pause();
  };
}

function join(rooms: Map<string, Set<Send>>, room: string, socket: WebSocket, send: Send): Send {
  const members = rooms.get(room) ?? new Set();
  rooms.set(room, members.add(send));
  socket.on("close", () => {
    members.delete(send);
    if (members.size === 0) rooms.delete(room);
  });
  return (data, binary) => {
    // Text becomes bytes once, and not once per subscriber.
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    for (const deliver of members) deliver(bytes, binary);
  };
}

function answerFrames(socket: WebSocket, route: Route, send: Send, traffic: Traffic): void {
  socket.on("message", (data: Buffer, isBinary) => {
    traffic.frames++;
    if (isBinary) traffic.binaryBytes += data.length;
    if (!route.answer) return send(data, isBinary);
    try {
      const answer = route.answer(isBinary ? data : data.toString());
      send(answer, typeof answer !== "string");
    } catch {
      socket.close(CLOSE_UNDECODABLE, "undecodable frame");
    }
  });
}
