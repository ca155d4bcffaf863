import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { ask } from "../../../examples/deploy/client.ts";
import { protocol } from "../../../examples/deploy/codec.ts";
import { startServer } from "../../../examples/deploy/server.ts";
import { writeCodecModule } from "../../../src/formats/binary/module.ts";
import { readZodSchema } from "../../../src/schema/zod/from-zod.ts";

const FOLDER = join(import.meta.dir, "../../../examples/deploy");
const server = startServer(0);
const url = `ws://127.0.0.1:${server.port}`;
afterAll(() => server.stop(true));

const eventOf = (socket, ...names) =>
  new Promise((resolve) => {
    for (const name of names) socket.addEventListener(name, resolve);
  });

test("the example's codec.ts is what generate writes today", async () => {
  const { schema } = await readZodSchema(join(FOLDER, "schema.zod.ts"));
  expect(await Bun.file(join(FOLDER, "codec.ts")).text()).toBe(writeCodecModule(schema));
});

test("client and server exchange bytes, and JSON for what the schema lacks", async () => {
  const novel = { type: "subscribe", symbol: "ACME", since: 2n ** 60n };
  expect(await ask(url, [{ type: "subscribe", symbol: "Ünï" }, novel])).toEqual([
    { type: "quote", symbol: "Ünï", cents: 1999 },
    { type: "not-understood", message: novel },
  ]);
});

test("a client with another schema is refused at the handshake", async () => {
  const socket = new WebSocket(url, "wirebench.1.0000000000000000");
  expect((await eventOf(socket, "open", "close")).type).toBe("close");
});

test("a damaged frame closes its connection", async () => {
  const socket = new WebSocket(url, protocol);
  await eventOf(socket, "open");
  socket.send(Uint8Array.of(9, 9, 9));
  expect((await eventOf(socket, "message", "close")).code).toBe(1007);
});
