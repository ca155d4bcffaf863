import type { ServerWebSocket } from "bun";
import { BUN_DEFLATE } from "../../../../stacks/javascript/settings.ts";
import { tickOnBun } from "../../../../stacks/javascript/ticks.ts";
import { MAX_MESSAGE_BYTES } from "../../../../support/limits.ts";
import { MAX_QUEUED_BYTES } from "../../../transport/server.ts";
import { type Application, HOST, type StackServer } from "./stack.ts";

const TOPIC = "feed";

export async function listen(app: Application): Promise<StackServer> {
  const { compression, tickMs, encode, decode } = app;
  const compress = compression !== undefined;
  const sockets: ServerWebSocket[] = [];
  const server = Bun.serve({
    hostname: HOST,
    port: 0,
    fetch: (request, self) =>
      self.upgrade(request) ? undefined : new Response("", { status: 426 }),
    websocket: {
      perMessageDeflate: compression ? BUN_DEFLATE[compression] : false,
      maxPayloadLength: MAX_MESSAGE_BYTES,
      backpressureLimit: MAX_QUEUED_BYTES,
      // The clients only drain, so they answer no ping.
      idleTimeout: 0,
      sendPings: false,
      open(socket) {
        sockets.push(socket);
        if (tickMs) tickOnBun(socket, tickMs);
        else socket.subscribe(TOPIC);
      },
      message: (_, data) => decode(data),
    },
  });
  return {
    port: server.port as number,
    send: (connection, values) => sockets[connection]?.send(encode(values), compress),
    broadcast(values) {
      const payload = encode(values);
      if (tickMs) for (const socket of sockets) socket.send(payload, compress);
      else server.publish(TOPIC, payload, compress);
    },
  };
}
