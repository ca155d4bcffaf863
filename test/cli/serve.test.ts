import { afterAll, expect, test } from "bun:test";
import { once } from "node:events";
import { WebSocket } from "ws-package";
import { findRedisServer } from "../../src/measure/process/redis.ts";
import { startWirebench, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const cwd = useFolders()({ "feed.ndjson": '{"n":1,"s":"a"}\n{"n":2,"s":"b"}\n{"n":3,"s":"c"}\n' });
const serve = (...args) =>
  startWirebench(["serve", "feed.ndjson", ...args], "stdout", /\w+:\/\/127\.0\.0\.1:\d+/, { cwd });

const server = await serve("--scenario", "decode", "--format", "binary");
const [origin] = server.match;
afterAll(() => server[Symbol.asyncDispose]());

async function open(path) {
  const socket = new WebSocket(origin + path, { perMessageDeflate: false });
  await once(socket, "open");
  return socket;
}

test("an undecodable frame closes that connection alone", async () => {
  const [good, bad] = await Promise.all([open("/feed.ndjson/json"), open("/binary")]);
  bad.send(new Uint8Array([255]));
  expect((await once(bad, "close"))[0]).toBe(1007);
  good.send('{ "n": 1 }');
  expect(String((await once(good, "message"))[0])).toBe('{"n":1}');
  good.terminate();
  await expect(open("/msgpack")).rejects.toThrow("404");
});

test("the echo stops reading from a client that never reads, and loses nothing", async () => {
  const socket = await open("/");
  const megabyte = new Uint8Array(2 ** 20);
  socket.pause();
  for (let sent = 0; sent < 100; sent++) socket.send(megabyte);
  await Bun.sleep(500);
  // What the server has not taken is still here, less the kernel's buffers.
  expect(socket.bufferedAmount).toBeGreaterThan(40 * 2 ** 20);
  let received = 0;
  await new Promise((resolve) =>
    socket.on("message", () => ++received === 100 && resolve()).resume(),
  );
  socket.terminate();
});

test("run --url measures a broadcast against it", async () => {
  await using publisher = await serve("--scenario", "broadcast", "--format", "json");
  const load = ["--scenario", "broadcast", "--connections", "3", "--messages", "2", "--runs", "1"];
  const args = ["run", "feed.ndjson", "--url", publisher.match[0], ...load, "--json"];
  const { stdout } = await wirebench([...args, "--format", "json+ws-deflate-stateless"], { cwd });
  expect(JSON.parse(stdout).cases).toMatchObject([
    { status: "ok", sent: 2, received: 6 },
    { status: "ok", socketCompression: { contextTakeover: false } },
  ]);
});

test.skipIf(!findRedisServer())("--scenario store offers its routes over HTTP", async () => {
  await using store = await serve("--scenario", "store", "--format", "json");
  const url = `${store.match[0]}/feed.ndjson/json/1`;
  expect((await fetch(url, { method: "POST", body: '{"n":9}' })).status).toBe(201);
  expect(await (await fetch(url)).json()).toEqual({ n: 9 });
});
