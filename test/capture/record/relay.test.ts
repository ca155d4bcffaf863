import { expect, test } from "bun:test";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { WebSocket } from "ws-package";
import { MIB } from "../../../src/support/limits.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, framesOf, useSockets } from "./support.ts";

allowSlowTests();
const { serve, startRecording, startRelay, connect } = useSockets();

async function closeAndFinish(relay, ...clients) {
  for (const client of clients) client.close();
  await Promise.all(clients.map((client) => once(client, "close")));
  return relay.finish();
}

test("the relay passes the handshake through, and saves none of its secrets", async () => {
  let seen = null;
  const url = await serve(
    (socket, request) => {
      seen = request;
      echo(socket);
    },
    { handleProtocols: (offered) => [...offered].at(-1), perMessageDeflate: { threshold: 0 } },
  );
  const relay = await startRelay(url.replace("//", "//ann:SECRET@"), { header: ["X-Key: SECRET"] });
  const client = await connect(`${relay.address}/room/7?token=SECRET%20x`, ["v1", "v2"], {
    headers: { cookie: "id=SECRET", origin: "http://localhost:5173" },
    perMessageDeflate: { threshold: 0, serverNoContextTakeover: true },
  });
  for (const message of ["héllo", "héllo", Buffer.from([0, 255])]) {
    client.send(message);
    await once(client, "message");
  }
  const { entries, text } = await closeAndFinish(relay, client);

  expect(client.protocol).toBe("v2");
  expect(seen.url).toBe("/room/7?token=SECRET%20x");
  expect(seen.headers).toMatchObject({
    host: new URL(url).host,
    cookie: "id=SECRET",
    origin: "http://localhost:5173",
    "x-key": "SECRET",
    authorization: `Basic ${btoa("ann:SECRET")}`,
    "sec-websocket-extensions":
      "permessage-deflate; server_no_context_takeover; client_max_window_bits",
  });
  expect(text).not.toMatch(/SECRET|ann|localhost/);
  expect(entries[0].request.url).toBe(`${url}/room/7`);
  expect(entries[0]._webSocketExtensions).toBe("permessage-deflate; server_no_context_takeover");
  expect(framesOf(entries[0])).toEqual(
    ["héllo", "héllo", "AP8="].flatMap((data) => [
      ["send", data],
      ["receive", data],
    ]),
  );
});

test("a client that offers no compression gets none", async () => {
  const relay = await startRelay(await serve(echo, { perMessageDeflate: true }));
  const client = await connect(relay.address, { perMessageDeflate: false });
  expect((await closeAndFinish(relay, client)).entries[0]._webSocketExtensions).toBe("");
});

test.each([
  ["", "/feed?key=a%2Fb&v=1"],
  ["/?v=2&room=3", "/feed?key=a%2Fb&v=2&room=3"],
  ["/feed", "/feed?key=a%2Fb&v=1"],
  ["/other?x", "/other?x"],
  ["//other/x", "//other/x"],
])("a client's path %p reaches the server as %p", async (asked, expected) => {
  const url = await serve((socket, request) =>
    socket.on("message", () => socket.send(request.url)),
  );
  const client = await connect((await startRelay(`${url}/feed?key=a%2Fb&v=1`)).address + asked);
  client.send("");
  expect(String((await once(client, "message"))[0])).toBe(expected);
  client.terminate();
});

test("pings, close codes and reasons pass both ways", async () => {
  const remotes = [];
  const relay = await startRelay(
    await serve((socket) => remotes.push(socket), { autoPong: false }),
  );
  const clients = [
    await connect(relay.address),
    await connect(relay.address),
    await connect(relay.address),
  ];
  const heard = async (socket, event) => (await once(socket, event)).map(String);

  clients[0].ping("there?");
  expect(await heard(remotes[0], "ping")).toEqual(["there?"]);
  remotes[0].ping("yes");
  expect(await heard(remotes[0], "pong")).toEqual(["yes"]);
  remotes[0].close(4001, "kicked");
  expect(await heard(clients[0], "close")).toEqual(["4001", "kicked"]);
  clients[1].close(4002, "left");
  expect(await heard(remotes[1], "close")).toEqual(["4002", "left"]);
  remotes[2].terminate();
  expect(await heard(clients[2], "close")).toEqual(["1006", ""]);
});

test("a refused handshake reaches the client whole", async () => {
  const verifyClient = (_, done) => done(false, 401, "log in", { "WWW-Authenticate": "Bearer" });
  const relay = await startRelay(await serve(echo, { verifyClient }));
  const [, response] = await once(new WebSocket(relay.address), "unexpected-response");
  expect([response.statusCode, response.headers["www-authenticate"]]).toEqual([401, "Bearer"]);
  expect((await response.toArray()).join("")).toBe("log in");
  expect((await relay.finish()).warnings[0]).toEndWith("refused a handshake with status 401.");
});

