import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { fixture, load, ndjson, refusal } from "../support.ts";

const saved = (name) => readFileSync(fixture(name));
const START = Date.UTC(2026, 2, 29, 0, 59, 55);
const HOUR = 3_600_000;
const iso = (ms) => new Date(ms).toISOString();
const clock = (ms) => iso(ms).slice(11, 23);
const range = (count) => Array.from({ length: count }, (_, n) => n);
const move = (n) => `{"type":"move","seq":${n}}`;

/** Ten seconds at ten messages per second, each after the text that `prefix` gives. */
const log = (prefix) =>
  range(100)
    .map((n) => `${prefix(START + 100 * n, n)} ${move(n)}\n`)
    .join("");
/** The same for three clients, which get different messages. */
const serverLog = (line) =>
  range(300)
    .map((n) => `${line(START + 100 * Math.floor(n / 3), n % 3, move(n))}\n`)
    .join("");
const shown = ({ capture: { traffic, timeline } }) => ({
  perSecond: traffic.received.perSecond && Number(traffic.received.perSecond.toFixed(1)),
  clients: timeline.clients,
  sessions: timeline.sessions,
});

describe("a log of ten messages per second for each client", () => {
  test.each([
    ["a-day-apart", 1, 2],
    ["one-line-without-date", 1, 1],
    ["id-before-time", 1, 1],
    ["two-offsets", 1, 1],
    ["five-clients", 5, 5],
    ["opening-snapshot", 1, 1],
  ])("%s.log", async (name, clients, sessions) => {
    const workload = await load(saved(`timeline/${name}.log`));
    expect(shown(workload)).toEqual({ perSecond: 10, clients, sessions });
  });

  const later = (ms, n, by) => ms + (n < 50 ? 0 : by);
  const utc = (ms) => new Date(ms).toUTCString();
  test.each([
    [
      "summer time, with offsets",
      1,
      (ms, n) => iso(later(ms, n, HOUR)).replace("Z", n < 50 ? " +0100" : " +0200"),
    ],
    ["summer time, with none", 2, (ms, n) => iso(later(ms, n, HOUR)).slice(0, -1)],
    ["winter time, with none", 2, (ms, n) => clock(later(ms, n, -HOUR) + 2 * HOUR)],
    [
      "an offset west of UTC",
      1,
      (ms, n) => (n % 2 ? iso(ms) : iso(ms - 3.5 * HOUR).replace("Z", "-03:30")),
    ],
    ["two sessions five minutes apart", 2, (ms, n) => later(ms, n, 300_000)],
    ["two runs of one hour, joined", 2, (ms, n) => iso(later(ms, n, -5000) - (n < 50 ? 0 : 3000))],
    [
      "syslog's dates, a day apart",
      2,
      (ms, n) => `Mar ${n < 50 ? " 9" : 10} ${clock(ms)} host app[7]:`,
    ],
    [
      "Apache's dates, a day apart",
      2,
      (ms, n) => `[${n < 50 ? 10 : 11}/Mar/2026:${clock(ms)} +0000]`,
    ],
    ["glog's dates, a day apart", 2, (ms, n) => `I03${n < 50 ? 10 : 11} ${clock(ms)} 1 ws.go:9]`],
    ["whole seconds", 1, utc],
    [
      "a 12-hour clock at noon",
      1,
      (ms) => new Date(ms + 11 * HOUR).toLocaleString("en-US", { timeZone: "UTC" }),
    ],
    [
      "an id with no name before the time",
      1,
      (ms, n) => `${n % 2 ? 1987654321 : 1234567890} ${ms / 1000}`,
    ],
    ["a constant id before the time", 1, (ms) => `1987654321 ${Math.floor(ms / 1000)}`],
    ["a counter before the time", 1, (ms, n) => `${1500000000000 + n} ${ms}`],
    ["a growing order id before the time", 1, (ms, n) => `orderId: ${1500000000000 + 7 * n} ${ms}`],
    ["a hardware address before the time", 1, (ms) => `aa:10:22:33:44:55 ${clock(ms)}`],
    ["an uptime before the date", 1, (ms, n) => `up 00:${10 + (n % 50)}:00 ${iso(ms)}`],
    ["threads that log out of order", 1, (ms, n) => iso(ms + (n % 2 ? -100 : 100))],
    ["a few lines with no time", 1, (ms, n) => (n % 30 === 7 ? "<" : `${iso(ms)} <`)],
    ["a size after the word client", 1, (ms, n) => `${iso(ms)} to client ${move(n).length}`],
    [
      "a request's id on each line",
      1,
      (ms, n) => `${iso(ms)} [${(0xabc000 + n).toString(16)}] to client`,
    ],
    ["sockets that a client names", 1, (ms, n) => `${iso(ms)} socket=${n % 2 ? "chat" : "game"} <`],
  ])("with %s", async (_, sessions, prefix) => {
    expect(shown(await load(log(prefix)))).toEqual({ perSecond: 10, clients: 1, sessions });
  });

  test("with the newest line first", async () => {
    const workload = await load(log(iso).split("\n").reverse().join("\n"));
    expect([shown(workload).perSecond, workload.samples[0].seq]).toEqual([10, 0]);
  });

  const record = (fields, json) => JSON.stringify({ ...fields, payload: JSON.parse(json) });
  test.each([
    ["connection_id=", (ms, id, json) => `${iso(ms)} sent ${json} connection_id=c${id}`],
    ["[client 7]", (ms, id, json) => `${clock(ms)} [client ${id}] > ${json}`],
    ["a name", (ms, id, json) => `${ms} to client ${["ada", "bo", "cy"][id]}: ${json}`],
    ["an address", (ms, id, json) => `${iso(ms)} 10.0.0.7:5100${id} sending ${json}`],
    ["a user", (ms, id, json) => `${iso(ms)} user=${"xyz"[id]} sent ${json}`],
    ["a station", (ms, id, json) => `${iso(ms)} send POST${id}: ${json}`],
    [
      "a logger's field",
      (time, connId, json) => record({ level: 30, time, connId, msg: "ws sent" }, json),
    ],
    ["a record's field", (ts, conn, json) => record({ ts, conn, dir: "out" }, json)],
  ])("told apart by %s", async (_, line) => {
    const workload = await load(serverLog(line));
    expect(shown(workload)).toEqual({ perSecond: 10, clients: 3, sessions: 3 });
    expect(workload.capture.summary).toContain("They span 3 clients, 10 s each.");
  });

  test("told apart only by the copies of each broadcast", async () => {
    const workload = await load(serverLog((ms) => `${iso(ms)} sent ${move(ms)}`));
    expect(shown(workload)).toEqual({ perSecond: 10, clients: 3, sessions: 3 });
  });
});

