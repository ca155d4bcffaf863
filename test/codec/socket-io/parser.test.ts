import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { createServer } from "node:http";
import { decode, encode } from "@msgpack/msgpack";
import { Server } from "socket.io";
import { io as connect } from "socket.io-client";
import { createParser, createServerParser } from "../../../src/codec/socket-io/parser.ts";

const msgpack = { encode, decode };

/** A server that echoes every event, in any namespace. */
async function serve({ parser, attach = (io) => io } = {}) {
  const http = createServer();
  const io = attach(new Server(http, { parser }));
  const auths = [];
  for (const namespace of [io.of("/"), io.of(/.+/)]) {
    namespace.on("connection", (socket) => {
      auths.push({ ...socket.handshake.auth });
      socket.onAny((name, value, reply) => (reply ? reply(value) : socket.emit(name, value)));
    });
  }
  await once(http.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    io.close();
    http.closeAllConnections();
  };
  return { io, auths, port: http.address().port, close, [Symbol.dispose]: close };
}

/** `frames` holds what crossed the socket either way, once it had connected. */
async function open({ port }, parser, { path = "", ...options } = {}) {
  const socket = connect(`ws://127.0.0.1:${port}${path}`, {
    parser,
    forceNew: true,
    transports: ["websocket"],
    reconnection: false,
    ...options,
  });
  const frames = [];
  socket.on("connect", () => {
    for (const event of ["packet", "packetCreate"]) {
      socket.io.engine.on(event, ({ data }) => data && frames.push(data));
    }
  });
  await once(socket, "connect");
  const echo = async (value) => {
    socket.emit("echo", value);
    return (await once(socket, "echo"))[0];
  };
  const forms = () => frames.splice(0).map((data) => (typeof data === "string" ? "text" : "bytes"));
  return { socket, frames, forms, echo, [Symbol.dispose]: () => socket.close() };
}

describe("the socket.io parser", () => {
  test("adds one byte to a message, and socket.io's own address", async () => {
    using server = await serve(createServerParser(msgpack));
    using root = await open(server, createParser(msgpack), { auth: { token: "t" } });
    using chat = await open(server, createParser(msgpack), { path: "/café" });
    expect(await root.echo(7)).toBe(7);
    expect(await chat.socket.emitWithAck("echo", 7)).toBe(7);
    const [event, address] = [encode(["echo", 7]), Buffer.from("/café,0")];
    expect([...root.frames, ...chat.frames].map((frame) => [...frame])).toEqual([
      [0, ...event],
      [0, ...event],
      [8, ...address, ...event],
      [136, ...address, ...encode([7])],
    ]);
    expect(server.auths).toEqual([{ token: "t" }, {}]);
  });

  const v1 = { ...msgpack, protocol: "v1" };
  const v2 = { ...msgpack, protocol: "v2" };
  test.each([
    ["a page without it", createServerParser(v1), undefined],
    ["a server without it", undefined, createParser(v1)],
    ["a server that was not attached", { parser: createServerParser(v1).parser }, createParser(v1)],
    ["a server with another codec", createServerParser(v2), createParser(v1)],
  ])("speaks text with %s", async (_, setUp, parser) => {
    using server = await serve(setUp);
    using page = await open(server, parser);
    expect(await page.echo({ a: 1 })).toEqual({ a: 1 });
    expect(page.forms()).toEqual(["text", "text"]);
  });

  test("sends what the codec refuses as socket.io does, attachments included", async () => {
    const numbers = {
      decode,
      encode(message) {
        if (typeof message.at(-1) !== "number") throw new TypeError("not a number");
        return encode(message);
      },
    };
    using server = await serve(createServerParser(numbers));
    using page = await open(server, createParser(numbers));
    const files = [Buffer.of(0, 1), Buffer.of(2)];
    expect(await page.echo(files)).toEqual(files);
    expect(page.forms().join()).toBe("text,bytes,bytes,text,bytes,bytes");
    expect(await page.echo(1)).toBe(1);
    expect(page.forms()).toEqual(["bytes", "bytes"]);
    using far = await open(server, createParser(numbers), { path: `/${"n".repeat(127)}` });
    expect(await far.echo(1)).toBe(1);
    expect(far.forms()).toEqual(["text", "text"]);
  });

  test("encodes a broadcast once for each codec among its pages", async () => {
    const encoded = [];
    const counting = (name) => ({
      decode,
      encode: (message) => encoded.push(name) && encode(message),
    });
    const codecs = { v1: counting("v1"), v2: counting("v2"), v3: counting("v3") };
    using server = await serve(createServerParser((protocol) => codecs[protocol]));
    using stack = new DisposableStack();
    const shared = createParser(v1);
    const parsers = [shared, createParser(v2), undefined, shared, undefined];
    const pages = await Promise.all(parsers.map(async (one) => stack.use(await open(server, one))));
    const text = { toJSON: () => encoded.push("text") && 1 };
    server.io.emit("news", Object.create(text));
    await Promise.all(pages.map(({ socket }) => once(socket, "news")));
    expect(pages.flatMap((page) => page.forms()).join()).toBe("bytes,bytes,text,bytes,text");
    // socket.io calls toJSON once to look for attachments, and once to write.
    expect(encoded.sort()).toEqual(["text", "text", "v1", "v2"]);
  });

  test("reads an event that a middleware sends before the page has connected", async () => {
    using server = await serve(createServerParser(v1));
    server.io.use((socket, next) => socket.emit("early", 1) && next());
    using page = await open(server, createParser(v1));
    expect(await page.echo(1)).toBe(1);
  });

  test("agrees again when a page reconnects, as after a rollback", async () => {
    using first = await serve(createServerParser(v1));
    const parser = createParser(v1);
    using page = await open(first, parser);
    using stock = await serve();
    using other = await open(stock, parser);
    await page.echo(1);
    await other.echo(1);
    expect([page.forms(), other.forms()].join(";")).toBe("bytes,bytes;text,text");
    page.socket.disconnect();
    page.socket.io.uri = `ws://127.0.0.1:${stock.port}`;
    await once(page.socket.connect(), "connect");
    page.forms();
    expect(await page.echo(2)).toBe(2);
    expect(page.forms()).toEqual(["text", "text"]);
  });

  test.each([
    ["bytes that are no message", [0, 0xc1]],
    ["a reserved event", [0, ...encode(["disconnect"])]],
    ["a bad address", [1, 63, ...encode(["echo", 1])]],
    ["an address past the end", [99, 47]],
  ])("closes only the connection that sends %s", async (_, bytes) => {
    using server = await serve(createServerParser(msgpack));
    using good = await open(server, createParser(msgpack));
    using bad = await open(server, createParser(msgpack));
    bad.socket.io.engine.write(Uint8Array.from(bytes));
    await once(bad.socket, "disconnect");
    expect(await good.echo(1)).toBe(1);
  });

  test("says what attach lacks", () => {
    const { parser, attach } = createServerParser(msgpack);
    expect(() => attach(new Server())).toThrow("{ parser }");
    expect(() => attach(new Server({ parser }))).toThrow("after io.attach");
  });
});
