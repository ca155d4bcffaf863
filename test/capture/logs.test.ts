import { describe, expect, test } from "bun:test";
import { load, loadAll, ndjson, refusal } from "./support.ts";

const MESSAGES = [0, 1, 2].map((id) => ({ type: "move", id, name: `it's "é" [1] {x}` }));
const quote = JSON.stringify;

/** Writes the messages a quarter of a second apart, each as `style` has it. */
const log = (style) =>
  MESSAGES.map((message, index) => {
    const ms = 1790000000000 + 250 * index;
    const iso = new Date(ms).toISOString();
    return `${style({ message, json: quote(message), ms, iso, clock: iso.slice(11, 23) })}\n`;
  }).join("");

const cdp = (method, requestId, rest) => ({
  method: `Network.${method}`,
  params: { requestId, ...rest },
});
const cdpFrame = (requestId, timestamp, payloadData) =>
  cdp("webSocketFrameReceived", requestId, { timestamp, response: { opcode: 1, payloadData } });

describe("a log gives its messages, and their times where it has them", () => {
  test.each([
    ["a process id in brackets", 4, ({ json, iso }) => `${iso} host app[4242]: ${json}`],
    ["a time in brackets", 4, ({ json, ms }) => `[${ms / 1000}] ${json}`],
    ["a clock with no space after it", 4, ({ json, clock }) => `${clock}${json}`],
    ["microseconds", 4, ({ json, ms }) => `${ms}000 ${json}`],
    [
      "colour codes",
      undefined,
      ({ json }) => `\x1b[33;1mapp:ws \x1b[0mrecv ${json} \x1b[33m+2ms\x1b[0m`,
    ],
    ["a prompt", undefined, ({ json }) => `\x1b[2K\r< ${json}\n> `],
    ["kubectl's prefix", 4, ({ json, iso }) => `[pod/ws-7d9f/app] ${iso} ${json}`],
    ["empty contexts", 4, ({ json, iso }) => `[${iso}] app.INFO [] ${json} [] []`],
    [
      "Python's logging",
      4,
      ({ json, clock }) => `2026-09-21 ${clock.replace(".", ",")} - INFO - ${json}`,
    ],
    [
      "Python's quotes",
      undefined,
      ({ json }) => `< TEXT '${json.replace(/[\\']/g, "\\$&")}' [61 bytes]`,
    ],
    ["Go's log", 4, ({ json, clock }) => `2026/09/21 ${clock}123 main.go:42: recv: ${json}`],
    ["logfmt", 4, ({ json, iso }) => `time="${iso}" level=INFO payload=${quote(json)} conn=3`],
    ["CSV", 4, ({ json, ms }) => `${ms},receive,"${json.replaceAll('"', '""')}"`],
    ["a length and a time after it", 4, ({ json, clock }) => `${json}\t61\t${clock}`],
    ["indentation", 4, ({ message, clock }) => `${clock} got ${quote(message, null, 2)}`],
    ["server-sent events", undefined, ({ json }) => `: hello\nevent: move\nid: 7\ndata:${json}\n`],
    [
      "other lines, unmarked",
      4,
      ({ json, clock }) => `${clock} GET /health 200\n${clock} < ${json}`,
    ],
    ["SockJS", undefined, ({ json }) => `< a[${quote(json)}]\n< h`],
    ["quoted STOMP", undefined, ({ json }) => quote(`MESSAGE\ndestination:/t\n\n${json}\0`)],
    [
      "pino's records",
      4,
      ({ message, ms }) => quote({ level: 30, time: ms, payload: message, msg: "ws received" }),
    ],
    [
      "winston's records",
      4,
      ({ message, iso }) => quote({ level: "info", message, timestamp: iso }),
    ],
    [
      "Docker's records of pino's",
      4,
      ({ json, iso }) =>
        quote({ log: `${quote({ level: 30, msg: json })}\n`, stream: "stdout", time: iso }),
    ],
    ["records of one's own", 4, ({ message, iso }) => quote({ ts: iso, dir: "in", data: message })],
    ["DevTools events", 4, ({ json, ms }) => quote(cdpFrame("1", (ms % 1e6) / 1000, json))],
    [
      "Selenium's",
      4,
      ({ json, ms }) =>
        quote({ level: "INFO", message: quote({ message: cdpFrame("1", ms / 1000, json) }) }),
    ],
  ])("with %s", async (_, perSecond, style) => {
    const { name, samples, capture } = await load(log(style));
    expect([name, samples, capture.warnings, capture.skippedShare]).toEqual([
      "feed",
      MESSAGES,
      [],
      0,
    ]);
    const bytes = Buffer.byteLength(MESSAGES.map((message) => quote(message)).join(""));
    expect(capture.traffic.received.bytes).toBeGreaterThanOrEqual(bytes);
    expect(capture.traffic.received.perSecond).toEqual(perSecond && expect.closeTo(perSecond));
  });

  test("across midnight", async () => {
    const { capture } = await load("23:59:59.500 [1,2]\n00:00:00.000 [3,4]\n");
    expect(capture.messagesPerSecond).toBe(2);
  });

  test("with socket.io's prefix left for its envelope", async () => {
    const { samples, capture } = await load(
      '12:00:01 < 42/a,5["x",1]\n12:00:02 < 2\n12:00:03 > 43/a,5[7]\n',
    );
    expect([samples, capture.warnings]).toEqual([[["x", 1], [7]], []]);
  });

  test("and every digit of an integer in a record's field", async () => {
    expect((await load('{"dir":"in","data":{"id":9007199254740993}}')).samples).toEqual([
      { id: 9007199254740993n },
    ]);
  });
});

