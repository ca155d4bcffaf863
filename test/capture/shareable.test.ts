import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { receivedPrivatePath, withShared } from "../../src/capture/shareable.ts";
import { inferSchema } from "../../src/codec/schema/infer/index.ts";
import { findMisfit } from "../../src/codec/schema/misfit.ts";
import { ROOT } from "../helpers/programs.ts";

/** Each received message comes twice, since what comes once is no use in a dictionary. */
function workloadOf(received, sent = []) {
  const samples = [...sent, ...received, ...received];
  const origins = samples.map((_, at) => ({ direction: at < sent.length ? "send" : "receive" }));
  return { schema: inferSchema(samples), samples, capture: { origins } };
}

async function blanked(message, { sent, ...options } = {}) {
  const workload = workloadOf([message], sent);
  const [example] = (await withShared(workload, options)).shared.examples;
  expect(findMisfit(workload.schema, example.blanked)).toBeUndefined();
  return example.blanked;
}

describe("a dictionary's example", () => {
  test.each([
    [{ type: "quorum", side: "buy", ok: true, price: "14.75", size: 320, gone: null }],
    [{ symbol: "XRPU21", model: "acme/large", stream: "ab@depth@100ms" }],
    [[1920, { bids: [["0.04328000", 2]] }, "book-1000", "SC/EUR"]],
    [{ lines: { 20: { status: 2064 } } }],
  ])("keeps %j", async (message) => expect(await blanked(message)).toEqual(message));

  test.each([
    [
      "private fields",
      { user: { level: 7, role: "open", admin: true }, pin: 12 },
      { user: { level: 0, role: "", admin: false }, pin: 0 },
    ],
    ["names and ids", { from: "ok", id: 17, wer: "zelda" }, { from: "", id: 0, wer: "" }],
    ["free text", { text: "ok", said: "see you at six" }, { text: "", said: "" }],
    ["states", { state: "Grandma" }, { state: "" }],
    ["addresses", { channel: "a@example.org", topic: "10.0.0.7" }, { channel: "", topic: "" }],
    ["a person's channel", { channel: "private-user-zelda" }, { channel: "" }],
    ["tokens", { type: "sk_live_abc", model: "x8Kq2LmZ9vTbR4wA7" }, { type: "", model: "" }],
    ["positions", { lat: 52.5, at: [52.520008, -13.404954] }, { lat: 0, at: [52.5, -13.4] }],
    [
      "long numbers",
      { a: 15558675309, b: "4111222233334444" },
      { a: 15500000000, b: "4110000000000000" },
    ],
    ["times", { at: "1987-06-05T04:03:02.123Z" }, { at: "2020-01-01T00:00:00.000Z" }],
    ["bytes", { data: Uint8Array.of(1) }, { data: Uint8Array.of() }],
    ["a map's keys", { scores: { zelda: 1, quentin: 1 } }, { scores: { 0: 1 } }],
    ["a secret in a map", { "a@example.org": 1, password: 1234 }, { 0: 1, password: 0 }],
    [
      "JSON inside text",
      { data: '{"quorum":1,"token":"abc"}' },
      { data: '{"quorum":1,"token":""}' },
    ],
  ])("blanks %s", async (_, message, expected) => expect(await blanked(message)).toEqual(expected));

  test("blanks what the user calls private, and a secret that the client sent", async () => {
    const sent = [{ password: "hunter", pin: "4821" }];
    const message = { model: "hunter", code: "4821", depth: { bid: 5 }, size: 5 };
    const example = await blanked(message, { sent, private: ["depth"] });
    expect(example).toEqual({ model: "", code: "", depth: { bid: 0 }, size: 5 });
  });

  test("is never a sent message", async () => {
    const { shared } = await withShared(workloadOf([], [{ n: 1 }, { n: 1 }]));
    expect(shared.examples).toEqual([]);
  });

  test("still fits a declared .proto", async () => {
    const [workload] = await loadFileWorkloads([join(ROOT, "examples/sensor.ndjson")], {
      schema: join(ROOT, "examples/sensor.proto"),
    });
    const { examples } = (await withShared(workload)).shared;
    expect(examples.length).toBeGreaterThan(0);
    expect(examples.filter((one) => findMisfit(workload.schema, one.blanked))).toEqual([]);
  });
});

test("a table of keys lacks a choice of optional keys that came only once", async () => {
  const samples = [{ x: 1 }, { x: 1 }, { x: 1, y: 1 }, { x: 1, y: 1, z: 1 }];
  const { shared } = await withShared({ schema: inferSchema(samples), samples });
  expect(shared.keyLists).toEqual([["x"], ["x", "y", "z"]]);
});

describe("the private path of received messages", () => {
  test.each([
    [[{ x: 1, user: "zelda" }], "user"],
    [[{ user: "zelda" }, ["hello", { csrf: "abc" }]], "[1].csrf"],
    [[{ peers: { "zelda@example.org": { token: "abc" } } }], "peers.*.token"],
    [[{ link: "Bearer abcdefghij" }], "link"],
    [[{ total_tokens: 512, keys: ["symbol"], session: null, private: true }], undefined],
  ])("%j is %s", (messages, path) => expect(receivedPrivatePath(workloadOf(messages))).toBe(path));

  test("is what the user says, and never that of a sent message", () => {
    const workload = workloadOf([{ room: { size: 1 } }], [{ password: "abc" }]);
    expect(receivedPrivatePath(workload)).toBeUndefined();
    expect(receivedPrivatePath(workload, ["size"])).toBe("room.size");
  });
});
