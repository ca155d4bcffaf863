import { describe, expect, test } from "bun:test";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { encode as toMsgpack } from "@msgpack/msgpack";
import { generate } from "mqtt-packet";
import { Server } from "socket.io";
import { WebSocket } from "ws-package";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { create } from "../../src/codec/formats/binary/index.ts";
import { writeCodecModule } from "../../src/codec/formats/binary/module.ts";
import { writeZodModule } from "../../src/codec/schema/zod/to-zod.ts";
import { createServerParser } from "../../src/codec/socket-io/parser.ts";
import {
  fixture,
  frame,
  har,
  load,
  ndjson,
  received,
  refusal,
  socketTo,
  withFiles,
} from "./support.ts";

const MESSAGES = Array.from({ length: 12 }, (_, n) => ({ type: "berth", ferry: n, cars: 3 * n }));
const loadSaved = (name, options) => load(readFileSync(fixture(`frames/${name}`)), options);
const kindsOf = ({ capture }) => capture.kinds.map(({ name }) => name);
const meanJsonBytes = (samples) => Math.round(ndjson(samples).length / samples.length - 1);
/** The same bytes, cut into frames with no regard for the packets in them. */
function reframed(packets, size) {
  const all = Buffer.concat(packets);
  return Array.from({ length: Math.ceil(all.length / size) }, (_, n) =>
    all.subarray(n * size, (n + 1) * size),
  );
}

describe("SignalR", () => {
  test("in MessagePack is read after each length", async () => {
    const workload = await loadSaved("signalr-msgpack.har");
    const { samples, capture } = workload;
    expect([samples.length, meanJsonBytes(samples), capture.capturedFormat]).toEqual([
      40,
      123,
      "msgpack",
    ]);
    expect([kindsOf(workload), capture.skippedShare]).toEqual([["BerthChanged"], 0]);
  });

  test.each([10_000, 70])("needs no handshake, and frames of %d bytes may cut it", async (size) => {
    // Their lengths include 123, which is a brace, and some that take two bytes.
    const calls = Array.from({ length: 30 }, (_, n) => [1, {}, null, "Say", ["x".repeat(100 + n)]]);
    const packets = [...calls, [6]].map((call) => {
      const { length } = toMsgpack(call);
      return Buffer.of(...(length < 128 ? [length] : [length, 1]), ...toMsgpack(call));
    });
    expect((await load(received(...reframed(packets, size)))).samples).toEqual(calls);
  });

  test("in JSON has its handshake and pings skipped, and its targets as kinds", async () => {
    const call = (target) => `{"type":1,"target":"${target}","arguments":[1]}\x1e`;
    const workload = await load(
      received(
        "{}\x1e",
        call("Move") + call("Move"),
        '{"type":6}\x1e',
        call("Chat"),
        '{"type":3,"invocationId":"1"}\x1e',
      ),
    );
    expect(kindsOf(workload)).toEqual(["Move", "Chat", "type=3"]);
    expect(workload.capture.summary).toContain("Skipped 2 SignalR control messages.");
  });
});

describe("MQTT", () => {
  test("has its topics as the envelope", async () => {
    const { samples, capture } = await loadSaved("mqtt-311.har");
    expect([samples.length, meanJsonBytes(samples), capture.timeline.envelopes]).toEqual([
      40,
      94,
      [{ name: "MQTT" }],
    ]);
    expect(String(capture.timeline.frames[2].envelope)).toBe("0q\0\x10harbour/23/berth");
  });

  const packetsOf = (protocolVersion, encode = JSON.stringify) => {
    const properties = protocolVersion === 5 ? { properties: { contentType: "a/b" } } : {};
    return [
      { cmd: "connect", clientId: "web", protocolVersion },
      ...MESSAGES.flatMap((message, n) => [
        {
          cmd: "publish",
          topic: "harbour/a",
          qos: n % 2,
          messageId: 7,
          payload: Buffer.from(encode(message)),
          ...(n % 3 === 1 && properties),
        },
        { cmd: "pingresp" },
      ]),
    ].map((packet) => generate(packet, { protocolVersion }));
  };

  test.each([4, 5])("of level %d is read whole, late, joined or cut", async (version) => {
    const packets = packetsOf(version);
    for (const frames of [
      packets,
      packets.slice(1),
      reframed(packets, 10_000),
      reframed(packets, 23),
    ]) {
      const { samples, capture } = await load(received(...frames));
      expect([samples, capture.skippedShare]).toEqual([MESSAGES, 0]);
      const sizes = capture.timeline.frames.map(({ payload }) => payload.length);
      expect(sizes).toEqual(frames.map(({ length }) => length));
    }
  });

  test("may carry a binary format", async () => {
    const { samples, capture } = await load(received(...packetsOf(5, toMsgpack)));
    expect([samples, capture.capturedFormat]).toEqual([MESSAGES, "msgpack"]);
  });
});

