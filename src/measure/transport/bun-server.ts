import type { Payload } from "../../codec/formats/format.ts";
import { BUN_DEFLATE } from "../../stacks/javascript/settings.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import type { Route } from "./route.ts";
import { locate, MAX_QUEUED_BYTES, type RunningServer, type ServerOptions } from "./server.ts";
import { CLOSE_UNDECODABLE } from "./socket.ts";

const QUEUED = -1;

export function listen({ host, port, compression, routeFor }: ServerOptions): RunningServer {
  const traffic = { frames: 0, binaryBytes: 0 };
  const compress = compression !== undefined;

  const server = Bun.serve<{ route: Route; room: string }>({
    hostname: host,
    port,
    fetch(request, self) {
      const { path, room } = locate(request.url);
      const route = routeFor(path);
      if (!route) return new Response("No such route.\n", { status: 404 });
      if (self.upgrade(request, { data: { route, room } })) return undefined;
      return new Response("This is a WebSocket server.\n", { status: 426 });
    },
    websocket: {
      perMessageDeflate: compression ? BUN_DEFLATE[compression] : false,
      maxPayloadLength: MAX_MESSAGE_BYTES,
      // Past this limit Bun would drop messages in silence; a close is noticed.
      backpressureLimit: MAX_QUEUED_BYTES,
      closeOnBackpressureLimit: true,
      // A worker that waits for its turn is idle, and a ping would count as traffic.
      idleTimeout: 0,
      sendPings: false,
      open(socket) {
        if (socket.data.route.fanOut) socket.subscribe(socket.data.room);
      },
      message(socket, data) {
        traffic.frames++;
        if (typeof data !== "string") traffic.binaryBytes += data.length;
        const { route, room } = socket.data;
        let answer: Payload = data;
        try {
          if (route.answer) answer = route.answer(data);
        } catch {
          socket.close(CLOSE_UNDECODABLE, "undecodable frame");
          return;
        }
        if (route.fanOut) server.publish(room, answer, compress);
        else if (socket.send(answer, compress) === QUEUED) socket.pause();
      },
      drain(socket) {
        if (socket.getBufferedAmount() === 0) socket.resume();
      },
    },
  });

  return {
    port: server.port as number,
    traffic,
    stop: () => void server.stop(true),
  };
}
