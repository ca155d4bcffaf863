import { expect, test } from "bun:test";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, ROOT } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { bundle, CHROMIUM, countingRelay, NODE, openPage, startNode } from "./deployment.ts";
import { messagesIn, useWire, WEEK_1, WEEK_2 } from "./folders.ts";

allowSlowTests();

const newWire = useWire();
const ADDRESS = "wss://game.test/socket.io/?EIO=4&transport=websocket";
const captureOf = (wire, file) =>
  wire.har([ADDRESS, messagesIn(file).map((message) => `42${JSON.stringify(message)}`)]);

/** In both namespaces, an event goes to the sender's room, and one with a callback is a poll. */
const server = (imports, wrap, options) => `import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "socket.io";
${imports}
const http = createServer();
const io = ${wrap}(new Server(http, { serveClient: false, cors: { origin: true }, ${options} }));
for (const namespace of [io.of("/"), io.of("/side")]) {
  namespace.on("connection", (socket) => {
    const { room } = socket.handshake.auth;
    socket.join(room);
    socket.onAny(async (name, value, reply) => {
      if (reply) reply(await namespace.to(room).timeout(20_000).emitWithAck(name, value));
      else namespace.to(room).emit(name, value);
    });
  });
}
http.listen(0, "127.0.0.1", () => console.log(String((http.address() as AddressInfo).port)));`;

const client = (imports, options) => `import { Manager } from "socket.io-client";
${imports}
export const connect = (url: string, more: object) =>
  new Manager(url, { reconnectionDelay: 20, reconnectionDelayMax: 100, ...more, ${options} });`;

const SOURCES = {
  "stock-server.ts": server("", "", ""),
  "stock-page.ts": client("", ""),
  "server.ts": server('import { attach, parser } from "./parser.server.ts";', "attach", "parser"),
  "page.ts": client('import { parser } from "./parser.browser.ts";', "parser"),
};

/** Runs in the browser. A tab notes each event that it gets, and how each frame came and went. */
async function openTab([name, source, url, room, options]) {
  const blob = new Blob([source], { type: "text/javascript" });
  const manager = (await import(URL.createObjectURL(blob))).connect(url, options);
  const tab = { manager, events: [], got: [], sent: [], faults: [], opens: 0 };
  const note = (list) => (packet) => {
    if (packet.type === "message") list.push(typeof packet.data === "string" ? "text" : "bytes");
  };
  manager.on("open", () => {
    tab.opens++;
    manager.engine.on("packet", note(tab.got)).on("packetCreate", note(tab.sent));
  });
  manager.on("close", (reason) => reason === "parse error" && tab.faults.push(reason));
  tab.sockets = ["/", "/side"].map((namespace) => manager.socket(namespace, { auth: { room } }));
  for (const socket of tab.sockets) {
    socket.onAny((event, value, reply) => (reply ? reply(name) : tab.events.push([event, value])));
  }
  globalThis.tabs = { ...globalThis.tabs, [name]: tab };
}

