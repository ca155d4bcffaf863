import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { advise } from "../../src/advice/index.ts";
import { readResult } from "../../src/result/read.ts";
import { ROOT } from "../helpers/programs.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE, MSGPACK, PROTOBUF } from "../helpers/results.ts";

/** A million messages per second, so that a microsecond per message is one core. */
const SCALE = { clients: 100_000, clientRate: 10 };
const NOTHING = { messages: 0, frames: 0, bytes: 0 };

const optionsOn = (cases, result, options = SCALE) =>
  advise(buildResult(cases, result), options)[0].options;
const traffic = (received, sent = NOTHING) => ({
  facts: {
    traffic: { received: { messages: 100, frames: 100, bytes: 10_000, ...received }, sent },
  },
});
const serverNs = (server) => ({ cpuNs: { client: 1, server } });

test("a month costs egress, server CPU and memory per connection, at the given prices", () => {
  const cases = [{ ...JSON_CASE, ...serverNs(2000), serverBytesPerConnection: 10_000 }];
  const [json] = optionsOn(cases);
  // 100 bytes and their headers; 0.4 µs to encode, and half of the socket's 2 µs.
  expect(json).toMatchObject({ networkBytes: 176, gbAMonth: 456_192 });
  expect(json.cores).toBeCloseTo(1.4);
  expect(json.monthlyCost).toBeCloseTo(456_192 * 0.05 + 1.4 * 30 + 1 * 4);
  expect(
    optionsOn(cases, {}, { ...SCALE, price: { egress: 0, memory: 100 } })[0].monthlyCost,
  ).toBeCloseTo(1.4 * 30 + 100);
});

describe("network bytes", () => {
  const bytesOf = (cases, result) =>
    optionsOn(cases, result).map(({ networkBytes }) => networkBytes);

  test("count each TLS record and TCP segment", () => {
    expect(bytesOf([{ ...JSON_CASE, bytes: 19_998 }])).toEqual([20_000 + 2 * 22 + 14 * 52]);
  });

  test("count the headers once for a frame of several messages", () => {
    expect(bytesOf([JSON_CASE], traffic({ frames: 10 }))).toEqual([102 + 7.4]);
    expect(bytesOf([JSON_CASE], { batch: 10 })).toEqual([102 + 7.4]);
  });

  test("add the capture's envelope to every option, compressed where the socket compresses", () => {
    expect(bytesOf([JSON_CASE, BINARY, DEFLATED], traffic({ bytes: 15_000 }))).toEqual([
      176 + 50,
      116 + 50,
      94 + 10,
    ]);
  });

  test("take today as it was sent, when attachments made it smaller than its base64", () => {
    const cases = [
      { ...JSON_CASE, bytes: 400 },
      { ...BINARY, bytes: 300 },
    ];
    expect(bytesOf(cases, traffic({ frames: 200, bytes: 32_000 }))).toEqual([
      322 + 2 * 74,
      302 + 74,
    ]);
  });

  test("are none for what the client only sent", () => {
    expect(bytesOf([JSON_CASE], traffic(NOTHING, { messages: 9, frames: 9, bytes: 900 }))).toEqual([
      0,
    ]);
  });
});

describe("server CPU", () => {
  const coresOf = (cases, result) =>
    optionsOn(cases, result).map(({ cores }) => cores && Number(cores.toFixed(3)));

  test("adds decoding and receiving, in proportion to what the client sends", () => {
    const sent = { messages: 300, frames: 300, bytes: 30_000 };
    expect(coresOf([{ ...JSON_CASE, ...serverNs(2000) }], traffic({}, sent))).toEqual(
      [1.4 + 3 * 1.6].map((n) => Number(n.toFixed(3))),
    );
  });

  test("counts the codec once, when the server's measured time holds it", () => {
    expect(coresOf([{ ...JSON_CASE, ...serverNs(3000) }], { scenario: "decode" })).toEqual([1.4]);
  });

  test("counts JSON's UTF-8 once on Bun, whose socket does that work as well", () => {
    const on = (runtime) => [
      { ...JSON_CASE, ...serverNs(4000), runtime },
      { ...MSGPACK, ...serverNs(1000), bytes: 100, runtime },
    ];
    expect(coresOf(on("bun"))[0]).toBe(0.9);
    expect(coresOf(on("node"))[0]).toBe(2.4);
  });

  test("is the server's own codec time, and never a browser's", () => {
    const inBrowser = {
      ...JSON_CASE,
      runtime: "chromium",
      codecNs: 90_000,
      with: { cpuNs: undefined },
    };
    expect(
      coresOf([
        { ...inBrowser, server: { name: "bun", library: "JSON", codecNs: 1000, cpuNs: 2000 } },
      ]),
    ).toEqual([1.4]);
    expect(coresOf([inBrowser])).toEqual([undefined]);
  });

  test("in a broadcast compresses once with a dictionary, and for each subscriber in the socket", () => {
    const cases = [
      { ...JSON_CASE, ...serverNs(100_400) },
      { format: "json+deflate-dict", codecNs: 50_000, ...serverNs(120_000) },
      { ...DEFLATED, ...serverNs(2_000_400) },
    ];
    expect(coresOf(cases, { scenario: "broadcast", facts: { connections: 100 } })).toEqual([
      1.004, 1.2, 20.004,
    ]);
  });
});

