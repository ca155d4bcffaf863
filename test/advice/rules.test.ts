import { describe, expect, test } from "bun:test";
import { advise } from "../../src/advice/index.ts";
import { findStack } from "../../src/stacks/index.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE, MSGPACK, PROTOBUF } from "../helpers/results.ts";

/* With its 74 bytes of network headers, JSON takes 1,000 bytes. At this scale a byte is $12.96. */
const JSON_1000 = { ...JSON_CASE, bytes: 924 };
const PRICE = "egress=0.05,core=0,memory=0";
const SCALE = { clients: 10_000, clientRate: 10, price: PRICE };
const LOSSY = { level: "lossy", path: "id", note: "an integer past 2^53 is rounded", messages: 1 };
const DICTIONARY = { format: "json+deflate-dict", traits: { sharedState: true } };

const taking = (networkBytes, spec) => ({ ...spec, wireBytes: networkBytes - 74 });
const deflated = (spec) => ({ ...DEFLATED, ...spec, format: `${spec.format}+ws-deflate` });
const adviceOn = (cases, options = SCALE, result = {}) =>
  advise(buildResult([JSON_1000, ...cases], { command: "sizes", ...result }), options)[0];
const plainOptions = ({ options }) => options.filter(({ tickMs }) => !tickMs);
const optionsBy = (key, advice) =>
  Object.fromEntries(plainOptions(advice).map((one) => [one.format, one[key]]));
const timeline = (facts) => ({
  facts: {
    timeline: {
      envelopes: [],
      envelopeBytes: 0,
      observed: false,
      connections: 1,
      ackShare: 0,
      heartbeatShare: 0,
      repeatedShare: 0,
      compression: "none",
      ...facts,
    },
  },
});

