import type { SocketCompression } from "../formats/format-name.ts";
import type { Launcher } from "../process/launcher.ts";
import type { Runtime } from "../process/runtimes.ts";
import { seededRandom } from "../random.ts";
import type { Socket } from "../transport/socket.ts";
import { connect } from "../transport/ws-client.ts";

/** The first group pays for what the server sets up once, and only the second is counted. */
const SETTLING_CONNECTIONS = 50;
const COUNTED_CONNECTIONS = 150;
/** A compressor's pages become resident only as its 32 KiB window slides over them. */
const FILLER_BYTES = 64 * 1024;
const TIMEOUT_MS = 20_000;

/**
 * How much a server's resident memory grows for each open connection. That depends on the runtime
 * and the socket compression, and not on the format. Undefined if it cannot be measured.
 */
export async function serverBytesPerConnection(
  launcher: Launcher,
  runtime: Runtime,
  compression: SocketCompression | undefined,
): Promise<number | undefined> {
  const server = await launcher.server(runtime);
  const timeout = setTimeout(() => server.stop(), TIMEOUT_MS);
  const sockets: Socket[] = [];
  const filler = compression ? digits(FILLER_BYTES) : "{}";
  try {
    const { port } = await server.call("echo", compression);
    const rssAfterOpening = async (count: number): Promise<number> => {
      for (let opened = 0; opened < count; opened++) {
        const { promise: answered, resolve } = Promise.withResolvers<unknown>();
        const url = `ws://127.0.0.1:${port}/`;
        const handlers = { onMessage: resolve, onClose: resolve };
        const socket = await connect({ url, headers: {}, compression, ...handlers });
        sockets.push(socket);
        socket.send(filler);
        await answered;
      }
      return server.call("rssBytesAfterCollection");
    };
    const settled = await rssAfterOpening(SETTLING_CONNECTIONS);
    const growth = (await rssAfterOpening(COUNTED_CONNECTIONS)) - settled;
    return Math.max(0, Math.round(growth / COUNTED_CONNECTIONS));
  } catch {
    return undefined;
  } finally {
    clearTimeout(timeout);
    for (const socket of sockets) socket.close();
    await server.stop();
  }
}

function digits(length: number): string {
  const random = seededRandom(length);
  return Array.from({ length }, () => Math.floor(random() * 10)).join("");
}
