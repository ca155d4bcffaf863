import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { constants, deflateRawSync } from "node:zlib";
import { frameBytes } from "../../../src/capture/timeline/compression.ts";
import { fixture, frame, har, load, loadAll, received, socketTo } from "../support.ts";

const URL = "wss://a.example/feed";
const range = (count) => Array.from({ length: count }, (_, n) => n);
const text = (bytes) => bytes && Buffer.from(bytes).toString();
const quote = (n) => `{"type":"quote","symbol":"ACME","exchange":"north","price":${n}}`;
const quotes = (start = 0) => range(50).map((n) => frame("receive", start + n / 10, quote(n)));
const framesOf = async (content, options) => (await load(content, options)).capture.timeline.frames;
const fromRecord = (...entries) => har(...entries).replace('"test"', '"wirebench"');

describe("a frame's payload, envelope and shortest spelling", () => {
  const stomp = "MESSAGE\nid:1\n\n";
  test.each([
    ['{"a":1}', "", undefined],
    ['{"a": "\\u00e9 \\/ \\\\u", "b": 1.0}', "", '{"a":"é / \\\\u","b":1.0}'],
    ['{"a":1}\n', "", '{"a":1}'],
    ['{"a":1}\n{"a":2}', "\n", undefined],
    ['42/room,7["x", 1]', "42/room,7", '42/room,7["x",1]'],
    ['a["{\\"a\\": 1}","[2]"]', 'a["",""]', 'a["{\\"a\\":1}","[2]"]'],
    [
      `${stomp}[1, 2]\0RECEIPT\nid:2\n\n\0`,
      `${stomp}\0RECEIPT\nid:2\n\n\0`,
      `${stomp}[1,2]\0RECEIPT\nid:2\n\n\0`,
    ],
    ['a["MESSAGE\\nid:1\\n\\n[1]\\u0000"]', 'a["MESSAGE\\nid:1\\n\\n\\u0000"]', undefined],
    ['{"type":1,"target":"A","arguments":[]}\x1e{"type":6}\x1e', '\x1e{"type":6}\x1e', undefined],
  ])("in %j", async (payload, envelope, minified) => {
    const [one] = await framesOf(received(payload));
    expect([one.payload, one.envelope, one.minified].map(text)).toEqual([
      payload,
      envelope,
      minified,
    ]);
  });

  test("in indented frames, whose spaces no other format carries", async () => {
    const frames = await framesOf(readFileSync(fixture("timeline/indented-frames.har")));
    const meanOf = (key) => frames.reduce((total, one) => total + one[key].length, 0) / 40;
    expect(["payload", "envelope", "minified"].map(meanOf)).toEqual([
      expect.closeTo(150.4, 1),
      0,
      expect.closeTo(94.5, 1),
    ]);
  });

  test.each([
    ['< {"a": 1}', '{"a": 1}'],
    ['{"dir":"in","data":"{\\"a\\": 1}"}', '{"a": 1}'],
    ['{"a": "\\u00e9"}', '{"a":"é"}'],
    ['< {\n  "a": 1\n}', '{"a":1}'],
    ['[{"a": 1}]', '{"a":1}'],
    ['{"dir": "in", "data": {"a": 1}}', '{"a":1}'],
  ])("in the file %j is %j", async (content, payload) => {
    expect(text((await framesOf(content))[0].payload)).toBe(payload);
  });
});

describe("the frames of a timeline", () => {
  const packets = [
    '0{"sid":"a"}',
    '42["a",1]',
    "2",
    "junk",
    '451-["b",{"_placeholder":true,"num":0}]',
    Buffer.of(1, 2),
  ];

  test("include control packets and attachments, but nothing unreadable", async () => {
    const { timeline } = (await load(received(...packets))).capture;
    expect(
      timeline.frames.map((one) => [one.samples, text(one.envelope), one.opening, one.attachment]),
    ).toEqual([
      [[], packets[0], true, undefined],
      [[0], "42", undefined, undefined],
      [[], "2", undefined, undefined],
      [[1], "451-", undefined, undefined],
      [[], "", undefined, true],
    ]);
    expect(timeline.envelopes).toEqual([{ name: "socket.io", needs: "a parser" }]);
  });

  test("are only what --kind keeps, down to a part of a frame, over the same time", async () => {
    const both = range(10).map((n) => `{"type":"a","n":${n}}\n{"type":"b"}`);
    const { timeline } = (await load(received(...both, "ping"), { kind: ["b"] })).capture;
    expect(timeline.frames.map(({ payload }) => text(payload))).toEqual(
      both.map(() => '{"type":"b"}'),
    );
    expect(timeline.seconds).toBe(10);
  });

  test("have no times where the file has none", async () => {
    const { timeline } = (await load("[1]\n[2]\n")).capture;
    expect(timeline).toMatchObject({
      clients: 1,
      sessions: 1,
      seconds: undefined,
      showsCompression: false,
    });
    expect(timeline.frames.map(({ timeMs }) => timeMs)).toEqual([undefined, undefined]);
  });
});

