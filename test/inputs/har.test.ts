import { expect, test } from "bun:test";
import { load, loadAll, refusal } from "./support.ts";

const har = (...entries) => JSON.stringify({ log: { creator: { name: "test" }, entries } });
const frame = (type, time, data, opcode = 1) => ({ type, time, opcode, data });
const socket = (...frames) => ({
  request: { url: "wss://a.example/" },
  _webSocketMessages: frames,
});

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
  expect(ticks.capture.messagesPerSecond).toBe(2);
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
        frame("receive", 3, btoa("7"), 2),
        frame("receive", 4, "", 9),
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
  ["no JSON", har(socket(frame("send", 1, "hello"))), "no messages, only 1 non-JSON frame"],
  [
    "deep nesting",
    har(socket(frame("send", 1, "[".repeat(101)))),
    "socket 1, frame 1: the message",
  ],
])("a HAR with %s is refused", async (_, content, expected) => {
  expect(await refusal(load(content))).toContain(expected);
});
