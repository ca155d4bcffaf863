import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { connect as connectTcp, createServer } from "node:net";
import { join } from "node:path";
import { sizes } from "../../../src/index.ts";
import { setUp } from "../../../src/measure/external/set-up.ts";
import { readLines } from "../../../src/measure/process/supervisor.ts";
import { readManifest } from "../../../src/stacks/manifest.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { sum } from "../../../src/support/statistics.ts";
import { ROOT } from "../../helpers/programs.ts";
import { isMissing, SET_UP_MS } from "../../measure/external/support.ts";
import { useSockets } from "./support.ts";

const { folder, startRecording, startRelay, connect } = useSockets();

const random = seededRandom(1);
const MESSAGES = Array.from({ length: 200 }, (_, n) =>
  n % 10 === 9
    ? { type: "notice", text: `Café ${n} is open until late. `.repeat(6) }
    : { type: "trade", id: n, price: Math.round(random() * 1e6) / 100, buy: random() < 0.5 },
);

/** The interpreter that has the Python server's packages. */
async function python() {
  const dir = join(ROOT, "servers/python");
  const cache = await setUp({ name: "python", dir, manifest: await readManifest(dir) }, {});
  return join(cache, "bin/python");
}

const SERVERS = [
  { script: "ws.mjs", needs: "node", program: () => "node" },
  { script: "bun.mjs", program: () => process.execPath },
  {
    script: "socket-io.mjs",
    needs: "node",
    program: () => "node",
    path: "/socket.io/?EIO=4&transport=websocket",
    greeting: "40",
  },
  { script: "python.py", needs: "python", program: python },
];

async function startFeed({ script, program }, mode) {
  const file = join(folder({ messages: JSON.stringify(MESSAGES) }), "messages");
  const child = Bun.spawn([await program(), join(ROOT, "test/fixtures/feeds", script), mode, file]);
  const port = await new Promise((resolve, reject) =>
    readLines(child.stdout, resolve).then(() => reject(new Error(`${script} gave no port`))),
  );
  return { port: Number(port), [Symbol.dispose]: () => child.kill("SIGKILL") };
}

/** A TCP proxy that knows nothing of WebSockets, and counts what follows the handshake. */
async function startCounter(port) {
  const chunks = [];
  const proxy = createServer((client) => {
    const server = connectTcp(port, "127.0.0.1").on("data", (chunk) => chunks.push(chunk));
    for (const socket of [client, server]) socket.setNoDelay().on("error", () => {});
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `ws://127.0.0.1:${proxy.address().port}`,
    count() {
      const bytes = Buffer.concat(chunks);
      return bytes.length - bytes.indexOf("\r\n\r\n") - 4;
    },
    [Symbol.dispose]: () => proxy.close(),
  };
}

function recordAsClient(url, { path = "", greeting }) {
  return startRecording(url + path, { send: greeting && [greeting] }).done;
}

async function recordAsRelay(url, { path = "", greeting }) {
  const relay = await startRelay(url);
  const client = await connect(relay.address + path);
  if (greeting) client.send(greeting);
  await once(client, "close");
  return relay.finish();
}

for (const server of SERVERS) {
  describe.skipIf(Boolean(server.needs) && isMissing(server.needs))(server.script, () => {
    const checkMode = async (mode) => {
      using feed = await startFeed(server, mode);
      const check = async (record) => {
        using counter = await startCounter(feed.port);
        const { entries, out } = await record(counter.url, server);
        const counted = counter.count();
        const [{ _webSocketExtensions, _webSocketMessages }] = entries;
        expect(_webSocketExtensions.includes("permessage-deflate")).toBe(mode !== "off");

        // Only the close frame, of at most 4 bytes, is no message.
        const received = _webSocketMessages.filter(({ type }) => type === "receive");
        expect(counted - sum(received.map(({ _wireBytes }) => _wireBytes))).toBeWithin(0, 5);

        const { workloads, cases } = await sizes({ files: [out], format: ["json"] });
        const [{ capturedFormat, traffic }] = workloads;
        expect(traffic.received.messages).toBe(MESSAGES.length);
        const { egress } = cases.find(({ format }) => format === capturedFormat);
        expect(capturedFormat).toBe(mode === "on" ? "json+ws-deflate" : "json");
        expect((egress.wireBytes * MESSAGES.length) / counted, mode).toBeWithin(0.98, 1.02);
      };
      await Promise.all([check(recordAsClient), check(recordAsRelay)]);
    };
    test(
      "with compression off, on or only negotiated, today's bytes are within 2% of a count on the socket",
      async () => void (await Promise.all(["off", "on", "negotiated"].map(checkMode))),
      SET_UP_MS,
    );
  });
}