describe("Phoenix", () => {
  test("has events as kinds, whatever their topic", async () => {
    const workload = await loadSaved("phoenix-v2.har", { kind: ["diff"] });
    expect(new Set(workload.samples.map((sample) => sample[3]))).toEqual(new Set(["diff"]));
    expect(workload.capture.timeline.envelopes).toEqual([
      { name: "Phoenix", needs: "a serializer" },
    ]);
  });

  test("is read in its first version too", async () => {
    const messages = ["phx_reply", "move", "move"].map((event, n) => ({
      topic: `room:${n}`,
      event,
      payload: {},
      ref: null,
    }));
    expect(kindsOf(await load(ndjson(messages)))).toEqual(["move", "phx_reply"]);
  });
});

describe("our own binary", () => {
  const speaking = (value, payloads) =>
    har(
      socketTo(
        "wss://a.example/",
        payloads.map((payload, at) => frame("receive", at, payload)),
        {
          response: { headers: [{ name: "Sec-WebSocket-Protocol", value }] },
        },
      ),
    );

  async function shipped(messages) {
    const { schema } = await load(ndjson(messages));
    const files = { "codec.ts": writeCodecModule(schema), "schema.zod.ts": writeZodModule(schema) };
    const read = (frames, option, protocol = "") =>
      withFiles({ ...files, feed: speaking(protocol, frames) }, async (path) => {
        const options =
          option === "schema" ? { schema: path("schema.zod.ts") } : { codec: [path("codec.ts")] };
        return (await loadFileWorkloads([path("feed")], options))[0];
      });
    const [protocol] = /wirebench\.\d\.\w+/.exec(files["codec.ts"]);
    return { codec: create({ schema }), protocol, read };
  }

  test.each(["schema", "codec"])(
    "is read with --%s, beside what went as JSON text",
    async (option) => {
      const { codec, read } = await shipped(MESSAGES);
      const frames = MESSAGES.map((message) => codec.encode(message));
      expect((await read(frames, option)).samples).toEqual(MESSAGES);
      const { samples, capture } = await read([...frames, '{"type":"new","text":"hello"}'], option);
      expect([samples.at(-1), capture.capturedFormat]).toEqual([
        { type: "new", text: "hello" },
        "binary",
      ]);
    },
  );

  test.each(["schema", "codec"])("is not read with another version's --%s", async (option) => {
    const { codec, protocol, read } = await shipped(MESSAGES);
    const frames = MESSAGES.map((message) => codec.encode(message));
    const other = await shipped([
      { name: "ada", at: 1.5 },
      { name: "bo", at: 2.25 },
    ]);
    expect(await refusal(other.read(frames, option, protocol))).toContain(`frames are ${protocol}`);
    const summaryOf = async (named) => (await read(frames, option, named)).capture.summary.join();
    expect(await summaryOf(protocol)).not.toContain("does not name its codec");
    expect(await summaryOf("")).toContain("does not name its codec");
  });

  test("is suggested for unknown frames, and not tried on protobuf", async () => {
    const { codec, read } = await shipped([
      { name: "ada", at: 1 },
      { name: "bo", at: 2 },
    ]);
    const frames = ["ada", "bo"].map((name) => codec.encode({ name, at: 7 }));
    expect(await refusal(load(received(...frames)))).toContain("--codec codec.ts");
    const protobuf = [Buffer.from("08011203616461", "hex")];
    expect(await refusal(read(protobuf, "schema"))).toContain("look like protobuf");
  });

  test("is read inside the socket.io parser", async () => {
    const events = MESSAGES.map((message) => ["berth", message]);
    const { codec, read } = await shipped(events);
    const { parser, attach } = createServerParser(codec);
    const http = createServer().listen(0, "127.0.0.1");
    const io = attach(new Server(http, { parser }));
    io.of("/port").on("connection", (socket) => {
      for (const event of [...events, ["other", 1]]) socket.emit(...event);
    });
    await once(http, "listening");
    const page = new WebSocket(
      `ws://127.0.0.1:${http.address().port}/socket.io/?EIO=4&transport=websocket`,
    );
    const frames = [];
    await new Promise((done) => {
      page.on("message", (data, isBinary) => {
        if (frames.push(isBinary ? data : String(data)) === 1)
          page.send('40/port,{"wirebench":""}');
        if (String(data).includes("other")) done();
      });
    });
    page.terminate();
    io.close();
    const { samples, capture } = await read(frames, "codec");
    expect([samples, capture.capturedFormat]).toEqual([[...events, ["other", 1]], "binary"]);
    expect(String(capture.timeline.frames[2].envelope)).toBe("\x06/port,");
  });
});

test.each([
  ["089601120474657374", "look like protobuf"],
  ["ffd8ffe000104a464946", "images, audio or video"],
  ["837400000001640001616101", "Erlang terms"],
  ["0c0000001061000100000000", "BSON"],
  [Buffer.from("<presence/>").toString("hex"), "text that is not JSON"],
  ["fe07c1339b00ff12", "are not JSON, MessagePack, CBOR or protobuf"],
])("frames of %s are named for what they are", async (hex, words) => {
  const message = await refusal(load(received(Buffer.from(hex, "hex"), Buffer.from(hex, "hex"))));
  expect(message).toContain(words);
  expect(message.includes("FILE.proto")).toBe(words === "look like protobuf");
});
