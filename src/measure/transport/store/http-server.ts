import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { MAX_MESSAGE_BYTES } from "../../../support/limits.ts";
import type { RunningServer } from "../server.ts";
import type { StoreService } from "./service.ts";

const NO_BODY = Buffer.alloc(0);
const HEADERS = { "content-type": "application/octet-stream" };

/** Each runtime's own HTTP server, in front of the same service. */
export async function serveStore(
  host: string,
  port: number,
  store: StoreService,
): Promise<RunningServer> {
  const server = await (process.versions.bun ? onBun : onNode)(host, port, store).catch((error) => {
    store.close();
    throw error;
  });
  return {
    ...store,
    port: server.port,
    stop() {
      server.stop();
      store.close();
    },
  };
}

type HttpServer = Pick<RunningServer, "port" | "stop">;

async function onBun(hostname: string, port: number, store: StoreService): Promise<HttpServer> {
  const server = Bun.serve({
    hostname,
    port,
    maxRequestBodySize: MAX_MESSAGE_BYTES,
    idleTimeout: 0,
    async fetch(request) {
      const { method, url } = request;
      const sent = method === "POST" ? Buffer.from(await request.arrayBuffer()) : NO_BODY;
      const path = url.slice(url.indexOf("/", "http://".length));
      const { status, body } = await store.handle(method, path, sent);
      return new Response(body as BodyInit, { status, headers: HEADERS });
    },
  });
  return { port: server.port as number, stop: () => void server.stop(true) };
}

async function onNode(host: string, port: number, store: StoreService): Promise<HttpServer> {
  const { createServer } = await import("node:http");
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_MESSAGE_BYTES) chunks.push(chunk);
      else if (!response.headersSent) response.writeHead(413).end();
    });
    request.on("end", async () => {
      if (response.headersSent) return;
      const sent = Buffer.concat(chunks);
      const { status, body } = await store.handle(request.method ?? "", request.url ?? "", sent);
      response.writeHead(status, { ...HEADERS, "content-length": Buffer.byteLength(body) });
      response.end(body);
    });
  });
  await once(server.listen(port, host), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    stop: () => server.close().closeAllConnections(),
  };
}
