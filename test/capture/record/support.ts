import { afterEach } from "bun:test";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { WebSocket, WebSocketServer } from "ws-package";
import { record } from "../../../src/capture/record/index.ts";
import { useFolders } from "../../helpers/programs.ts";

/** Servers, clients and recordings, which all end with the test that started them. */
export function useSockets() {
  const folder = useFolders();
  const cleanUps = [];
  afterEach(async () => {
    await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  });

  async function serve(onConnection, { onRequest, ...options } = {}) {
    const server = createServer(onRequest);
    const sockets = new WebSocketServer({ server, ...options }).on("connection", onConnection);
    await once(server.listen(0, "127.0.0.1"), "listening");
    cleanUps.push(() => {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
    });
    return `ws://127.0.0.1:${server.address().port}`;
  }

  function startRecording(url, options = {}, maxBytes = undefined) {
    const out = options.out ?? join(folder(), "capture.har");
    const stop = new AbortController();
    const started = Promise.withResolvers();
    const warnings = [];
    const control = {
      signal: stop.signal,
      onStart: started.resolve,
      onWarning: (text) => warnings.push(text),
    };
    const done = record(url, { ...options, out }, control, maxBytes).then((counts) => {
      const text = readFileSync(out, "utf8");
      return { counts, text, entries: JSON.parse(text).log.entries, warnings, out };
    });
    const finish = () => {
      stop.abort();
      return done;
    };
    cleanUps.push(() => finish().catch(() => {}));
    return { started: started.promise, done, finish, out };
  }

  async function startRelay(url, options) {
    const recording = startRecording(url, { listen: 0, ...options });
    return { ...recording, address: await recording.started };
  }

  async function connect(...args) {
    const socket = new WebSocket(...args);
    cleanUps.push(() => socket.terminate());
    await once(socket, "open");
    return socket;
  }

  return { folder, serve, startRecording, startRelay, connect };
}

export const echo = (socket) =>
  socket.on("message", (data, isBinary) => socket.send(data, { binary: isBinary }));

export const framesOf = (entry) => entry._webSocketMessages.map(({ type, data }) => [type, data]);
