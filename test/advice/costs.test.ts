import { describe, expect, test } from "bun:test";
import { advise } from "../../src/advice/index.ts";
import { optionsToLoad } from "../../src/advice/loads.ts";
import { findStack } from "../../src/stacks/index.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE, MSGPACK, PROTOBUF } from "../helpers/results.ts";

/** A million messages per second, so that a microsecond per message is one core. */
const SCALE = { clients: 100_000, clientRate: 10 };
const LOADED = { ...JSON_CASE, loadNs: 14_000, serverBytesPerConnection: 10_000 };
const EGRESS_ONLY = "core=0,memory=0";

const optionsOn = (cases, result, options = SCALE) =>
  advise(buildResult(cases, result), options)[0].options.filter(({ tickMs }) => !tickMs);

test("a month costs egress, the load's CPU and memory per connection, at the given prices", () => {
  const [json] = optionsOn([LOADED], {}, { ...SCALE, price: "egress=0.05,core=30,memory=4" });
  // 100 bytes, a frame's header, a TLS record and a packet.
  expect(json).toMatchObject({ networkBytes: 176, gbAMonth: 456_192, memoryBytes: 10_000 });
  expect(json.cores).toBeCloseTo(14);
  expect(json.monthlyCost).toBeCloseTo(456_192 * 0.05 + 14 * 30 + 1 * 4);
});

describe("a price list", () => {
  const costOn = (price, clients = SCALE.clients) =>
    optionsOn([LOADED], {}, { ...SCALE, clients, price })[0].monthlyCost;
  const gibibytes = 456_192e9 / 2 ** 30;

  test.each([
    ["aws", 10_240 * 0.09 + 40_960 * 0.085 + 102_400 * 0.07 + (gibibytes - 153_600) * 0.05],
    ["gcp", 1024 * 0.12 + 9216 * 0.11 + (gibibytes - 10_240) * 0.08],
    ["azure", 10_335 * 0.087 + 40_960 * 0.083 + 102_400 * 0.07 + (456_192 - 153_695) * 0.05],
    ["hetzner", (456_192 - 20_000) * 0.0011],
  ])("of %s has its tiers and its unit", (list, dollars) => {
    expect(costOn(`${list},${EGRESS_ONLY}`)).toBeCloseTo(dollars);
  });

  test("is AWS's by default, where most users pay the first tier", () => {
    expect(costOn(undefined, 100)).toBeCloseTo(
      (gibibytes / 1000) * 0.09 + 0.014 * 29 + 0.001 * 3.2,
    );
  });

  test("can reverse the advice, and a cheaper host is named", () => {
    const result = buildResult([LOADED, { ...DEFLATED, loadNs: 60_000 }]);
    const [[onAws], [onHetzner]] = ["aws", "hetzner"].map((price) =>
      advise(result, { ...SCALE, price }),
    );
    expect([onAws.use, onHetzner.use]).toEqual(["json+ws-deflate", "json"]);
    expect(onAws.notes).toContain(
      "A cheaper host saves more than any format: today is $714 on Hetzner.",
    );
    expect(onHetzner.notes.join()).not.toContain("cheaper host");
  });
});

describe("the stack's bytes", () => {
  const flows = {
    plain: {
      wireBytes: 20,
      maxBytes: 20,
      openingBytes: 0,
      byTick: [{ tickMs: 0, packets: 1, headerBytes: 74 }],
    },
    deflateFactors: { go: 4, python: 1.5 },
  };
  const wireOn = (server, more) =>
    optionsOn([JSON_CASE, { ...DEFLATED, flows, ...more }], {}, { ...SCALE, server })[1]
      .networkBytes - 74;

  test("are those of its own deflate", () => {
    expect(["bun", "go", "python"].map((server) => wireOn(server))).toEqual([20, 80, 30]);
  });

  test("are those that its load sent, and no other stack's", () => {
    const onGo = { stack: "go", loadNs: 1000, load: { bytesFactor: 4.5 } };
    expect(["go", "python"].map((server) => wireOn(server, onGo))).toEqual([90, 30]);
  });
});

