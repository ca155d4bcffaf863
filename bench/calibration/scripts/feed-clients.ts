/* Real WebSocket clients, which read all that they get and upload their side of a capture. */

import { once } from "node:events";
import { WebSocket } from "ws-package";
import { codec, generated, obey, player, stack } from "./feed.ts";

const play = player("send");
const waiting: { place: number; send(value: unknown): void }[] = [];

async function open(port: number, place: number): Promise<void> {
  const path = stack === "socket.io" ? "socket.io/?EIO=4&transport=websocket&" : "?";
  const ws = new WebSocket(`ws://127.0.0.1:${port}/${path}place=${place}`);
  await once(ws, stack === "socket.io" ? "message" : "open");
  let frameOf = codec.encode;
  if (stack === "socket.io") {
    ws.send(generated ? `40${JSON.stringify({ wirebench: generated.protocol })}` : "40");
    await once(ws, "message");
    frameOf = (value) =>
      generated
        ? Buffer.concat([Buffer.of(0), generated.encode(value)])
        : `42${JSON.stringify(value)}`;
  }
  waiting.push({ place, send: (value) => ws.send(frameOf(value)) });
}

await obey(async (order: { port: number; connections: number; share?: number }) => {
  const { port, connections, share } = order;
  if (share)
    await Promise.all(waiting.splice(0).map(({ place, send }) => play(place, share, send)));
  else for (let at = 0; at < connections; at++) await open(port, at / connections);
  return {};
});