test.skipIf(!NODE || !CHROMIUM)(
  "open tabs keep working through the first rollout, an update, a retirement and a rollback",
  async () => {
    const wire = newWire(SOURCES);
    symlinkSync(join(ROOT, "node_modules"), wire.path("node_modules"));
    await using stack = new AsyncDisposableStack();
    const page = stack.use(await openPage());
    let running = stack.use(await startNode(wire, "stock-server.ts"));
    const relay = stack.use(await countingRelay(running.port));
    const eachTab = (read) =>
      page.evaluate(`Object.fromEntries(Object.entries(tabs).map(([n, t]) => [n, (${read})(t)]))`);

    async function settle() {
      await page.waitForFunction(() =>
        Object.values(tabs).every(
          ({ opens, sockets }) => opens > 0 && sockets.every(({ connected }) => connected),
        ),
      );
      await eachTab((tab) => void [tab.got.splice(0), tab.sent.splice(0)]);
    }
    async function open(name, entry, options = {}, room = "red") {
      const source = await bundle(wire.path(entry), "browser");
      await page.evaluate(openTab, [name, source, relay.url, room, options]);
      await settle();
    }
    async function deploy(entry) {
      const next = stack.use(await startNode(wire, entry));
      relay.upstream.port = next.port;
      await eachTab((tab) => void Object.assign(tab, { opens: 0 }));
      running[Symbol.dispose]();
      running = next;
      await settle();
    }
    /** One tab sends an event to its room. Gives how it left, and how and as what each tab got it. */
    async function send(from, message, namespace = 0) {
      await page.evaluate(
        ([name, at, event]) => void tabs[name].sockets[at].emit(...event),
        [from, namespace, message],
      );
      await page.waitForFunction(() =>
        Object.entries(tabs).every(([name, tab]) => name === "blue" || tab.events.length > 0),
      );
      const seen = await eachTab((tab) => [...tab.got.splice(0), ...tab.events.splice(0)]);
      const sent = await eachTab((tab) => tab.sent.splice(0).join());
      return { sent: sent[from], ...seen };
    }
    const first = (file, kind) => messagesIn(file).find(([name]) => name === kind);
    const [before, after] = [first(WEEK_1, "state"), first(WEEK_2, "state")];
    const emote = first(WEEK_2, "emote");
    const text = (message) => ["text", message];
    const bytes = (message) => ["bytes", message];
    expect(after).not.toEqual(before);

    // The page ships before the server does.
    await open("stock", "stock-page.ts");
    await wire.generate(captureOf(wire, WEEK_1));
    await open("old", "page.ts");
    await open("polling", "page.ts", { transports: ["polling"] });
    await open("blue", "page.ts", {}, "blue");
    const allText = (message) => ({
      sent: "text",
      stock: text(message),
      old: text(message),
      polling: text(message),
      blue: [],
    });
    expect(await send("old", before)).toEqual(allText(before));

    await deploy("server.ts");
    const mixed = { ...allText(before), sent: "bytes", old: bytes(before), polling: bytes(before) };
    expect(await send("old", before)).toEqual(mixed);
    expect(await send("polling", before, 1)).toEqual(mixed);
    expect(await send("stock", before)).toEqual({ ...mixed, sent: "text" });
    await page.waitForFunction(() => tabs.old.manager.engine.transport.name === "websocket");
    expect(await send("old", before, 1)).toEqual(mixed);

    await wire.update(captureOf(wire, WEEK_2));
    await deploy("server.ts");
    await open("newest", "page.ts");
    const updated = { ...mixed, stock: text(after), newest: bytes(after) };
    expect(await send("newest", after)).toEqual(updated);
    expect(await send("old", before, 1)).toEqual({ ...mixed, newest: bytes(before) });
    expect(await send("newest", emote)).toEqual({
      ...allText(emote),
      sent: "bytes",
      newest: bytes(emote),
    });
    for (const at of [0, 1]) {
      const poll = ([index, event]) => tabs.old.sockets[index].emitWithAck(...event);
      const replies = await page.evaluate(poll, [at, before]);
      expect(replies.sort()).toEqual(["newest", "old", "polling", "stock"]);
      expect(await eachTab((tab) => tab.got.splice(0)[0])).toMatchObject({
        stock: "text",
        old: "bytes",
        polling: "bytes",
        newest: "bytes",
      });
    }
    const flags =
      "--noEmit --strict --skipLibCheck --noUncheckedIndexedAccess --types node --allowImportingTsExtensions";
    const tsc = [join(ROOT, "node_modules/.bin/tsc"), ...flags.split(" "), "server.ts", "page.ts"];
    expect(await execute(tsc, { cwd: wire.out })).toMatchObject({ stdout: "", status: 0 });

    await wire.update(WEEK_2, { keep: 1 });
    await deploy("server.ts");
    expect(await send("old", after)).toEqual({ ...allText(after), newest: bytes(after) });

    await deploy("stock-server.ts");
    expect(await send("newest", after)).toEqual({ ...allText(after), newest: text(after) });
    expect(Object.values(await eachTab((tab) => tab.faults)).flat()).toEqual([]);
  },
);

test("a folder gains the parser from a socket.io capture, but never over the user's own", async () => {
  const wire = newWire();
  await wire.generate(WEEK_1);
  expect(existsSync(wire.path("socket-io.ts"))).toBe(false);
  writeFileSync(wire.path("socket-io.ts"), "// Mine.");
  await expect(wire.update(captureOf(wire, WEEK_1))).rejects.toThrow("socket-io.ts already exists");
  const { written } = await wire.update(captureOf(wire, WEEK_1), { force: true });
  expect(written).toContain(wire.path("parser.server.ts"));
  expect((await wire.update(captureOf(wire, WEEK_1))).written).toEqual([]);
});

test("an update reads a capture of the parser's own frames", async () => {
  const wire = newWire();
  await wire.generate(captureOf(wire, WEEK_1));
  const { encode, protocol } = await wire.load("codec.ts");
  const events = messagesIn(WEEK_1).map((message) => Uint8Array.of(0, ...encode(message)));
  const texts = [1, 2, 3].map((seat) => `42["leave",{"seat":${seat}}]`);
  const frames = [`40{"sid":"a","wirebench":"${protocol}"}`, ...events, ...texts];
  const { changes } = await wire.update(wire.har([ADDRESS, frames]), {
    onProgress: wire.onProgress,
  });
  expect(changes).toContain('new kind of message: "leave"');
  expect(wire.said("note")).toContain(`Read ${frames.length - 1} messages`);
});
