import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { chmodSync, statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { withoutTokens } from "../../../src/capture/record/path-tokens.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, useSockets } from "./support.ts";

allowSlowTests();
const { folder, serve, startRecording, startRelay, connect } = useSockets();

describe("the relay lends its credentials", () => {
  /** Sends a handshake and a plain request to a relay, and counts those that its server saw. */
  async function tryRelay(headers, allow) {
    let reached = 0;
    const onRequest = (_, response) => response.end(`${++reached}`);
    const url = await serve(() => reached++, { onRequest });
    const relay = await startRelay(url, { header: ["X-Key: SECRET"], allow });
    const handshake = await connect(relay.address, { headers }).then(
      (socket) => socket.terminate(),
      ({ message }) => message,
    );
    const request = get(relay.address.replace("ws", "http"), { headers, agent: false });
    const [{ statusCode }] = await once(request, "response");
    request.destroy();
    return { handshake, statusCode, reached, warnings: (await relay.finish()).warnings };
  }

  test.each([
    [{}],
    [{ origin: "http://localhost:5173" }],
    [{ origin: "http://127.0.0.1:8080", host: "localhost:3001" }],
    [{ origin: "https://[::1]" }],
    [{ origin: "http://shop.localhost:3000" }],
    [{ origin: "capacitor://localhost" }],
    [{ referer: "http://localhost:5173/chat", "sec-fetch-site": "cross-site" }],
    [{ origin: "https://app.test:8443" }, ["App.Test"]],
    [{ origin: "https://app.test", host: "app.test:3001" }, ["https://app.test/chat"]],
  ])("to %j, with --allow %j", async (headers, allow = undefined) => {
    expect(await tryRelay(headers, allow)).toMatchObject({ statusCode: 200, reached: 2 });
  });

  test.each([
    [{ origin: "https://other.test" }, "https://other.test"],
    [{ origin: "http://app.test" }, "http://app.test"],
    [{ origin: "http://localhost.other.test" }, "http://localhost.other.test"],
    [{ origin: "http://127.0.0.1.other.test" }, "http://127.0.0.1.other.test"],
    [{ origin: "http://notlocalhost" }, "http://notlocalhost"],
    [{ origin: "chrome-extension://abc" }, "chrome-extension://abc"],
    [{ origin: "null" }, "null"],
    [{ origin: "file://" }, "file://"],
    [{ host: "other.test:3001" }, "other.test"],
    [{ host: "other.test", origin: "http://localhost" }, "other.test"],
    [{ referer: "https://other.test/page?key=1" }, "https://other.test"],
    [{ "sec-fetch-site": "cross-site" }, "null"],
  ])("to %j only once the user names it", async (headers, name) => {
    const refused = await tryRelay(headers, ["https://app.test"]);
    expect(refused).toMatchObject({ statusCode: 403, reached: 0 });
    expect(refused.handshake).toContain("403");
    expect(refused.warnings[0]).toEndWith(`add --allow ${name}.`);
    expect((await tryRelay(headers, [name])).reached).toBe(2);
  });

  test.each([
    [{ listen: 0, allow: ["*"] }, "--allow must be one origin or host name"],
    [{ allow: ["app.test"] }, "--allow is for a relay"],
  ])("and refuses the options %j", async (options, message) => {
    await expect(startRecording(await serve(echo), options).done).rejects.toThrow(message);
  });
});

describe("a URL's path", () => {
  test.each([
    "/",
    "/socket.io/",
    "/v1.2/ws-api/room/7",
    "/ws/btcusdt@depth20@100ms/1000shibusdt@aggTrade/!ticker@arr",
    "/realtime/orderBookL2_25/l2Book/tBTCUSD/BTC-USD",
    "/hubs/NotificationHub/subscriptions/realtimemarketdata",
    "/xrpc/com.atproto.sync.subscribeRepos",
    "/hockey/scores",
    "/%E8%81%8A%E5%A4%A9",
  ])("is kept where it is made of names: %s", (path) => {
    expect(withoutTokens(path)).toBe(path);
  });

  test.each([
    "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
    "key_7f3a9c1e5b8d2046aa91",
    "tok_abc123",
    "my-secret-value",
    "token=opensesame",
    "feed;jsessionid=abc",
    "ann%40example.com",
    "48151623",
  ])("loses %s", (segment) => {
    expect(withoutTokens(`/v3/${segment}/prices`)).toBe("/v3/REDACTED/prices");
  });

  test("loses whatever follows a word for a secret", () => {
    expect(withoutTokens("/api-key/opensesame/prices")).toBe("/api-key/REDACTED/prices");
  });

  const LOWER = "abcdefghijklmnopqrstuvwxyz";
  const [UPPER, DIGITS] = [LOWER.toUpperCase(), "0123456789"];
  test.each([
    `${DIGITS}abcdef`,
    LOWER,
    `${UPPER}234567`,
    LOWER + UPPER,
    `${LOWER}${UPPER}${DIGITS}-_`,
  ])("loses random tokens made of %s", (alphabet) => {
    const random = seededRandom(1);
    const pick = () => alphabet[Math.floor(random() * alphabet.length)];
    const paths = Array.from({ length: 300 }, (_, n) =>
      withoutTokens(`/${Array.from({ length: 20 + (n % 30) }, pick).join("")}`),
    );
    expect(new Set(paths)).toEqual(new Set(["/REDACTED"]));
  });

  test("reaches the server with its token, and is saved the same with any token", async () => {
    const url = await serve((socket, request) => socket.send(`${request.url.length}`));
    const [first, second] = ["9f8e7d6c5b4a39281706f5e4", "Zk3mQ9xT2bLw7RfYc8NvHs1d"];
    const direct = await startRecording(`${url}/${first}/prices`, { messages: 1 }).done;
    const relay = await startRelay(url, { messages: 1 });
    await connect(`${relay.address}/${second}/prices`);
    for (const { entries } of [direct, await relay.done]) {
      expect(entries).toMatchObject([
        { request: { url: `${url}/REDACTED/prices` }, _webSocketMessages: [{ data: "32" }] },
      ]);
    }
  });
});

test("only its owner can read a recording, whether it is new, overwritten or joined", async () => {
  const url = await serve((socket) => echo(socket).send("hi"));
  const modeOf = ({ out }) => statSync(out).mode & 0o777;
  expect(modeOf(await startRecording(url, { messages: 1 }).done)).toBe(0o600);

  const out = join(folder({ "old.har": "old" }), "old.har");
  chmodSync(out, 0o644);
  const relay = await startRelay(url, { out, force: true });
  expect(modeOf(relay)).toBe(0o600);
  const clients = [await connect(relay.address), await connect(relay.address)];
  await Bun.sleep(300);
  for (const client of clients) {
    client.send("again");
    await once(client, "message");
  }
  expect(modeOf(await relay.finish())).toBe(0o600);
});

test("sockets whose paths differ only in a token are one feed if their messages are alike", async () => {
  const url = await serve((socket, request) => {
    const messageOf = (n) =>
      request.url.endsWith("c") ? { type: "chat", text: `line ${n}` } : { type: "price", bid: n };
    for (let n = 0; n < 10; n++) socket.send(JSON.stringify(messageOf(n)));
    socket.close();
  });
  const relay = await startRelay(url);
  for (const last of "abc") {
    await once(await connect(`${relay.address}/9f8e7d6c5b4a39281706f5e${last}`), "close");
  }
  const workloads = await loadFileWorkloads([(await relay.finish()).out], {});
  expect(workloads.map(({ samples }) => [samples[0].type, samples.length])).toEqual([
    ["price", 20],
    ["chat", 10],
  ]);
});