test("advice names the action, the saving, the price, the next step, the setting and the proof", () => {
  const cases = [
    { ...JSON_1000, loadNs: 10_000, serverBytesPerConnection: 2000 },
    taking(200, { ...DEFLATED, loadNs: 30_000 }),
    taking(190, { ...deflated(PROTOBUF), loadNs: 30_000 }),
  ];
  const [advice] = advise(
    buildResult(cases, { facts: { inputArguments: ["my feed.har"] } }),
    SCALE,
  );
  expect(advice).toMatchObject({
    workload: "feed",
    today: "json",
    use: "json+ws-deflate",
    headline: "Turn on socket compression (json+ws-deflate), and save $10,400 per month (80%).",
  });
  expect(advice.notes.slice(0, 4)).toEqual([
    "The monthly cost falls from $13,000 to $2,590: egress from 259 TB to 51.8 TB. In return: 268 kB more memory per connection and more CPU (from 1 to 3 cores).",
    "protobuf+ws-deflate would save $130 more, but adds $1,000 of upkeep (--worth). It pays from 78,000 clients.",
    expect.stringMatching(
      /^To start, set this on the server \(Bun 1.4.4 or newer\):\nperMessageDeflate: \{ compress: "dedicated".*\nws.send\(data, true\)/,
    ),
    findStack("bun").compression.warning,
  ]);
  expect(advice.notes.at(-1)).toEndWith(
    `wirebench compare 'my feed.har' after.har --clients 10000 --client-rate 10 \\\n  --price ${PRICE}`,
  );
});

describe("effort", () => {
  const cases = [
    DEFLATED,
    { format: "msgpack" },
    PROTOBUF,
    deflated(PROTOBUF),
    { ...PROTOBUF, format: "protobuf+gzip" },
    BINARY,
    DICTIONARY,
  ];

  test.each([
    ["json", ["none", "setting", "library", "schema", "schema", "schema", "schema", "schema"]],
    [
      "json+ws-deflate",
      ["setting", "none", "library", "schema", "schema", "schema", "schema", "schema"],
    ],
    [
      "protobuf",
      ["library", "library", "library", "none", "setting", "library", "schema", "schema"],
    ],
  ])("counts from %s", (today, efforts) => {
    expect(plainOptions(adviceOn(cases, { today })).map(({ effort }) => effort)).toEqual(efforts);
  });
});

describe("the choice is the least bill plus upkeep", () => {
  test.each([
    ["a setting", DEFLATED, 0.1],
    ["new code", MSGPACK, 1],
    ["a schema", PROTOBUF, 5],
    ["a dictionary", DICTIONARY, 5],
    ["a schema that is no standard", BINARY, 10],
    ["a schema and a setting", deflated(PROTOBUF), 5.1],
  ])("where %s has its own upkeep", (_, spec, upkeep) => {
    const useAt = (worth) => adviceOn([taking(500, spec)], { ...SCALE, worth }).use;
    expect([useAt(6479 / upkeep), useAt(6481 / upkeep)]).toEqual([spec.format, "json"]);
  });

  test("and there is no other threshold", () => {
    expect(adviceOn([taking(999, PROTOBUF)], { ...SCALE, worth: 0 }).use).toBe("protobuf");
    expect(adviceOn([taking(1000, PROTOBUF)], { ...SCALE, worth: 0 }).use).toBe("json");
  });

  test("and more upkeep must pay by more than the noise", () => {
    const adviceAt = (margin) => {
      const cases = [
        { ...JSON_1000, loadNs: 200_000, margin },
        { ...taking(1000, PROTOBUF), loadNs: 150_000, margin },
      ];
      return advise(buildResult(cases), { ...SCALE, price: "memory=0", worth: 1 })[0];
    };
    expect(adviceAt(0.02).use).toBe("protobuf");
    expect(adviceAt(0.3).use).toBe("json");
    expect(adviceAt(0.3).headline).toEndWith("could make it protobuf.");
    expect(adviceAt(0.3).notes.join()).toContain("and the rest is within the noise");
  });

  test("and noise that could change it is beside the headline", () => {
    const headlineAt = (margin) => {
      const cases = [
        { ...JSON_1000, loadNs: 50_000, margin },
        { ...DEFLATED, wireBytes: 926, loadNs: 60_000, margin },
      ];
      return advise(buildResult(cases), { ...SCALE, price: "memory=0", worth: 0 })[0].headline;
    };
    expect(headlineAt(0.2)).toEndWith("Noise in the CPU figures could make it json+ws-deflate.");
    expect(headlineAt(0.02)).not.toContain("Noise");
  });
});

test("a saving that rounding hides is not given as two equal bills", () => {
  const { notes } = adviceOn([taking(1000.5, MSGPACK)], { ...SCALE, today: "msgpack", worth: 0 });
  expect(notes.join()).toContain("The monthly cost falls slightly from $13,000");
});

test("a standard that would cost more than today is not offered", () => {
  const cases = [taking(400, BINARY), taking(100, deflated(BINARY))];
  const advice = adviceOn(cases, { ...SCALE, today: "binary" });
  expect(advice.use).toBe("binary+ws-deflate");
  expect(advice.notes.join()).not.toContain("best standard");
});

test("an application's own zlib stream is removed in code, and its users get more bytes", () => {
  const { facts } = timeline({ compression: "application" });
  const result = { facts: { ...facts, capturedFormat: "json+ws-deflate" } };
  const advice = adviceOn(
    [taking(200, DEFLATED)],
    { ...SCALE, clients: 1e7, price: "egress=0" },
    result,
  );
  expect(advice.options[0].effort).toBe("library");
  expect(advice.notes).toContain(
    "To start, remove the application's own zlib stream at both ends.",
  );
  expect(advice.notes.join()).toContain("In return: 5.0× the bytes for each user.");
});

describe("a tick", () => {
  const FAST = { ...SCALE, clientRate: 40 };
  const cases = [taking(124, DEFLATED)];

  test("is the next line, with its saving against today, unless its delay is allowed", () => {
    const advice = adviceOn(cases, FAST);
    expect(advice.use).toBe("json+ws-deflate");
    expect(advice).not.toHaveProperty("tickMs");
    // Four messages share 74 bytes of headers, so each takes 68.5 bytes in place of 1,000.
    expect(advice.notes[0]).toBe(
      "With a 100 ms tick too, you would save $48,300 per month (93%), for up to 100 ms of delay (--delay 100).",
    );
  });

  test.each([
    [19, undefined],
    [50, 50],
    [75, 75],
    [500, 500],
  ])("with --delay %d is %p", (delay, tickMs) => {
    expect(adviceOn(cases, { ...FAST, delay }).tickMs).toBe(tickMs);
  });

  test("comes with the stack's own code, and has the upkeep of new code", () => {
    const { headline, notes } = adviceOn(cases, { ...FAST, delay: 50, server: "node" });
    expect(headline).toContain("and send on a 50 ms tick");
    expect(notes.join()).toContain("setTimeout(() => socket.uncork(), 50)");
    const saving = 37 * 4 * 12.96;
    const tickAt = (worth) => adviceOn(cases, { ...FAST, delay: 50, worth }).tickMs;
    expect([tickAt(saving - 1), tickAt(saving + 1)]).toEqual([50, undefined]);
  });

  test("is priced with the writes that the load saw", () => {
    const tick = { tickMs: 100, cpuNs: { value: 1 }, writesFactor: 2 };
    const result = buildResult([{ ...JSON_CASE, loadNs: 1, load: { tick } }]);
    expect(advise(result, FAST)[0].options.find(({ tickMs }) => tickMs === 100).networkBytes).toBe(
      102 + 37,
    );
  });

  test("is ruled out where the stack has none", () => {
    const advice = adviceOn([], { ...FAST, delay: 100, server: "deno" });
    expect(advice).not.toHaveProperty("tickMs");
    expect(advice.options.slice(1).map(({ ruledOut }) => ruledOut)).toEqual(
      Array(3).fill("there is no tested tick for Deno.upgradeWebSocket"),
    );
  });
});

describe("the advice speaks to one stack", () => {
  const saidOn = (server, facts) =>
    adviceOn([taking(200, DEFLATED)], { ...SCALE, server }, timeline(facts)).notes.join("\n");
  const STACKS = ["bun", "node", "socket.io", "go", "python", "csharp", "erlang"];

  test.each(STACKS)("with the setting and the warning of %s alone", (server) => {
    const shows = (stack) =>
      saidOn(server).includes(findStack(stack).compression.takeover.join("\n"));
    expect(STACKS.filter(shows)).toEqual([server]);
    expect(saidOn(server)).toContain(findStack(server).compression.warning);
  });

  test.each([
    ["csharp", "SignalR"],
    ["erlang", "Phoenix"],
  ])("on %s, with the setting of %s", (server, name) => {
    expect(saidOn(server, { envelopes: [{ name }] })).toContain(
      [`set this for ${name}:`, ...findStack(server).frameworks[name]].join("\n"),
    );
  });

  test("and warns of secrets only where the messages hold one", () => {
    expect(saidOn("bun", { privatePath: "user.token" })).toContain(
      "a private field (user.token): secrets should not share",
    );
    expect(saidOn("bun")).not.toContain("secrets");
  });
});

describe("an option is ruled out", () => {
  test("if it loses data, is not the same job, or did not run", () => {
    const advice = adviceOn([
      { ...PROTOBUF, fidelity: LOSSY },
      { format: "prebuilt", bytes: 5, traits: { sameJob: false } },
      { format: "zstd", status: "unsupported", reason: "no zstd here" },
    ]);
    expect(advice.use).toBe("json");
    expect(optionsBy("ruledOut", advice)).toEqual({
      protobuf: "loses data at id (an integer past 2^53 is rounded)",
      prebuilt: "not the same job, since part of its work is not timed",
      zstd: "unsupported: no zstd here",
    });
  });

  test("but not for losing only what today's format loses", () => {
    const cases = [
      { ...JSON_1000, fidelity: LOSSY },
      { ...DEFLATED, fidelity: LOSSY },
      { ...BINARY, fidelity: { ...LOSSY, messages: 2 } },
    ];
    const [advice] = advise(buildResult(cases), SCALE);
    expect(plainOptions(advice).map(({ ruledOut }) => Boolean(ruledOut))).toEqual([
      false,
      false,
      true,
    ]);
  });

  test.each(["other", "go", ["ruby"]])(
    "if only JavaScript has it, with the server %j",
    (server) => {
      const advice = adviceOn(
        [taking(200, BINARY), taking(200, DICTIONARY), taking(500, PROTOBUF)],
        { ...SCALE, server },
      );
      expect(advice.use).toBe("protobuf");
    },
  );

  test.each(["ruby", "deno"])("if it is compression that %s lacks", (server) => {
    const advice = adviceOn([DEFLATED], { ...SCALE, server });
    expect(advice.use).toBe("json");
    expect(optionsBy("ruledOut", advice)["json+ws-deflate"]).toEndWith("has no socket compression");
  });

  test("if its inferred schema fits under nine tenths of unseen messages", () => {
    const useWith = (fitted, schemaSource = "inferred") =>
      adviceOn([BINARY], SCALE, { facts: { schemaSource, holdout: { tested: 50, fitted } } }).use;
    expect([useWith(44), useWith(45), useWith(44, "zod")]).toEqual(["json", "binary", "binary"]);
  });
});

describe("without a scale", () => {
  const cases = [taking(300, DEFLATED), taking(200, deflated(BINARY))];

  test("it gives the numbers of clients at which the advice changes", () => {
    const advice = adviceOn(cases, { clientRate: 10, price: PRICE });
    expect(advice).not.toHaveProperty("use");
    expect(optionsBy("monthlyCost", advice)).toEqual({});
    expect(advice.headline).toStartWith("From 23 clients, turn on socket compression");
    expect(advice.notes).toContain("Then use binary+ws-deflate from 16,000 clients (80%).");
    const at = (clients) => adviceOn(cases, { ...SCALE, clients }).use;
    expect([22, 23, 15_000, 16_000].map(at)).toEqual([
      "json",
      "json+ws-deflate",
      "json+ws-deflate",
      "binary+ws-deflate",
    ]);
  });

  test("it counts messages, if no rate is known", () => {
    expect(adviceOn(cases, { price: PRICE }).headline).toStartWith(
      "From 230 messages per second in all,",
    );
    expect(adviceOn(cases, { clients: 10, price: PRICE }).headline).toStartWith(
      "From 23 messages per second per client,",
    );
  });

  test("it says so when no scale would pay", () => {
    expect(adviceOn([taking(1001, PROTOBUF)], {}).headline).toBe("Stay with JSON at any scale.");
  });
});

describe("there is no advice", () => {
  test.each([
    [
      "over half was skipped",
      SCALE,
      { facts: { skippedShare: 0.98 } },
      "98% of the captured bytes",
    ],
    [
      "today's format did not run",
      SCALE,
      { facts: { capturedFormat: "cbor" } },
      "cbor, was not measured",
    ],
  ])("when %s", (_, options, result, reason) => {
    const advice = adviceOn([DEFLATED], options, result);
    expect(advice.headline).toStartWith("No advice: ");
    expect(advice.headline).toContain(reason);
    expect(advice).not.toHaveProperty("use");
  });
});

test("over 5% of skipped bytes is the first thing that the advice says", () => {
  const headlineAt = (skippedShare) =>
    adviceOn([DEFLATED], SCALE, { facts: { skippedShare } }).headline;
  expect(headlineAt(0.06)).toMatch(/^6% of the captured bytes were skipped.*Turn on/);
  expect(headlineAt(0.05)).toStartWith("Turn on");
});

test("wirebench's own format is called that where it is named, and only there", () => {
  const notesWith = (cases, decimalShare) =>
    adviceOn(cases, SCALE, { facts: { decimalShare } }).notes.join();
  expect(notesWith([BINARY, PROTOBUF], 0)).toContain(
    "binary is wirebench's own format, for JavaScript only.",
  );
  expect(notesWith([BINARY, PROTOBUF], 0)).not.toContain("scaled integers");
  expect(notesWith([BINARY, PROTOBUF], 0.4)).toContain(
    "protobuf gains most of that from scaled integers",
  );
  expect(notesWith([BINARY, DEFLATED], 0.4)).not.toContain("own format");
});

test("a link always gets an answer, with megabytes per user-hour", () => {
  const cases = [
    { ...JSON_1000, maxBytes: 100_000 },
    { ...DEFLATED, maxBytes: 10_000 },
  ];
  const felt = (link) =>
    advise(buildResult(cases), { ...SCALE, link })[0].notes.find((note) => note.includes("bit/s"));
  expect(felt("1mbit")).toBe(
    "At 1 Mbit/s, the largest message arrives in 830 ms (with json+ws-deflate, 83.1 ms). Today takes 36 MB per user-hour, 8% of the link (with json+ws-deflate, 3.38 MB per user-hour, 0.8% of the link).",
  );
  expect(felt("10gbit")).toContain("36 MB per user-hour");
});