describe("clients", () => {
  const shown = ({ capture: { timeline, traffic } }) => [
    timeline.clients,
    timeline.sessions,
    timeline.sockets.length,
    Number(traffic.received.perSecond.toFixed(1)),
  ];

  test("a browser's sockets that are open together add up", async () => {
    const workload = await load(readFileSync(fixture("timeline/two-sockets-at-once.har")));
    expect(shown(workload)).toEqual([1, 1, 2, expect.closeTo(10.6, 0.5)]);
    const times = workload.capture.timeline.frames.map(({ timeMs }) => timeMs);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
  });

  test("a reconnection is another session", async () => {
    const content = har(socketTo(URL, quotes()), socketTo(URL, quotes(600)));
    expect(shown(await load(content))).toEqual([1, 2, 2, 10]);
  });

  test("a relay's sockets are a client each, also as version 0.1 saved them", async () => {
    const workload = await load(readFileSync(fixture("timeline/relay-0.1.har")));
    expect(shown(workload)).toEqual([2, 2, 2, expect.closeTo(10, 0)]);
    expect([workload.samples.length, workload.capture.capturedFormat]).toEqual([
      40,
      "json+ws-deflate",
    ]);
  });

  test("entries with one id are one socket", async () => {
    const entry = (id, frames) => ({ _socketId: id, _relayed: true, ...socketTo(URL, frames) });
    const entries = quotes().flatMap((one) => [entry("a", [one]), entry("b", [one])]);
    expect(shown(await load(har(...entries)))).toEqual([2, 2, 2, 10]);
  });

  test("a recording that went on in silence has the rate of its whole time", async () => {
    const entry = socketTo(URL, quotes(), { startedDateTime: new Date(0), time: 51_000 });
    expect(shown(await load(fromRecord(entry)))).toEqual([1, 1, 1, 1]);
  });

  test("a subscription that is all that a client sends comes once", async () => {
    const { capture } = await load(
      har(socketTo(URL, [frame("send", 0, '{"sub":1}'), ...quotes(0.3)])),
    );
    expect([capture.traffic.sent.perSecond, capture.timeline.seconds]).toEqual([0, 5]);
  });

  test("sockets that are left out are named", async () => {
    const idle = (path) => socketTo(URL + path, [frame("receive", 1, "ping")]);
    const [{ capture }] = await loadAll(har(idle("/a"), socketTo(URL, quotes()), idle("/b")));
    expect(capture.summary).toContain(
      "Left out sockets 1 and 3, with no messages (only 2 heartbeats).",
    );
  });
});

describe("today's compression", () => {
  const DEFLATE = "permessage-deflate; server_max_window_bits=10";
  const large = JSON.stringify({ type: "book", rows: range(400) });

  /** A socket whose server compresses the payloads that `packs` picks, with takeover. */
  async function sentWith(packs, payloads = range(50).map(quote), extensions = DEFLATE) {
    let dictionary = Buffer.of(0);
    const frames = payloads.map((payload, n) => {
      const options = { dictionary, finishFlush: constants.Z_SYNC_FLUSH };
      const bytes = packs(payload) ? deflateRawSync(payload, options).length - 4 : payload.length;
      if (packs(payload)) dictionary = Buffer.from(payload);
      return { ...frame("receive", n / 10, payload), _wireBytes: frameBytes(bytes) };
    });
    const { capture } = await load(
      har(socketTo(URL, frames, { _webSocketExtensions: extensions })),
    );
    return [
      capture.capturedFormat,
      capture.timeline.sockets[0],
      capture.timeline.frames[0].wireBytes,
    ];
  }
  const compressed = (source) => ({
    client: 0,
    compression: { source, takeover: true, windowBits: 10 },
  });
  const isLarge = (payload) => payload.length > 1024;

  test("is what was negotiated, where there are no wire bytes", async () => {
    const { capture } = await load(har(socketTo(URL, quotes(), { _webSocketExtensions: DEFLATE })));
    expect([
      capture.capturedFormat,
      capture.timeline.sockets,
      capture.timeline.showsCompression,
    ]).toEqual(["json+ws-deflate", [compressed("negotiated")], true]);
  });

  test("is what the wire bytes show, where there are", async () => {
    expect(await sentWith(() => true)).toEqual([
      "json+ws-deflate",
      compressed("observed"),
      expect.any(Number),
    ]);
    expect(await sentWith(() => false)).toEqual([
      "json",
      { client: 0, negotiatedUnused: true },
      quote(0).length + 2,
    ]);
  });

  test("above a threshold counts only if compressing the rest would save little", async () => {
    const mix = (every) => range(200).map((n) => (n % every === 1 ? quote(n) : large));
    const rare = range(200).map((n) => (n % 20 === 10 ? large : quote(n)));
    expect((await sentWith(isLarge, mix(100)))[0]).toBe("json+ws-deflate");
    expect((await sentWith(isLarge, rare)).slice(0, 2)).toEqual([
      "json",
      { client: 0, negotiatedUnused: true, partlyCompressed: true },
    ]);
  });

  test("is not decided by a snapshot on opening", async () => {
    expect((await sentWith(isLarge, [large, ...range(9).map(quote)]))[0]).toBe("json");
  });

  test("leaves out wire bytes that an edit of the payloads made stale", async () => {
    const edited = quotes().map((one) => ({ ...one, _wireBytes: 500 }));
    expect((await framesOf(har(socketTo(URL, edited))))[0].wireBytes).toBeUndefined();
  });
});
