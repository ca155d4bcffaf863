import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join, sep } from "node:path";
import type { ServerWebSocket } from "bun";
import type { Client } from "../worker/client.ts";
import type { Nursery } from "./nursery.ts";
import { Remote } from "./remote.ts";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-extensions",
  "--disable-crash-reporter",
  "--disable-background-timer-throttling",
  "--disable-renderer-backgrounding",
  // Chromium refuses to start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Cross-origin isolation sharpens `performance.now` from 100 µs to 5 µs. */
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

const PAGE = '<!doctype html><script type="module" src="page/page.mjs"></script>';

/** Starts a browser of its own for one worker, and serves it the scratch folder on loopback. */
export function launchBrowser(nursery: Nursery, path: string, silenceMs: number): Remote<Client> {
  const root = `/${randomUUID()}/`;
  const control = Promise.withResolvers<ServerWebSocket>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request, self) {
      const { pathname } = new URL(request.url);
      if (pathname === root) {
        return new Response(PAGE, { headers: { ...ISOLATED, "content-type": "text/html" } });
      }
      if (pathname === `${root}control` && self.upgrade(request)) return undefined;
      const file = join(nursery.dir, pathname.slice(root.length));
      const isServed = pathname.startsWith(root) && file.startsWith(nursery.dir + sep);
      return isServed ? new Response(Bun.file(file)) : new Response(null, { status: 404 });
    },
    error: () => new Response(null, { status: 404 }),
    websocket: {
      idleTimeout: 0,
      open: control.resolve,
      message: (_, report) => remote.receive(JSON.parse(String(report))),
      close: () => remote.fail("page crashed or closed"),
    },
  });

  const home = mkdtempSync(join(nursery.dir, "browser-"));
  const child = nursery.spawn(
    [path, ...FLAGS, `--user-data-dir=${home}`, `http://127.0.0.1:${server.port}${root}`],
    { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, XDG_DATA_HOME: home },
  );
  const remote = new Remote<Client>(
    "browser",
    {
      send: (line) => void control.promise.then((socket) => socket.send(line)),
      stop: () => nursery.stop(child),
    },
    silenceMs,
  );
  for (const output of [child.stdout, child.stderr]) void output.pipeTo(new WritableStream());
  void child.exited.then((status) => {
    remote.fail(`exited with status ${status}`);
    void server.stop(true);
  });
  return remote;
}