test("neither noise nor a slow compressor changes advice that bytes decide", () => {
  const uses = [
    [25, 25],
    [30, 22],
    [200, 200],
    [180, 230],
    [400, 340],
  ].map(([jsonUs, binaryUs]) => {
    const cases = [
      { ...JSON_CASE, bytes: 510 },
      { ...DEFLATED, wireBytes: 72, ...serverNs(jsonUs * 1000) },
      {
        ...DEFLATED,
        ...BINARY,
        format: "binary+ws-deflate",
        wireBytes: 54,
        ...serverNs(binaryUs * 1000),
      },
    ];
    return advise(buildResult(cases), SCALE)[0].use;
  });
  expect(new Set(uses)).toEqual(new Set(["binary+ws-deflate"]));
});

test("where egress is free, CPU and memory decide", () => {
  const result = buildResult(
    [{ ...JSON_CASE, codecNs: 40_000 }, DEFLATED, BINARY].map((c) =>
      c === DEFLATED ? { ...c, codecNs: 40_000 } : c,
    ),
  );
  expect(advise(result, SCALE)[0].use).toBe("json+ws-deflate");
  expect(advise(result, { ...SCALE, price: "egress=0" })[0].use).toBe("binary");
  const [small] = advise(result, {
    clients: 10_000,
    clientRate: 10,
    price: "egress=0",
    today: "json+ws-deflate",
  });
  expect(small.headline).toStartWith("Turn off socket compression");
});

test("a faster JSON library is the advice when it gives what a new format would", () => {
  const onGo = (spec, library, codecNs) => ({
    ...spec,
    ...serverNs(codecNs + 2000),
    server: { name: "go", library, codecNs },
  });
  const cases = [
    onGo(JSON_CASE, "encoding/json", 50_000),
    onGo(JSON_CASE, "goccy", 12_000),
    onGo(PROTOBUF, "protobuf-go", 11_000),
  ];
  const [advice] = advise(buildResult(cases, { scenario: "decode" }), {
    ...SCALE,
    price: "egress=0",
  });
  expect(advice.headline).toStartWith("Keep json, but with goccy on the server, and save $456");
  expect(advice.options.map(({ library, effort }) => [library, effort])).toEqual([
    ["encoding/json", "none"],
    ["goccy", "library"],
    ["protobuf-go", "schema"],
  ]);
  expect(advice.notes.join()).toContain(
    "goccy, saves 72% of the server's CPU, which is what a new format would give",
  );
  expect(advice.notes).toContain(
    "CPU is that of a go server with goccy. Server memory was not measured and is left out.",
  );
});

test("--server chooses among the servers that a result measured", () => {
  const cases = [JSON_CASE, { ...JSON_CASE, runtime: "node", codecNs: 6000 }];
  const coresOn = (server) => optionsOn(cases, {}, { ...SCALE, server })[0].cores;
  expect([coresOn(undefined), coresOn("node"), coresOn("deno")]).toEqual([
    expect.closeTo(0.9),
    expect.closeTo(2.9),
    undefined,
  ]);
});

test("a released result gets advice, which says what the result lacks", () => {
  const saved = readResult(join(ROOT, "test/fixtures/results/v1.json"));
  const result = {
    ...saved,
    workloads: saved.workloads.map((facts) => ({ ...facts, source: "file" })),
  };
  const before = structuredClone(result);
  const [advice] = advise(result, SCALE);
  expect(advice.use).toBeString();
  expect(advice.notes.join()).toContain("lacks the capture's directions and format");
  expect(result).toEqual(before);
});
