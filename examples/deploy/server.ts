import { decode, encode, encodeOrJson, protocol } from "./codec.ts";

const INVALID_PAYLOAD = 1007;

function reply(frame: Uint8Array | string): Uint8Array | string {
  if (typeof frame !== "string") {
    const message = decode(frame);
    if (message.type === "subscribe") {
      return encode({ type: "quote", symbol: message.symbol, cents: 1999 });
    }
  }
  // The schema has no such message, so this one travels as JSON.
  return encodeOrJson({ type: "not-understood", message: decode(frame) });
}

export function startServer(port: number) {
  return Bun.serve({
    hostname: "127.0.0.1",
    port,
    fetch(request, server) {
      const offered = request.headers.get("sec-websocket-protocol")?.split(/\s*,\s*/) ?? [];
      // A tab with an older codec would misread every message, so it does not get a socket.
      if (!offered.includes(protocol)) return new Response("Reload the page.", { status: 400 });
      if (server.upgrade(request, { headers: { "sec-websocket-protocol": protocol } })) return;
      return new Response("Expected a WebSocket.", { status: 400 });
    },
    websocket: {
      message(socket, frame) {
        try {
          socket.send(reply(frame));
        } catch {
          socket.close(INVALID_PAYLOAD, "Undecodable message");
        }
      },
    },
  });
}

if (import.meta.main) console.log(`ws://127.0.0.1:${startServer(8080).port}`);
