import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Sender } from "ws-package";
import { Meter } from "../../../src/capture/record/meter.ts";
import { execute, startWirebench, wirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, useSockets } from "./support.ts";

allowSlowTests();
const { folder, serve, startRecording, startRelay, connect } = useSockets();

const frame = (bytes, { opcode = 2, fin = true, mask = false } = {}) =>
  Buffer.concat(Sender.frame(Buffer.alloc(bytes, 0xff), { opcode, fin, mask }));

test.each([1, 3, 1000, Infinity])("the meter sizes messages in reads of %p bytes", (step) => {
  const bytes = Buffer.concat([
    ...[0, 125, 126, 65_535, 65_536].map((length) => frame(length)),
    ...[0, 126, 65_536].map((length) => frame(length, { mask: true })),
    frame(10, { fin: false }),
    frame(4, { opcode: 9 }),
    frame(200, { opcode: 0, fin: false }),
    frame(0, { opcode: 0 }),
    frame(1),
  ]);
  const meter = new Meter();
  for (let at = 0; at < bytes.length; at += step) meter.read(bytes.subarray(at, at + step));
  const expected = [2, 127, 130, 65_539, 65_546, 6, 134, 65_550, 12 + 204 + 2, 3];
  expect(expected.map(() => meter.take().wireBytes)).toEqual(expected);
});

describe.each(["client", "relay"])("as a %s", (role) => {
  /** Records until the server closes. */
  async function recordFrom(onConnection, options) {
    const url = await serve(onConnection, options);
    if (role === "client") return (await startRecording(url).done).entries[0];
    const relay = await startRelay(url);
    await once(await connect(relay.address), "close");
    return (await relay.finish()).entries[0];
  }

  test("fragments are added up, without a ping between them", async () => {
    const entry = await recordFrom((socket) => {
      socket.send("abc", { fin: false });
      socket.ping("there?");
      socket.send("d".repeat(200));
      socket.send("e");
      socket.close();
    });
    expect(entry._webSocketMessages.map(({ _wireBytes }) => _wireBytes)).toEqual([5 + 204, 3]);
    expect(entry._relayed).toBe(role === "relay" ? true : undefined);
  });

  test("messages of one read share a time, however long they take to inflate", async () => {
    const compressed = Buffer.from("c107f248cdc9c90700", "hex"); // "Hello", from RFC 7692
    const entry = await recordFrom(
      async (socket, request) => {
        for (let burst = 0; burst < 5; burst++) {
          request.socket.write(Buffer.concat(Array(20).fill(compressed)));
          socket.ping();
          await once(socket, "pong");
        }
        socket.close();
      },
      { perMessageDeflate: true },
    );
    const bursts = Map.groupBy(entry._webSocketMessages, ({ time }) => time);
    expect([...bursts.values()].map(({ length }) => length)).toEqual([20, 20, 20, 20, 20]);
    expect([...bursts.keys()].some((time) => /\.\d{4}/.test(`${time}`))).toBe(true);
    expect(entry._webSocketMessages.at(-1)).toMatchObject({ data: "Hello", _wireBytes: 9 });
  });

  test("uploads have the bytes that the server read", async () => {
    const send = [0, 125, 126, 65_535, 65_536].map((length) => "x".repeat(length));
    let read = 0;
    const onConnection = (socket, request) => {
      request.socket.prependListener("data", (chunk) => {
        // A close frame comes after the last echo.
        if (echoed < send.length) read += chunk.length;
      });
      let echoed = 0;
      echo(socket).on("message", () => echoed++);
    };
    const url = await serve(onConnection, { perMessageDeflate: true });
    const recording = await (role === "client"
      ? startRecording(url, { send, messages: send.length })
      : startRelay(url, { messages: 2 * send.length }));
    if (role === "relay") {
      const client = await connect(recording.address);
      for (const text of send) client.send(text);
    }
    const [{ _webSocketMessages }] = (await recording.done).entries;
    const uploads = _webSocketMessages.filter(({ type }) => type === "send");
    expect(uploads.reduce((total, { _wireBytes }) => total + _wireBytes, 0)).toBe(read);
  });
});

test("as a client, it offers compression in a browser's words", async () => {
  let offer = null;
  const url = await serve((socket, request) => {
    offer = request.headers["sec-websocket-extensions"];
    socket.close();
  });
  await startRecording(url).done;
  expect(offer).toBe("permessage-deflate; client_max_window_bits");
});

test.skipIf(!Bun.which("openssl"))("over TLS, the bytes are the frames' own", async () => {
  const cwd = folder();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
  await execute(["openssl", ...`${request} ${subject}`.split(" ")], { cwd });
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls: { key: Bun.file(join(cwd, "key")), cert: Bun.file(join(cwd, "cert")) },
    fetch: (upgrade, self) => void self.upgrade(upgrade),
    websocket: { open: (socket) => socket.send("x".repeat(40_000)), message() {} },
  });
  const options = { cwd, env: { ...process.env, NODE_EXTRA_CA_CERTS: join(cwd, "cert") } };
  const args = ["record", `wss://127.0.0.1:${server.port}`, "--messages", "1", "--out"];
  await wirebench([...args, "client.har"], options);
  const relay = await startWirebench(
    [...args, "relay.har", "--listen", "0"],
    "stdout",
    /ws:\S+/,
    options,
  );
  await connect(relay.match[0]);
  await relay.child.exited;
  for (const name of ["client.har", "relay.har"]) {
    const { entries } = JSON.parse(readFileSync(join(cwd, name), "utf8")).log;
    expect(entries).toMatchObject([{ _webSocketMessages: [{ _wireBytes: 40_004 }] }]);
  }
});
