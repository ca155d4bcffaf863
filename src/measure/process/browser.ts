import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join, sep } from "node:path";
import type { ServerWebSocket } from "bun";
import type { ClientApi } from "../protocol/client.ts";
import { Child, type Watch } from "./child.ts";
import { type ProcessSupervisor, readLines } from "./supervisor.ts";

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
  // Without these two, macOS asks for the keychain at each start.
  "--use-mock-keychain",
  "--password-store=basic",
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
export function launchBrowser(
  supervisor: ProcessSupervisor,
  path: string,
  watch: Watch,
): Child<ClientApi> {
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
      const file = join(supervisor.dir, pathname.slice(root.length));
      const isServed = pathname.startsWith(root) && file.startsWith(supervisor.dir + sep);
      return isServed ? new Response(Bun.file(file)) : new Response(null, { status: 404 });
    },
    error: () => new Response(null, { status: 404 }),
    websocket: {
      idleTimeout: 0,
      open: control.resolve,
      message: (_, reply) => page.receive(String(reply)),
      close: () => page.fail("page crashed or closed"),
    },
  });

  const home = mkdtempSync(join(supervisor.dir, "browser-"));
  // A killed browser leaves its temporary files. One is a Unix socket, whose path must be short.
  const browser = supervisor.spawn(
    [path, ...FLAGS, `--user-data-dir=${home}`, `http://127.0.0.1:${server.port}${root}`],
    { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, XDG_DATA_HOME: home, TMPDIR: "." },
    home,
  );
  const page = new Child<ClientApi>(
    {
      send: (line) => void control.promise.then((socket) => socket.send(line)),
      stop: () => supervisor.stop(browser),
    },
    watch,
  );
  for (const output of [browser.stdout, browser.stderr]) void readLines(output, watch.onOutput);
  void browser.exited.then((status) => {
    page.fail(`exited with status ${status}`);
    void server.stop(true);
  });
  return page;
}