describe("a direction", () => {
  test.each([
    ["<", ">"],
    ["<<<", ">>>"],
    ["<-", "->"],
    ["⬇", "⬆"],
    ["[recv]", "[send]"],
    ["dir=in data=", "dir=out data="],
    ["S->C", "C->S"],
    ["sent to client", "received from client"],
    ["wss://a.example/ ->", "wss://a.example/ <-"],
  ])("is read from %s and %s", async (down, up) => {
    const { capture } = await load(`${up} {"a":1}\n${down} {"b":22}\n`);
    expect(capture.origins.map(({ direction }) => direction)).toEqual(["send", "receive"]);
  });

  test("is the other way in a log of only what a server sent", async () => {
    const { traffic } = (await load('sending {"a":1}\nsending {"a":2}\n')).capture;
    expect([traffic.received.messages, traffic.sent.messages]).toEqual([2, 0]);
  });

  test("is doubted where more was sent than received", async () => {
    const { capture } = await load('recv {"a":1}\nsent {"a":2}\nsent {"a":3}\n');
    expect(capture.warnings[0]).toContain("If a server wrote it, add --side server");
  });
});

describe("messages that only look like records stay whole", () => {
  test.each([
    ["a chat message", { type: "send", text: "hello" }],
    ["a streamed log entry", { level: "info", msg: "user sent a file", data: { id: 1 } }],
    ["JSON as text in a field", { event: "tick", data: '{"a":1}' }],
    ["a string with brackets", "see [1,2]"],
    ["a log with entries", { log: { creator: "a", entries: [{ id: 1 }] } }],
    ["DevTools traffic with no frames", cdp("dataReceived", "1")],
  ])("%s", async (_, message) => {
    expect((await load(ndjson([message, message]))).samples).toEqual([message, message]);
  });
});

test("a second object on a line is a message, with a warning if it may be a logger's context", async () => {
  expect((await load('< {"a":1} {"a":2} 14')).samples).toEqual([{ a: 1 }, { a: 2 }]);
  const { capture } = await load('info: {"a":1} {"service":"ws"}');
  expect(capture.warnings[0]).toContain("several JSON values");
});

test("a logger's other text counts as skipped, and records that hold no frame are warned of", async () => {
  const docker = (text) => ({ log: `${text}\n`, stream: "stdout" });
  const { capture } = await load(ndjson(["[1,2]", "0a1b2c3d4e", "[3,4]"].map(docker)));
  expect(capture.skippedShare).toBe(0.5);
  const events = [cdp("dataReceived", "1"), cdp("loadingFinished", "1"), cdpFrame("2", 1, "[1]")];
  expect((await load(ndjson(events))).capture.warnings[0]).toContain("hold no frame");
});

test("DevTools events give a workload per socket, with its compression", async () => {
  const headers = { "sec-websocket-extensions": "permessage-deflate; server_no_context_takeover" };
  const workloads = await loadAll(
    ndjson([
      cdp("webSocketCreated", "7", { url: "wss://a.example/one" }),
      cdp("webSocketCreated", "8", { url: "wss://a.example/two" }),
      cdp("webSocketHandshakeResponseReceived", "8", { response: { headers } }),
      cdpFrame("8", 1, "[2]"),
      cdpFrame("7", 2, "[1]"),
    ]),
  );
  expect(
    workloads.map(({ name, samples, capture }) => [name, samples, capture.capturedFormat]),
  ).toEqual([
    ["feed#1", [[1]], "json"],
    ["feed#2", [[2]], "json+ws-deflate-stateless"],
  ]);
});

test.each([
  ['INFO {"conn":1} received {"a":1}', "line 1: two JSON values have text between them"],
  ['1},"c":{"b":1}}\n{"a":1}', "line 1: this is only a part of a JSON message"],
  ['< {"a":1}\n< {"a":2,...\n< {"a":3}', "line 2: the message was shortened"],
  ['< {"a":1\n< {"a":3}', "line 1: the JSON is incomplete"],
  ['[null,"a",{"b":1}\n[null,"a",{}]', "line 1: the JSON is incomplete"],
  ["INFO got {'pos': [1, 2]}", "On line 1, this is Python's printed form"],
  ["got {\n  pos: [ 1, 2 ]\n}", "line 2: this is JavaScript's printed form"],
  ["got [object Object]", "On line 1, this is JavaScript's printed form"],
  ["1790000000: b'\\x1f\\x8b[1,2]'", "On line 1, these are bytes as Python prints them"],
])("%j is refused by its cause", async (content, expected) => {
  expect(await refusal(load(content))).toContain(expected);
});
