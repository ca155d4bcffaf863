import { seededRandom } from "../../support/random.ts";
import type { CasePlan } from "../plan/plan.ts";
import { echo } from "../scenarios/echo.ts";
import type { Socket } from "../transport/socket.ts";
import { connect } from "../transport/ws-client.ts";
import type { Session } from "./session.ts";
import { startServer } from "./start-server.ts";

/** The first group pays for what the server sets up once, and only the second is counted. */
const UNCOUNTED_CONNECTIONS = 50;
const COUNTED_CONNECTIONS = 150;
/** A compressor's pages become resident only as its 32 KiB window slides over them. */
const FILLER_BYTES = 64 * 1024;
const TIMEOUT_MS = 20_000;

/**
 * How much a server's resident memory grows for each open connection. That depends on the server
 * and the socket compression, and not on the format. Undefined if it cannot be measured.
 */
export async function serverBytesPerConnection(
  session: Session,
  plan: CasePlan,
): Promise<number | undefined> {
  const { url, codecOnly, cold } = session.settings;
  if (url || codecOnly || cold || plan.client === "http") return undefined;
  const key = `memory ${plan.server.name} ${plan.format.spec.compression}`;
  return session.launcher.once(key, () => measureGrowth(session, plan));
}

async function measureGrowth({ launcher }: Session, plan: CasePlan): Promise<number | undefined> {
  const { compression } = plan.format.spec;
  const server = await startServer(launcher, plan.server);
  const timeout = setTimeout(() => server.stop(), TIMEOUT_MS);
  const sockets: Socket[] = [];
  const filler = compression ? digits(FILLER_BYTES) : "{}";
  try {
    const { port } = await server.request("serve", { scenario: echo.name, compression });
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
      return (await server.request("usage", { collect: true })).rssBytes as number;
    };
    const settled = await rssAfterOpening(UNCOUNTED_CONNECTIONS);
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