test("each client's frames are together, on a socket and a clock of their own", async () => {
  const { frames, sockets, seconds } = (await load(saved("timeline/five-clients.log"))).capture
    .timeline;
  expect([sockets.map(({ client }) => client), seconds]).toEqual([range(5), 10]);
  expect(frames.map(({ socket, timeMs, samples }) => [socket, timeMs, samples])).toEqual(
    range(100).map((n) => [Math.floor(n / 20), 100 * (n % 20), [n]]),
  );
});

test("the time between sessions is cut out of the frames' times", async () => {
  const { capture } = await load(saved("timeline/a-day-apart.log"));
  expect(capture.timeline.frames.map(({ timeMs }) => timeMs)).toEqual(
    range(40).map((n) => 100 * n),
  );
  expect(capture.summary[1]).toBe(
    "They span 4 s of 1 client, in 2 sessions without the time between them.",
  );
});

test.each([
  ["a message every ten minutes", (n) => 600_000 * n, 1 / 600],
  ["a chat with a pause of five minutes", (n) => 7000 * n + (n < 50 ? 0 : 300_000), 0.1],
  ["five messages every quarter of an hour", (n) => 900_000 * Math.floor(n / 5) + (n % 5), 1 / 173],
])("the silence in %s is a part of the rate", async (_, timeOf, perSecond) => {
  const { capture } = await load(log((_, n) => iso(START + timeOf(n))));
  expect(capture.traffic.received.perSecond / perSecond).toBeCloseTo(1, 1);
});

