import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { readLines } from "../../src/measure/process/supervisor.ts";
import { ROOT } from "./programs.ts";

const LISTEN = `httpServer.listen(0, "127.0.0.1", () => console.log(httpServer.address().port));`;
const HTTP = `import { createServer } from "node:http"; const httpServer = createServer();`;

/** A user's server, with the advice's lines pasted in. `feed(send, close)` runs for each client. */
const SERVERS = {
  node: ({ setting = ["new WebSocketServer({ })"], tick = [] }) => `${HTTP}
    import { WebSocketServer } from "ws-package";
    const wss = ${setting.join("\n").replace("({", "({ server: httpServer,")};
    ${tick.join("\n")}
    wss.on("connection", (ws) => feed((value) => ws.send(JSON.stringify(value)), () => ws.close()));
    ${LISTEN}`,
  "socket.io": ({ setting = ["new Server(httpServer)"], tick = [] }) => `${HTTP}
    import { Server } from "socket.io";
    const io = ${setting.join("\n")};
    ${tick.join("\n")}
    io.on("connection", (socket) => feed((value) => socket.emit("m", value), () => socket.disconnect(true)));
    ${LISTEN}`,
  bun: ({ setting: [option = "", send = "ws.send(data)"] = [], tick = [] }) => `
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: (request, self) => void self.upgrade(request),
      websocket: {
        open(ws) {
          ${tick.join("\n")}
          feed((value) => { const data = JSON.stringify(value); ${send}
          }, () => ws.close());
        },
        message() {},
        ${option}
      },
    });
    console.log(String(server.port));`,
};

/** `feed` is the source of that function, and `folder` a maker of folders. */
export async function startPrinted(folder, stack, code, feed) {
  const dir = folder({ "server.mjs": `const feed = ${feed};\n${SERVERS[stack](code)}` });
  symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
  const child = Bun.spawn([stack === "bun" ? process.execPath : "node", join(dir, "server.mjs")], {
    timeout: 55_000,
  });
  const port = await new Promise((resolve, reject) => {
    readLines(child.stdout, resolve).then(() => reject(new Error("the server ended")));
  });
  return { port: Number(port), [Symbol.asyncDispose]: () => child[Symbol.asyncDispose]() };
}
