// Relays each message to every client, in the version of the schema that the client has.
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";
import type { Message } from "./wire/codec.ts";
import { codecFor, protocols } from "./wire/versions.ts";

const INVALID_PAYLOAD = 1007;
const RELOAD = 4000;

const server = new WebSocketServer({
  host: "127.0.0.1",
  port: Number(process.env.PORT ?? 8080),
  // A browser cannot tell a refused handshake from an outage, so a retired version is let in too.
  handleProtocols: (offered) =>
    protocols.find((name) => offered.has(name)) ?? [...offered][0] ?? false,
});

function broadcast(message: Message): void {
  const frames = new Map<string, Uint8Array | string | undefined>();
  for (const client of server.clients) {
    const { protocol, readyState } = client;
    if (!frames.has(protocol)) frames.set(protocol, codecFor(protocol)?.encodeOrJson(message));
    const frame = frames.get(protocol);
    if (frame !== undefined && readyState === WebSocket.OPEN) client.send(frame);
  }
}

server.on("connection", (socket) => {
  socket.on("error", console.error);
  const codec = codecFor(socket.protocol);
  if (!codec) return socket.close(RELOAD, "This page is out of date");
  socket.on("message", (frame: Buffer, isBinary) => {
    try {
      // Bytes always decode to a message of the newest version. Text would need validating.
      if (isBinary) broadcast(codec.decode(frame));
    } catch {
      socket.close(INVALID_PAYLOAD, "Undecodable message");
    }
  });
});

server.on("listening", () => {
  console.log(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
