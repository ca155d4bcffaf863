/* A server as someone would write it, which sends a capture to each of its clients. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { codec, compresses, generated, obey, player, stack } from "./feed.ts";

const play = player("receive");
const waiting: { place: number; send(value: unknown): void }[] = [];
const placeIn = (url = ""): number => Number(/place=([\d.]+)/.exec(url)?.[1]);

function onBun(): number {
  const server = Bun.serve<number>({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request, self) => void self.upgrade(request, { data: placeIn(request.url) }),
    websocket: {
      perMessageDeflate: compresses && { compress: "dedicated", decompress: "dedicated" },
      open: (ws) =>
        void waiting.push({
          place: ws.data,
          send: (value) => ws.send(codec.encode(value), compresses),
        }),
      message: (_, data) => void codec.decode(data),
    },
  });
  return server.port as number;
}

async function onNode(): Promise<number> {
  const server = createServer();
  const options = compresses ? { perMessageDeflate: { threshold: 0 } } : {};
  if (stack === "socket.io") {
    const { Server } = await import("socket.io");
    const io = new Server(server, { ...options, ...(generated && { parser: generated.parser }) });
    generated?.attach(io);
    io.on("connection", (socket) => {
      const send = (value: unknown) => socket.emit(...(value as [string, unknown]));
      waiting.push({ place: placeIn(socket.request.url), send });
    });
  } else {
    const { WebSocketServer } = await import("ws-package");
    new WebSocketServer({ server, ...options }).on("connection", (ws, { url }) => {
      ws.on("message", (data: Buffer) => codec.decode(data));
      waiting.push({ place: placeIn(url), send: (value) => ws.send(codec.encode(value)) });
    });
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

const port = stack === "bun" ? onBun() : await onNode();

await obey(async ({ share }: { share?: number }) => {
  if (!share) return { port };
  const before = process.cpuUsage();
  const counts = await Promise.all(
    waiting.splice(0).map(({ place, send }) => play(place, share, send)),
  );
  const { user, system } = process.cpuUsage(before);
  if (stack === "bun") Bun.gc(true);
  else globalThis.gc?.();
  const messages = counts.reduce((a, b) => a + b, 0);
  return { messages, cpuNs: (user + system) * 1000, rssBytes: process.memoryUsage.rss() };
});