test("a server that hangs up gives the client a 502, and the relay goes on", async () => {
  let attempts = 0;
  const verifyClient = ({ req }, done) => (attempts++ === 0 ? req.socket.destroy() : done(true));
  const relay = await startRelay(`${await serve(echo, { verifyClient })}/?key=SECRET`);
  await expect(connect(relay.address)).rejects.toThrow("502");
  const { warnings, counts } = await closeAndFinish(relay, await connect(relay.address));
  expect(warnings[0]).toMatch(/^Cannot reach ws:\/\/127\.0\.0\.1:\d+: [\w ]+\.$/);
  expect(counts.sockets).toBe(1);
});

test("plain HTTP requests, with which socket.io and SockJS begin, pass through", async () => {
  const onRequest = async (request, response) => {
    response.setHeader("set-cookie", ["a=1", "b=2"]);
    response.writeHead(201).end(`${request.method} ${request.url} ${await request.toArray()}`);
  };
  const relay = await startRelay(await serve(echo, { onRequest }));
  const poll = `${relay.address.replace("ws", "http")}/socket.io/?transport=polling`;
  const response = await fetch(poll, { method: "POST", body: "40" });
  expect([response.status, response.headers.getSetCookie(), await response.text()]).toEqual([
    201,
    ["a=1", "b=2"],
    "POST /socket.io/?transport=polling 40",
  ]);
  expect((await relay.finish()).warnings[0]).toStartWith("1 plain HTTP request");
});

test("sockets that talk at once each get an entry, in order", async () => {
  const relay = await startRelay(await serve(echo));
  const clients = [];
  for (let n = 0; n < 12; n++) clients.push(await connect(relay.address));
  const messagesOf = (n) => [0, 1, 2].map((turn) => `${n}.${turn} ${"é".repeat(20_000)}`);
  await Promise.all(
    clients.map(async (client, n) => {
      for (const message of messagesOf(n)) {
        client.send(message);
        await once(client, "message");
      }
    }),
  );
  const { entries, out } = await closeAndFinish(relay, ...clients);
  expect(entries.map(framesOf)).toEqual(
    clients.map((_, n) =>
      messagesOf(n).flatMap((data) => [
        ["send", data],
        ["receive", data],
      ]),
    ),
  );
  expect(readdirSync(dirname(out))).toEqual(["capture.har"]);
});

test.each(["server", "client"])(
  "a fast %s is slowed for a slow peer, which loses nothing",
  async (fastSide) => {
    let remote = null;
    const relay = await startRelay(
      await serve((socket) => {
        remote = socket;
      }),
    );
    const client = await connect(relay.address);
    const [fast, slow] = fastSide === "server" ? [remote, client] : [client, remote];
    let [sent, received] = [0, 0];
    slow.on("message", () => received++).pause();
    const isTaken = () =>
      Promise.race([
        new Promise((done) => fast.send(Buffer.alloc(MIB / 4), () => done(true))),
        Bun.sleep(150),
      ]);
    do sent++;
    while ((await isTaken()) && sent < 400);
    expect(sent).toBeLessThan(400);

    fast.close(4000);
    slow.resume();
    expect((await once(slow, "close"))[0]).toBe(4000);
    expect(received).toBe(sent);
  },
);

test("the message that reaches --messages is still delivered", async () => {
  const relay = await startRelay(await serve(echo), { messages: 2 });
  const client = await connect(relay.address);
  client.send("last");
  expect(String((await once(client, "message"))[0])).toBe("last");
  expect((await relay.done).counts).toMatchObject({ send: 1, receive: 1 });
});

test("a message past the size limit is relayed, with a warning", async () => {
  const relay = await startRelay(
    await serve((socket) => socket.on("message", (data) => socket.send(`${data.length}`)), {
      perMessageDeflate: true,
    }),
  );
  const client = await connect(relay.address);
  client.send(Buffer.alloc(16 * MIB + 1));
  expect(String((await once(client, "message"))[0])).toBe("16777217");
  expect((await closeAndFinish(relay, client)).warnings[0]).toContain("over the limit of 16 MiB");
});

test("a port that is taken is an error that names it", async () => {
  const url = await serve(echo);
  const listen = Number(new URL(url).port);
  await expect(startRecording(url, { listen }).done).rejects.toThrow(
    `Cannot listen on port ${listen}`,
  );
});