describe("typical figures", () => {
  const typicalNs = (stack, kind, uploads = 0) => {
    const { sendNs, receiveNs, byteNs } = findStack(stack).typical[kind];
    return sendNs + 102 * byteNs + uploads * (receiveNs + 10 * byteNs);
  };

  test("price sizes, with what the client sends", () => {
    const traffic = {
      received: { messages: 100, frames: 100, bytes: 1 },
      sent: { messages: 300, frames: 300, bytes: 3000 },
    };
    const [json, deflated] = optionsOn([JSON_CASE, DEFLATED], {
      command: "sizes",
      facts: { traffic },
    });
    expect(json.cores).toBeCloseTo(typicalNs("bun", "plain", 3) / 1000);
    expect(deflated.cores).toBeCloseTo(typicalNs("bun", "takeover", 3) / 1000);
    expect(deflated.memoryBytes).toBe(findStack("bun").typical.takeover.memoryBytes);
  });

  test("keep a million quiet clients from compressing", () => {
    const result = buildResult([JSON_CASE, DEFLATED], { command: "sizes" });
    expect(advise(result, { clients: 1e6, clientRate: 0.03 })[0].use).toBe("json");
    expect(advise(result, { clients: 1e6, clientRate: 0.03, price: "memory=0" })[0].use).toBe(
      "json+ws-deflate",
    );
  });

  test("price another stack than the one that was loaded", () => {
    expect(optionsOn([LOADED], {}, { ...SCALE, server: "node" })[0].cores).toBeCloseTo(
      typicalNs("node", "plain") / 1000,
    );
  });

  test("follow the machine's speed beside a loaded option, so that neither gains by it", () => {
    const [json, msgpack, deflated] = optionsOn([
      { ...LOADED, loadNs: 3 * typicalNs("bun", "plain") },
      MSGPACK,
      DEFLATED,
    ]);
    expect(msgpack).toMatchObject({ cores: expect.closeTo(json.cores), memoryBytes: 10_000 });
    expect(deflated.cores).toBeCloseTo((3 * typicalNs("bun", "takeover")) / 1000);
  });

  test("are assumed for another server, and its CPU is left out for a folder with none", () => {
    const [other] = advise(buildResult([LOADED, DEFLATED]), { ...SCALE, server: "other" });
    expect(other.options[0].cores).toBeGreaterThan(0);
    expect(other.notes.join()).toContain("CPU and memory are assumed");
    const [own] = advise(
      buildResult([JSON_CASE, DEFLATED].map((one) => ({ ...one, stack: "mine" }))),
      SCALE,
    );
    expect(own.options.filter(({ cores }) => cores !== undefined)).toEqual([]);
    expect(own.options.find(({ format }) => format === own.use).memoryBytes).toBeGreaterThan(
      50_000,
    );
    expect(own.notes.join()).toContain("CPU is left out");
  });
});

test("a faster JSON library is the advice where CPU decides", () => {
  const onGo = (spec, library, loadNs) => ({
    ...spec,
    loadNs,
    server: { name: "go", library, codecNs: 1 },
  });
  const cases = [
    onGo(JSON_CASE, "encoding/json", 50_000),
    onGo(JSON_CASE, "goccy", 12_000),
    onGo(PROTOBUF, "protobuf-go", 11_000),
  ];
  const [advice] = advise(buildResult(cases, { scenario: "decode" }), {
    ...SCALE,
    price: "egress=0,core=30",
  });
  expect(advice.headline).toStartWith("Keep json, but with goccy on the server, and save $1,140");
});

test("--server chooses among the stacks that a result loaded", () => {
  const cases = [LOADED, { ...LOADED, runtime: "node", loadNs: 20_000 }];
  const coresOn = (server) => optionsOn(cases, {}, { ...SCALE, server })[0].cores;
  expect([coresOn(undefined), coresOn("node")]).toEqual([expect.closeTo(14), expect.closeTo(20)]);
});

test("only today and the options that can win on their bytes are loaded, and then the tick", () => {
  const cases = [
    { ...JSON_CASE, bytes: 900 },
    { ...MSGPACK, bytes: 800 },
    { ...BINARY, bytes: 30 },
    DEFLATED,
  ];
  const chosen = (price, all = false) =>
    optionsToLoad(
      buildResult(cases, { deployment: { clients: 20_000, clientRate: 40, price } }),
      all,
    ).map(({ id, tickMs }) => [id.split("/")[1], tickMs].join(" ").trim());
  expect(chosen({ core: 1, memory: 0 })).toEqual([
    "json",
    "json+ws-deflate",
    "json+ws-deflate 100",
  ]);
  expect(chosen({ egress: 0 })).toContain("msgpack");
  expect(chosen({ core: 1, memory: 0 }, true)).toEqual(
    expect.arrayContaining(["msgpack", "binary"]),
  );
});