describe("no rate is given", () => {
  test.each([
    ["for times of writing", (_, n) => iso(START + n), "too short a while"],
    ["for a clock that stands still", () => iso(START), "too short a while"],
    ["for two ticks of a coarse clock", (_, n) => clock(START + 1000 * (n >> 6)), "too coarse"],
    ["where half the lines have no time", (ms, n) => (n % 2 ? iso(ms) : "<"), "have no time"],
    ["for bursts hours apart", (ms, n) => iso(ms + HOUR * Math.floor(n / 20)), "short bursts"],
    [
      "for one line of each connection",
      (ms, n) => `${iso(ms)} conn=${n} sent`,
      "too short a while",
    ],
  ])("%s, and the summary says why", async (_, prefix, reason) => {
    const { timeline, traffic, summary } = (await load(log(prefix))).capture;
    expect([timeline.seconds, timeline.frames[0].timeMs, traffic.received.perSecond]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(summary[1]).toContain(reason);
  });

  test.each([
    ["ids alone", log((_, n) => `${n % 2 ? 1987654321 : 1234567890} <`)],
    ["a named id that counts", log((_, n) => `seq=${1500000000 + n} <`)],
    [
      "a time of unknown unit",
      ndjson(range(50).map((n) => ({ t: 100 * n, dir: "in", data: { n } }))),
    ],
  ])("for %s", async (_, content) => {
    expect((await load(content)).capture.timeline.seconds).toBeUndefined();
  });
});

describe("a burst on opening", () => {
  const page = `{"type":"snapshot","rows":"${"x".repeat(3000)}"}`;
  const lines = (count, stepMs, startMs, json) =>
    range(count).map((n) => `${START + startMs + stepMs * n} < ${json ?? move(n)}\n`);
  const openingOf = async (...parts) => {
    const { capture } = await load(parts.flat().sort().join(""));
    return capture.timeline.frames.filter(({ opening }) => opening).length;
  };

  test("is a snapshot, a slow one, or a history of ordinary messages", async () => {
    expect(await openingOf(lines(1, 0, 0, page), lines(200, 100, 100))).toBe(1);
    expect(await openingOf(lines(40, 100, 0, page), lines(200, 100, 4000))).toBe(40);
    expect(await openingOf(lines(300, 1, 0), lines(20, 1000, 1000))).toBe(300);
    expect(await openingOf(lines(1, 0, 0, page), lines(2, 30_000, 30_000))).toBe(1);
  });

  test("is not a snapshot that comes again, or a busy stretch before a quiet one", async () => {
    expect(await openingOf(lines(4, 5000, 0, page), lines(200, 100, 100))).toBe(0);
    expect(await openingOf(lines(400, 50, 0), lines(60, 1000, 20_000))).toBe(0);
  });

  test("is found in each session", async () => {
    const session = (ms) => [...lines(2, 1, ms, page), ...lines(100, 100, ms + 100)];
    const workload = await load([...session(0), ...session(HOUR)].join(""));
    expect(shown(workload)).toEqual({ perSecond: 10, clients: 1, sessions: 2 });
    expect(workload.capture.summary).toContain(
      "A burst of 6.06 kB on opening counts once per session.",
    );
  });
});

describe("the side", () => {
  const receivedBytes = ({ capture: { traffic } }) =>
    traffic.received.bytes / traffic.received.messages;

  test("is a client's unless --side or the log says otherwise, and the summary tells", async () => {
    const content = saved("timeline/server-log.log");
    const [guessed, told] = [await load(content), await load(content, { side: "server" })];
    expect([guessed.capture.timeline.side, told.capture.timeline.side]).toEqual([
      "client",
      "server",
    ]);
    expect([receivedBytes(guessed), receivedBytes(told)].map(Math.round)).toEqual([188, 53]);
    expect(guessed.capture.summary).toContain(
      "Taken as a client's log; --side server turns it around.",
    );
  });

  test.each([
    ["to client", "from client", {}, "server"],
    ["to client", "from client", { side: "server" }, "server"],
    ["S->C", "C->S", { side: "server" }, "server"],
    ["[websockets.server] >", "[websockets.server] <", {}, "server"],
    ["[websockets.client] <", "[websockets.client] >", {}, "client"],
    ["[websockets.server] <", "[websockets.server] >", { side: "client" }, "client"],
  ])("makes %s received and %s sent, given %j", async (down, up, options, side) => {
    const { timeline } = (await load(`${down} {"a":1}\n${up} {"b":2}\n`, options)).capture;
    expect([timeline.side, ...timeline.frames.map(({ direction }) => direction)]).toEqual([
      side,
      "receive",
      "send",
    ]);
  });

  test("of a HAR is not the user's to give", async () => {
    const { capture } = await load(saved("timeline/indented-frames.har"), { side: "server" });
    expect([capture.timeline.side, capture.traffic.received.messages]).toEqual([undefined, 40]);
    expect(capture.warnings[0]).toContain("--side was not applied");
  });
});

describe("Python's websockets log", () => {
  test.each([
    ["that is no JSON", saved("frames/websockets-debug-elided.log")],
    ["that is still JSON", `< TEXT '{"text":"abc...xyz"}' [300 bytes]`],
  ])("is refused for a shortened frame %s", async (_, content) => {
    expect(await refusal(load(content))).toMatch(/line 1: .*shortened.*WEBSOCKETS_MAX_LOG_SIZE/);
  });

  test("may hold dots of its own", async () => {
    expect((await load(`< TEXT '{"text":"so..."}' [16 bytes]`)).samples).toEqual([
      { text: "so..." },
    ]);
  });
});
