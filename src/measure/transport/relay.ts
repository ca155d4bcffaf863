import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { WireBytes } from "./socket.ts";

export interface Relay {
  port: number;
  wireBytes(): WireBytes;
  close(): void;
}

/** Forwards loopback TCP and counts it, for a client that hides its own stream. Never timed. */
export async function startRelay(serverPort: number): Promise<Relay> {
  const counted = { sent: 0, received: 0 };
  const streams = new Set<Socket>();
  const forward = (from: Socket, to: Socket, direction: keyof WireBytes): void => {
    streams.add(from.setNoDelay());
    from.on("data", (chunk) => {
      counted[direction] += chunk.length;
    });
    from.on("error", () => to.destroy());
    from.pipe(to);
  };
  const relay = createServer((client) => {
    const server = connect(serverPort, "127.0.0.1");
    forward(client, server, "sent");
    forward(server, client, "received");
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    port: (relay.address() as AddressInfo).port,
    wireBytes: () => ({ ...counted }),
    close() {
      for (const stream of streams) stream.destroy();
      relay.close();
    },
  };
}
