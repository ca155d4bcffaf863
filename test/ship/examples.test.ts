import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { sizes } from "../../src/index.ts";
import { execute, ROOT } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { messagesIn, useWire, WEEK_1, WEEK_2 } from "./folders.ts";

allowSlowTests();

const NODE = Bun.which("node");
const CHROMIUM = Bun.which("chromium") ?? Bun.which("google-chrome");
const newWire = useWire();

async function expectAsPredicted(bytes, file, options) {
  const { cases } = await sizes({ files: [file], format: ["binary"], ...options });
  const { wireBytes, samples } = cases.find(({ format }) => format === "binary");
  expect(Math.abs(bytes / (wireBytes.received * samples) - 1)).toBeLessThan(0.05);
}

/** A TCP relay. `take` gives the bytes that the server has sent since it was last called. */
async function countingRelay(port) {
  let bytes = 0;
  const relay = createServer((client) => {
    const server = connect(port, "127.0.0.1").on("data", (chunk) => {
      bytes += chunk.length;
    });
    for (const socket of [client, server]) socket.on("error", () => {});
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const take = () => {
    const taken = bytes;
    bytes = 0;
    return taken;
  };
  return {
    url: `ws://127.0.0.1:${relay.address().port}`,
    take,
    [Symbol.dispose]: () => relay.close(),
  };
}

async function bundle(entry, target) {
  return (await Bun.build({ entrypoints: [entry], target })).outputs[0].text();
}

/** Runs a script on Node, and gives the port that it prints. */
async function startNode(wire, name) {
  writeFileSync(wire.path("server.mjs"), await bundle(wire.path(name), "node"));
  const child = Bun.spawn([NODE, wire.path("server.mjs")], { env: { PORT: "0" }, timeout: 50_000 });
  const { value } = await child.stdout.getReader().read();
  return {
    port: Number(Buffer.from(value).toString().match(/\d+$/m)),
    [Symbol.dispose]: () => child.kill(),
  };
}

function copyExample(name) {
  const wire = newWire();
  cpSync(join(ROOT, "examples", name), wire.out, {
    recursive: true,
    filter: (path) => !path.endsWith("/wire"),
  });
  symlinkSync(join(ROOT, "node_modules"), wire.path("node_modules"));
  return wire;
}

describe.skipIf(!NODE)("the examples", () => {
  test.skipIf(!CHROMIUM)(
    "old and new pages share a Node server, and a retired one is told to reload",
    async () => {
      const wire = copyExample("rolling-upgrade");
      const out = wire.path("wire");
      const bundles = [];
      for (const [messages, options] of [
        [messagesIn(WEEK_1).slice(0, 3)],
        [WEEK_1, { force: true }],
        [WEEK_2, { update: true }],
      ]) {
        await wire.generate(messages, { out, ...options });
        bundles.push(await bundle(wire.path("page.ts"), "browser"));
      }
      const flags = "--noEmit --strict --skipLibCheck --types node --allowImportingTsExtensions";
      const tsc = execute(
        [join(ROOT, "node_modules/.bin/tsc"), ...flags.split(" "), "server.ts", "page.ts"],
        { cwd: wire.out },
      );
      using server = await startNode(wire, "server.ts");
      using oldRelay = await countingRelay(server.port);
      using newRelay = await countingRelay(server.port);
      using site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("") });
      const { chromium } = await import("playwright-core");
      await using browser = await chromium.launch({
        executablePath: CHROMIUM,
        args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
      });
      const page = await browser.newPage();
      await page.goto(site.url.href);
      await page.evaluate(
        async ([sources, urls]) => {
          const open = async (source, index) => {
            const { connect } = await import(
              URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
            );
            const client = { received: [] };
            const onOutdated = () => Object.assign(client, { isOutdated: true });
            client.send = await connect(
              urls[index],
              (message) => client.received.push(message),
              onOutdated,
            );
            return client;
          };
          globalThis.clients = await Promise.all(sources.map(open));
        },
        [bundles, [`ws://127.0.0.1:${server.port}`, oldRelay.url, newRelay.url]],
      );
      /** Gives what the old and the new page receive when one of them sends the messages. */
      const relay = async (sender, messages) => {
        for (const counter of [oldRelay, newRelay]) counter.take();
        await page.evaluate(([index, all]) => all.forEach(clients[index].send), [sender, messages]);
        await page.waitForFunction(
          (count) => clients.slice(1).every(({ received }) => received.length === count),
          messages.length,
        );
        return page.evaluate(() => clients.slice(1).map(({ received }) => received.splice(0)));
      };

      const [week1, week2] = [WEEK_1, WEEK_2].map(messagesIn);
      const [seenByOld, seenByNew] = await relay(2, week2);
      expect(seenByNew).toEqual(week2);
      expect(seenByOld.filter(([kind]) => kind !== "emote")).toEqual(week1);
      expect(seenByOld).toContainEqual(week2.find(([kind]) => kind === "emote"));
      await expectAsPredicted(oldRelay.take(), WEEK_1);
      await expectAsPredicted(newRelay.take(), WEEK_2, { schema: join(out, "schema.zod.ts") });
      expect(await relay(1, week1)).toEqual([week1, week1]);
      await page.waitForFunction(() => clients[0].isOutdated);
      expect(await tsc).toMatchObject({ stdout: "", status: 0 });
    },
  );

  test("the socket.io parser sends one frame per event, and acknowledgements work", async () => {
    const wire = copyExample("socket-io");
    await wire.generate(WEEK_1);
    writeFileSync(
      wire.path("echo.ts"),
      `import { createServer } from "node:http";
      import { Server } from "socket.io";
      import * as codec from "./codec.ts";
      import { createParser } from "./parser.ts";
      const http = createServer();
      new Server(http, { parser: createParser(codec), serveClient: false }).on("connection", (socket) =>
        socket.onAny((name, payload, reply) => (reply ? reply(payload) : socket.emit(name, payload))),
      );
      http.listen(0, "127.0.0.1", () => console.log(String(http.address().port)));`,
    );
    using server = await startNode(wire, "echo.ts");
    using relay = await countingRelay(server.port);
    const { createParser } = await import("../../examples/socket-io/parser.ts");
    const { io } = await import("socket.io-client");
    const parser = createParser(await wire.load("codec.ts"));
    const socket = io(relay.url, { parser, transports: ["websocket"], reconnection: false });
    using _ = { [Symbol.dispose]: () => socket.close() };
    await new Promise((connected) => socket.on("connect", connected));
    const sent = [];
    socket.io.engine.on("packetCreate", ({ data }) =>
      sent.push(typeof data === "string" ? "text" : "binary"),
    );

    relay.take();
    const messages = messagesIn(WEEK_1);
    const received = [];
    await new Promise((done) => {
      socket.onAny((...message) => received.push(message) === messages.length && done());
      for (const message of messages) socket.emit(...message);
    });
    expect(received).toEqual(messages);
    expect(sent.splice(0)).toEqual(messages.map(() => "binary"));
    await expectAsPredicted(relay.take(), WEEK_1);

    const chat = { from: "ada", text: "hi" };
    const upload = { file: Buffer.of(0, 1, 2) };
    expect(await socket.emitWithAck("chat", chat)).toEqual(chat);
    expect(await socket.emitWithAck("upload", upload)).toEqual(upload);
    expect(await socket.emitWithAck("chat", chat)).toEqual(chat);
    expect(sent).toEqual(["binary", "text", "binary", "binary"]);
  });
});
