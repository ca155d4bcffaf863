import { expect, test } from "bun:test";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Server } from "socket.io";
import { io } from "socket.io-client";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { advise, sizes } from "../../../src/index.ts";
import { BIN, execute, ROOT, startWirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, framesOf, useSockets } from "./support.ts";

allowSlowTests();
const { folder, serve, startRecording, startRelay, connect } = useSockets();

const tick = (n) => ({ type: "tick", symbol: "BTC-USD", price: 64_000 + n / 4, sequence: n });

async function trafficIn(file) {
  const { workloads } = await sizes({ files: [file], format: ["json"] });
  const { received, sent } = workloads[0].traffic;
  return { received: received.messages, sent: sent.messages };
}

/** A socket.io app in which each of 3 moves gets 2 ticks. `route` may put a relay in between. */
async function playSocketIo(onConnection, route = (url) => url) {
  const http = createServer();
  const server = new Server(http);
  server.on("connection", (socket) => {
    onConnection(socket);
    socket.on("move", ({ x }) => [x, x + 10].map((n) => socket.emit("tick", tick(n))));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const client = io(await route(`ws://127.0.0.1:${http.address().port}`));
  await new Promise((upgraded) => client.io.engine.once("upgrade", upgraded));
  let ticks = 0;
  for (const x of [1, 2, 3]) client.emit("move", { x });
  await new Promise((done) => client.on("tick", () => ++ticks === 6 && done()));
  client.close();
  await server.close();
}

test("record and then sizes lead from a URL to advice", async () => {
  const feed = (socket) =>
    socket.once("message", () => {
      for (let n = 0; n < 100; n++) socket.send(JSON.stringify(tick(n)));
    });
  const url = await serve(feed, { perMessageDeflate: true });
  const { out } = await startRecording(url, { send: ['{"type":"subscribe"}'], messages: 100 }).done;
  const result = await sizes({ files: [out], format: ["binary"] });
  expect(result.workloads[0].traffic).toMatchObject({
    received: { messages: 100 },
    sent: { messages: 1 },
  });
  expect(advise(result, { clients: 5, clientRate: 1 })).toMatchObject([
    { today: "json+ws-deflate", use: "json+ws-deflate" },
  ]);
});

test("a socket.io app upgrades from long polling through the relay", async () => {
  let relay = null;
  await playSocketIo(
    () => {},
    async (url) => {
      relay = await startRelay(url);
      return relay.address.replace("ws", "http");
    },
  );
  expect(await trafficIn((await relay.finish()).out)).toEqual({ received: 6, sent: 3 });
});

test("the documented logging recipes give files that wirebench reads", async () => {
  const page = readFileSync(join(ROOT, "docs/record.md"), "utf8");
  const [forWs, forSocketIo] = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const logTo = (file, recipe) => (socket) =>
    new Function("socket", "appendFileSync", recipe)(socket, (_, line) =>
      appendFileSync(file, line),
    );

  const wsLog = join(folder(), "socket.log");
  const url = await serve((socket) => logTo(wsLog, forWs)(echo(socket)));
  const clients = [await connect(url), await connect(url)];
  for (const [n, client] of [...clients, ...clients].entries()) {
    client.send(JSON.stringify(tick(n)));
    await once(client, "message");
  }
  expect(await trafficIn(wsLog)).toEqual({ received: 4, sent: 4 });
  expect((await loadFileWorkloads([wsLog], {}))[0].capture.timeline.clients).toBe(2);

  const socketIoLog = join(folder(), "socket.log");
  await playSocketIo(
    logTo(socketIoLog, `${forWs.trim().split("\n").slice(0, -2).join("\n")}\n${forSocketIo}`),
  );
  expect(await trafficIn(socketIoLog)).toEqual({ received: 6, sent: 3 });
});

test("the command gives the relay's address first, and saves a whole file at Ctrl-C", async () => {
  const out = join(folder(), "app.har");
  const args = ["record", await serve(echo), "--listen", "0", "--out", out];
  await using relay = await startWirebench(args, "stdout", /.+/);
  const [address] = /ws:\/\/127\.0\.0\.1:\d+/.exec(relay.match[0]);
  for (const client of [await connect(address), await connect(address)]) {
    client.send("hi");
    await once(client, "message");
  }
  relay.child.kill("SIGINT");
  expect(await relay.child.exited).toBe(130);
  const exchange = [
    ["send", "hi"],
    ["receive", "hi"],
  ];
  expect(JSON.parse(readFileSync(out, "utf8")).log.entries.map(framesOf)).toEqual([
    exchange,
    exchange,
  ]);
  expect(await relay.child.stderr.text()).toMatch(
    /^Recording.*\n(\d message.*\n)*Saved 4 messages.*\n$/,
  );
});

test("a write that fails is an error, and leaves what came before it whole", async () => {
  const out = join(folder(), "feed.har");
  const url = await serve((socket) => socket.send("x".repeat(500_000)));
  const limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 400; exec "$@"', "sh", process.execPath];
  const { status, stderr } = await execute([...limited, BIN, "record", url, "--out", out]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Cannot write ${out}`)]);
  expect(JSON.parse(readFileSync(out, "utf8")).log.creator.name).toBe("wirebench");
});
