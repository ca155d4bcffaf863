import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { inspect } from "node:util";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { create } from "../../src/codec/formats/binary/index.ts";
import { findMisfit } from "../../src/codec/schema/misfit.ts";
import { fixture, refusal } from "./support.ts";

const loadFixture = async (name, options = {}) =>
  (await loadFileWorkloads([fixture(name)], options))[0];
const ORDER = { schema: fixture("proto/shop/order.proto"), type: "shop.Order" };

describe("inputs that break naive tools", () => {
  test("every digit of a 64-bit integer is read", async () => {
    expect((await loadFixture("big-integers.ndjson")).samples).toStrictEqual([
      { order: 9007199254740993n, at: 1700000000123456789n, qty: 2 },
      { order: 18446744073709551615n, at: 1700000000123456791n, qty: 3 },
      { order: 12, at: 1700000000123456793n, qty: 1 },
    ]);
  });

  test("numbers keep their size and the sign of zero", async () => {
    expect((await loadFixture("numbers.ndjson")).samples).toStrictEqual([
      { delta: -5, at: 1700000000000, price: 20, drift: 0 },
      { delta: 4000000000, at: 1700000000500, price: 19.99, drift: 1e-7 },
      { delta: 0, at: 1700000001000, price: 1e21, drift: -0 },
    ]);
  });

  test("absent, null and zero stay distinct", async () => {
    expect((await loadFixture("absent-null-zero.ndjson")).samples.slice(0, 3)).toStrictEqual([
      { n: 0, on: false, s: "", list: [], owner: null },
      {},
      { n: null, list: [4, null, 6], owner: {} },
    ]);
  });

  test("tuples, an object and a bare string are five messages", async () => {
    const { samples } = await loadFixture("mixed-shapes.ndjson");
    expect([samples.length, samples[1], samples[4]]).toEqual([5, [17, "beat"], "pong"]);
  });

  test("__proto__ is a key like any other", async () => {
    const quote = (await loadFixture("odd-keys.ndjson")).samples[1];
    expect(Object.keys(quote)).toEqual(["e", "E", "__proto__", "constructor"]);
    expect(Object.getPrototypeOf(quote)).toBe(Object.prototype);
  });

  test("U+FEFF, NUL and lone surrogates inside strings are kept", async () => {
    const { samples } = await loadFixture("strings.ndjson");
    expect([samples[1].s, samples[3], samples[5].s]).toEqual([
      "\ufeffab",
      { s: "aa\ud83c", t: "\udfb2z" },
      "\0",
    ]);
  });

  test.each(["big-integers", "numbers", "absent-null-zero", "mixed-shapes", "odd-keys"])(
    "%s comes back exactly through its inferred schema",
    async (name) => {
      const workload = await loadFixture(`${name}.ndjson`);
      const codec = await create(workload);
      const decoded = workload.samples.map((sample) => codec.decode(codec.encode(sample)));
      expect(decoded).toStrictEqual(workload.samples);
    },
  );

  test("a HAR gives one workload a socket, and counts what it skips", async () => {
    const [game, ticks, ...rest] = await loadFileWorkloads([fixture("capture.har")], {});
    expect([game.name, ticks.name, rest]).toEqual(["capture.har#1", "capture.har#2", []]);
    expect(game.samples).toEqual([
      ["move", { x: 1.5, y: 2 }],
      ["state", { tick: 1, players: [{ id: 7, x: 1.5, y: 2 }] }],
      ["chat", { text: "hi" }],
    ]);
    expect(game.capture.summary).toEqual([
      "Read 3 messages (socket 1 of a HAR file).",
      "They span 0.6 s of 1 client, which is little to take a rate from.",
      "Stripped the socket.io envelope.",
      "Skipped 1 connection error and 4 socket.io control packets.",
      "Left out socket 3, with no messages.",
    ]);
    expect(ticks.samples).toEqual([
      { symbol: "ABC", price: 10.5 },
      { symbol: "XYZ", price: 3 },
    ]);
    expect(ticks.capture.summary).toContain("Skipped 1 unreadable binary frame.");
    const shown = [game, ticks].map((one) => ({
      ...one,
      capture: { ...one.capture, address: "" },
    }));
    expect(inspect(shown, { depth: null })).not.toMatch(/EXAMPLE|\.example|sid\b/);
  });

  test("a .proto reads both key spellings, enums, a Timestamp and base64", async () => {
    const { samples, schemaSource, capture } = await loadFixture("orders.ndjson", ORDER);
    expect([schemaSource, capture.holdout]).toEqual(["proto", undefined]);
    expect(samples.map(Object.values)).toEqual([
      [9007199254740993n, "SELL", 3, "2024-02-03T04:05:06Z", { gift: "yes" }, "A1"],
      [5, "BUY", 0, new Uint8Array([1, 2, 3])],
    ]);
  });

  test("misfits are counted, and the first is named by line, path and cause", async () => {
    const message = await refusal(loadFixture("orders-misfit.ndjson", ORDER));
    expect(message).toMatch(/3 of 4 messages do not fit .* line 2, where quantity .*out of range/);
  });

  test("a cut-off last line is skipped with a warning", async () => {
    const { samples, capture } = await loadFixture("cut-off.ndjson");
    expect(samples).toEqual([{ x: 1 }, { x: 2 }]);
    expect(capture.warnings).toEqual([
      "cut-off.ndjson: the last message (line 3) is incomplete and was skipped.",
    ]);
  });

  test("a broken line is an error that names it", async () => {
    expect(await refusal(loadFixture("broken.ndjson"))).toStartWith(
      "broken.ndjson, line 2: not valid JSON at column 8",
    );
  });
});

test("the example capture has five kinds, and its schema fits the unseen fifth", async () => {
  const file = join(import.meta.dir, "../../examples/capture.ndjson");
  const [{ schema, samples, capture }] = await loadFileWorkloads([file], {});
  expect(capture.kinds.map(({ name }) => name).join()).toBe("move,trade,chat,pong,snapshot");
  expect(capture.holdout).toEqual({ tested: 96, fitted: 96 });
  expect(samples.filter((sample) => findMisfit(schema, sample))).toEqual([]);
});
