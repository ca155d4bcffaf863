import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws-package";
import { WS_DEFLATE } from "../../../../stacks/javascript/settings.ts";
import { tickOnWs } from "../../../../stacks/javascript/ticks.ts";
import { type Application, HOST, type StackServer } from "./stack.ts";

export async function listen(app: Application): Promise<StackServer> {
  const { compression, tickMs, isText, encode, decode } = app;
  const sockets: WebSocket[] = [];
  const perMessageDeflate = compression ? WS_DEFLATE[compression] : false;
  const wss = new WebSocketServer({ host: HOST, port: 0, perMessageDeflate });
  if (tickMs) tickOnWs(wss, tickMs);
  wss.on("connection", (socket) => {
    sockets.push(socket);
    socket.on("error", () => socket.terminate());
    socket.on("message", (data: Buffer, isBinary) => decode(isBinary ? data : data.toString()));
  });
  await once(wss, "listening");
  return {
    port: (wss.address() as AddressInfo).port,
    send: (connection, values) => sockets[connection]?.send(encode(values)),
    broadcast(values) {
      const payload = encode(values);
      const bytes = typeof payload === "string" ? Buffer.from(payload) : payload;
      for (const socket of sockets) socket.send(bytes, { binary: !isText });
    },
  };
}
