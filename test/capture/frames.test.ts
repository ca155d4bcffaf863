import { describe, expect, test } from "bun:test";
import { encode as toMsgpack } from "@msgpack/msgpack";
import { Encoder } from "cbor-x";
import { seededRandom } from "../../src/support/random.ts";
import { frame, har, load, loadAll, received, refusal, socketTo } from "./support.ts";

const stomp = (body, headers = "") => `MESSAGE\ndestination:/a\n${headers}\n${body}\0`;
const toCbor = (value) => Buffer.from(new Encoder({ useRecords: false }).encode(value));
const random = seededRandom(1);
const noise = (length) => Uint8Array.from({ length }, () => random() * 256);
const placeholder = (num) => `{"_placeholder":true,"num":${num}}`;

describe("envelopes", () => {
  test("STOMP is read inside SockJS, and their own frames are no loss", async () => {
    const inSockJs = (...texts) => `a${JSON.stringify(texts)}`;
    const frames = [
      "o",
      inSockJs("CONNECTED\nversion:1.2\n\n\0"),
      inSockJs(stomp("[1]"), stomp("[2]")),
      "h",
      inSockJs("\n"),
    ];
    const { samples, capture } = await load(received(...frames));
    expect([
      samples,
      capture.skippedShare,
      capture.timeline.frames.map(({ samples }) => samples),
    ]).toEqual([[[1], [2]], 0, [[], [], [0, 1], [], []]]);
    expect(capture.traffic.received).toMatchObject({ frames: 1, bytes: frames[2].length });
  });

  test("a STOMP frame may share a WebSocket frame, or be split over several", async () => {
    const long = stomp('{"text":"é"}', "content-length:13\n").replaceAll("\n", "\r\n");
    const { samples } = await load(
      received(`${stomp("[1]")}\n${stomp("[2]")}`, long.slice(0, -5), long.slice(-5)),
    );
    expect(samples).toEqual([[1], [2], { text: "é" }]);
  });

  test("a STOMP body may be binary, with zero bytes in it", async () => {
    const body = toMsgpack({ n: 0 });
    const head = Buffer.from(`MESSAGE\ncontent-length:${body.length}\n\n`);
    const { samples, capture } = await load(received(Buffer.concat([head, body, Buffer.of(0)])));
    expect([samples, capture.capturedFormat]).toEqual([[{ n: 0 }], "msgpack"]);
  });

  test("socket.io's attachments go to the packet of their own direction", async () => {
    const frames = [
      frame("receive", 1, `462-/a,7[${placeholder(1)},${placeholder(0)}]`),
      frame("send", 2, '42["hi"]'),
      frame("receive", 3, Buffer.of(1)),
      frame("receive", 4, Buffer.of(2, 3)),
    ];
    const { samples } = await load(har(socketTo("wss://a.example/", frames)));
    expect(samples).toEqual([["hi"], [Uint8Array.of(2, 3), Uint8Array.of(1)]]);
  });

  test("a socket.io packet without its attachments is never measured", async () => {
    const { samples, capture } = await load(`451-["image",${placeholder(0)}]\n42["hi"]\n`);
    expect(samples).toEqual([["hi"]]);
    expect(capture.skippedShare).toBeGreaterThan(0.5);
    expect(capture.warnings[0]).toContain("attachments are missing");
  });
});

describe("binary frames", () => {
  const messages = [{ id: 2n ** 63n, data: Uint8Array.of(1, 2), list: [1.5, null] }, ["a", 1]];

  test.each([
    ["msgpack", (value) => toMsgpack(value, { useBigInt64: true })],
    ["cbor", toCbor],
  ])("in %s give plain values", async (format, encode) => {
    const { samples, capture } = await load(
      received(...messages.map(encode), encode({ at: new Date(0), n: 5n })),
    );
    expect(samples).toStrictEqual([...messages, { at: "1970-01-01T00:00:00.000Z", n: 5 }]);
    expect(capture.capturedFormat).toBe(format);
  });

  test.each([toMsgpack, toCbor])("count only if all of the frame is read", async (encode) => {
    const whole = encode({ a: "text" });
    const { samples } = await load(
      received(whole, whole, Buffer.concat([whole, whole.subarray(0, -2)])),
    );
    expect(samples).toHaveLength(2);
  });

  test("in no known format are not read by chance", async () => {
    const frames = Array.from({ length: 500 }, (_, index) => noise(2 + (index % 4)));
    expect(await refusal(load(received(...frames)))).toContain("only 500 unreadable binary frames");
  });
});

describe("a remnant", () => {
  const json = `"${"a".repeat(92)}"`;

  test("is warned of when over 5% of the bytes were skipped", async () => {
    expect((await load(received(json, "junk"))).capture.warnings).toEqual([]);
    const { capture } = await load(received(json, "junk!!"));
    expect([capture.skippedShare, capture.skippedFrames]).toEqual([expect.closeTo(0.06), 1]);
    expect(capture.warnings).toEqual([
      expect.stringContaining("6% of the captured bytes were skipped"),
    ]);
  });

  test("counts a whole socket that could not be read", async () => {
    const sockets = [json, noise(906)].map((payload, n) =>
      socketTo(`wss://a.example/${n}`, [frame("receive", 1, payload)]),
    );
    const [{ capture }] = await loadAll(har(...sockets));
    expect(capture.skippedShare).toBeCloseTo(0.906);
    expect(capture.warnings[0]).toContain("The binary frames are not JSON");
  });

  test("counts a pasted binary frame at its stated length", async () => {
    const { capture } = await load(
      `${json}\t94\t\n10:00:00\nBinary Message\t9.306 kB\t\n10:00:01\n`,
    );
    expect(capture.skippedShare).toBeCloseTo(0.99);
  });

  test("is not what heartbeats, --direction or --kind leave", async () => {
    const frames = [
      ...['{"type":"a"}', '{"type":"b"}', "ping", "", Buffer.of(0)].map((payload) =>
        frame("receive", 1, payload),
      ),
      frame("send", 2, noise(500)),
    ];
    const { capture } = await load(har(socketTo("wss://a.example/", frames)), {
      direction: "receive",
      kind: ["a"],
    });
    expect([capture.skippedShare, capture.warnings]).toEqual([0, []]);
    expect(capture.traffic.received).toMatchObject({ messages: 1, bytes: 12 });
  });
});
