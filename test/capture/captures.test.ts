import { describe, expect, test } from "bun:test";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { fixture, refusal } from "./support.ts";

const path = (name) => fixture(`captures/${name}`);
const loadEvery = (name, options = {}) => loadFileWorkloads([path(name)], options);
const load = async (name, options) => (await loadEvery(name, options))[0];
const kindsOf = ({ capture }) => capture.kinds.map(({ name }) => name).join();

describe("captures as people have them", () => {
  test.each([
    ["timestamped.log", 8, "move", "Stripped the text before the message on 8 lines."],
    ["wscat.txt", 9, "move,join", "Stripped the text before the message on 9 lines."],
    ["event-stream.txt", 6, "chat", "Stripped the text before the message on 6 lines."],
    ["devtools-paste.txt", 10, "move", "Stripped the text after the message on 10 lines."],
    ["titled-array.json", 6, "chat", "Skipped the text around the array."],
    ["frame-records.jsonl", 20, "move", "Read 20 messages (frame records)."],
    ["playwright-attach.har", 20, "move", "Read 20 messages (socket 1 of a HAR file)."],
    ["quoted-lines.ndjson", 20, "move", "Read 20 messages (quoted frames)."],
    ["stomp.har", 6, "object", "Stripped the STOMP envelope."],
    ["pusher.har", 5, "tick", "Read 5 messages (socket 1 of a HAR file)."],
    [
      "centrifugo.har",
      30,
      "object",
      "A frame holds about 10 messages, and pays for its headers once.",
    ],
    ["one-misfit.ndjson", 250, "turn,end", expect.stringContaining("made from the rest: n ")],
  ])("%s gives %d messages, with nothing lost", async (name, count, kinds, sentence) => {
    const workload = await load(name);
    const { summary, warnings, skippedShare } = workload.capture;
    expect([workload.samples.length, kindsOf(workload), warnings, skippedShare]).toEqual([
      count,
      kinds,
      [],
      0,
    ]);
    expect(summary).toContainEqual(sentence);
  });

  test("wscat's arrows give the direction", async () => {
    expect((await load("wscat.txt", { direction: "send" })).samples).toEqual([{ type: "join" }]);
    expect((await load("wscat.txt", { direction: "receive" })).samples).toHaveLength(8);
  });

  test.each(["frame-records.jsonl", "playwright-attach.har"])(
    "%s has directions and times",
    async (name) => {
      const { origins } = (await load(name)).capture;
      expect(origins[1]).toMatchObject({ direction: "receive", timeMs: 1700000000050.5 });
    },
  );

  test("SockJS is opened in both directions", async () => {
    const { samples, capture } = await load("sockjs.har");
    expect([samples[0], samples[1].symbol]).toEqual([{ msg: "sub", id: "1" }, "ACME"]);
    expect([capture.traffic.sent.messages, capture.traffic.received.messages]).toEqual([1, 6]);
  });

  test("an attachment is bytes in its message, and counts as it was sent", async () => {
    const { samples, capture } = await load("socket-io-attachments.har");
    const [[, { image }]] = samples;
    expect([image.constructor, image.length]).toEqual([Uint8Array, 4096]);
    expect(capture.traffic.received).toMatchObject({ messages: 1, frames: 2, bytes: 4096 + 59 });
  });

  test("MessagePack frames are read beside JSON text", async () => {
    const { samples, capture } = await load("msgpack-frames.har");
    expect([samples.length, capture.capturedFormat]).toEqual([8, "msgpack"]);
    expect(samples[2]).toMatchObject(["state", { tick: 1, t: 1798212216297 }]);
  });

  test("protobuf frames are read with their schema, and ask for one without", async () => {
    const options = { schema: path("protobuf-frames.proto"), type: "Envelope" };
    const { samples, capture } = await load("protobuf-frames.har", options);
    expect([samples.length, capture.capturedFormat]).toEqual([6, "protobuf"]);
    expect(samples[0]).toEqual({ chat: { from: "ada", text: "hi 🔥" } });
    expect(await refusal(load("protobuf-frames.har"))).toContain("--schema FILE.proto");
    expect(await refusal(load("protobuf-frames.har", { ...options, type: "Player2" }))).toContain(
      "Check --type",
    );
  });

  test("Python's output is refused with its remedy", async () => {
    expect(await refusal(load("python-repr.txt"))).toMatch(
      /line 1: .*Python's printed form.*json\.dumps/,
    );
    expect(await refusal(load("python-nan.ndjson"))).toMatch(/line 4: NaN .*allow_nan=False/);
  });

  test("a JSON Schema types the messages and checks them", async () => {
    const options = { schema: path("json-schema.json") };
    const { schema } = await load("timestamped.log", options);
    expect(schema.root.fields.map(({ name, type }) => `${name} ${type.kind}`)).toEqual([
      "type literal",
      "id int",
      "x float64",
      "y float64",
    ]);
    expect(await refusal(load("wscat.txt", options))).toContain("The first is line 2, where type");
    const notOne = { schema: path("titled-array.json") };
    expect(await refusal(load("wscat.txt", notOne))).toContain("as JSON Schema");
  });

  test("a reconnection is one workload, with the compression that it negotiated", async () => {
    const [{ name, samples, capture }, ...rest] = await loadEvery("already-deflated.har");
    expect([name, samples.length, rest]).toEqual(["already-deflated.har#1", 8, []]);
    expect(capture.capturedFormat).toBe("json+ws-deflate");
  });

  test("each direction has its own rate", async () => {
    const { traffic, timeline } = (await load("chatty-client.har")).capture;
    expect(traffic.received.perSecond).toBeCloseTo(traffic.received.messages / timeline.seconds);
    expect(traffic.sent.perSecond).toBeCloseTo(20, 0);
  });

  test("long polling is said to be left out, and counts as skipped", async () => {
    const { capture } = await load("game.har");
    expect(capture.summary).toContain("Messages that went by long polling were left out.");
    expect(capture.skippedShare).toBeGreaterThan(0.2);
    expect(capture.capturedFormat).toBe("json");
  });
});
