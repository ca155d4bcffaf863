import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { fixture, frame, har, load, loadAll, refusal, socketTo, withFiles } from "./support.ts";

const socket = (...frames) => socketTo("wss://a.example/", frames);

const TWO_SOCKETS = har(
  socket(frame("send", 10, '{"type":"subscribe"}')),
  socket(
    frame("receive", 10, '{"type":"tick","id":9007199254740993}'),
    frame("send", 10.25, '{"type":"ack"}'),
    frame("receive", 10.5, '{"type":"tick","id":2}'),
  ),
);

test("--direction keeps one side, and a socket keeps its number", async () => {
  const [ticks, ...rest] = await loadAll(TWO_SOCKETS, { direction: "receive" });
  expect([ticks.name, rest]).toEqual(["feed#2", []]);
  expect(ticks.samples.map(({ id }) => id)).toEqual([9007199254740993n, 2]);
  expect(ticks.capture.timeline.frames.map(({ direction }) => direction)).toEqual([
    "receive",
    "receive",
  ]);
  expect(ticks.capture.messagesPerSecond).toBe(2 / 0.75);
});

test("--direction on another kind of file is warned of", async () => {
  const { capture } = await load("1", { direction: "send" });
  expect(capture.warnings[0]).toContain("--direction was not applied");
});

test("the rate comes from times in seconds or milliseconds, and needs two of them", async () => {
  const [single, busy] = await loadAll(TWO_SOCKETS);
  expect([single.capture.messagesPerSecond, busy.capture.messagesPerSecond]).toEqual([
    undefined,
    4,
  ]);
  const inMs = har(socket(frame("send", 1.7e12, "1"), frame("send", 1.7e12 + 500, "2")));
  expect((await load(inMs)).capture.messagesPerSecond).toBe(2);
});

test("--kind drops the sockets that lack it, and says so", async () => {
  const [ticks, ...rest] = await loadAll(TWO_SOCKETS, { kind: ["tick"] });
  expect([ticks.samples.length, rest]).toEqual([2, []]);
  expect(ticks.capture.summary).toContain("Left out feed#1, which has no message of that kind.");
});

test("a frame may hold several messages, and counts only if all of it is JSON", async () => {
  const { samples, capture } = await load(
    har(
      socket(
        frame("receive", 1, '{"a":1}\x1e{"a":2}\x1e'),
        frame("receive", 2, '{"a":3} and more'),
        frame("receive", 3, Buffer.from("7")),
        { ...frame("receive", 4, ""), opcode: 9 },
        null,
      ),
    ),
  );
  expect(samples).toEqual([{ a: 1 }, { a: 2 }]);
  expect(capture.summary).toContain(
    "Skipped 1 control frame, 1 empty record, 1 non-JSON frame and 1 heartbeat.",
  );
});

test("a HAR under a heading is still a HAR, and a message with a log is not", async () => {
  expect(await loadAll(`Recorded on Monday\n${TWO_SOCKETS}`)).toHaveLength(2);
  const message = { log: { entries: [{ text: "started" }] } };
  expect((await load(JSON.stringify(message))).samples).toEqual([message]);
});

test.each([
  ["no socket", har({ request: {}, response: { status: 200 } }), "no WebSocket in it"],
  ["no frames", har({ request: {}, response: { status: 101 } }), "but not their frames"],
  [
    "only long polling",
    har({
      request: { url: "https://a.example/?transport=polling" },
      response: { content: { text: '42["a"]' } },
    }),
    "The page used long polling",
  ],
  ["no end", TWO_SOCKETS.slice(0, -20), "line 1: the file ends inside"],
  ["no JSON", har(socket(frame("send", 1, "hello"))), "no messages, only 1 non-JSON frame"],
  [
    "deep nesting",
    har(socket(frame("send", 1, "[".repeat(101)))),
    "socket 1, frame 1: the message",
  ],
])("a HAR with %s is refused", async (_, content, expected) => {
  expect(await refusal(load(content))).toContain(expected);
});

describe("sockets", () => {
  /** Ten messages per second, for a second. */
  const ticks = (url, start, type = "tick", rest = {}) =>
    socketTo(
      url,
      Array.from({ length: 10 }, (_, n) => frame("receive", start + n / 10, `{"type":"${type}"}`)),
      rest,
    );

  test.each([
    ["a reconnection with a new token", 10, ticks("wss://a.example/feed?token=2", 60)],
    ["a browser's second socket", 20, ticks("wss://a.example/feed?token=1&sid=9", 0)],
    [
      "a relay's second client",
      10,
      ticks("wss://a.example/feed?token=1", 0, "tick", { _relayed: true }),
    ],
  ])("are one workload for %s, at %d per second", async (_, perSecond, second) => {
    const [{ name, capture }, ...rest] = await loadAll(
      har(ticks("wss://a.example/feed?token=1", 0), second),
    );
    expect([name, capture.traffic.received.messages, rest]).toEqual(["feed#1", 20, []]);
    expect(capture.traffic.received.perSecond).toBeCloseTo(perSecond);
  });

  test("of SockJS are one workload whatever their session", async () => {
    const sockets = ["1/abc", "2/def"].map((session, n) =>
      ticks(`wss://a.example/ws/${session}/websocket`, 9 * n),
    );
    expect(await loadAll(har(...sockets))).toHaveLength(1);
  });

  test.each([
    ["another path", ticks("wss://a.example/chat", 60)],
    ["another query at the same time", ticks("wss://a.example/feed?room=2", 0)],
    ["other messages at the same time", ticks("wss://a.example/feed", 0, "chat")],
    [
      "other compression",
      ticks("wss://a.example/feed", 60, "tick", { _webSocketExtensions: "permessage-deflate" }),
    ],
  ])("keep their numbers for %s", async (_, second) => {
    const workloads = await loadAll(har(ticks("wss://a.example/feed", 0), second));
    expect(workloads.map(({ name }) => name)).toEqual(["feed#1", "feed#2"]);
  });

  test("that sit idle after a burst have the rate of their whole time", async () => {
    const idle = ticks("wss://a.example/", 0);
    idle._webSocketMessages.push(frame("receive", 101, "ping"));
    expect((await load(har(idle))).capture.traffic.received.perSecond).toBeCloseTo(0.1);
  });
});

test("a file of frames that a HAR names must lie under the HAR's folder", async () => {
  const outside = fixture("captures/frame-records.jsonl");
  for (const _file of [outside, "link", "absent"]) {
    const feed = har({ _resourceType: "websocket", response: { content: { _file } } });
    await withFiles({ feed }, async (path) => {
      symlinkSync(outside, path("link"));
      expect(await refusal(loadFileWorkloads([path("feed")], {}))).toContain(
        "must lie in or under",
      );
    });
  }
});
