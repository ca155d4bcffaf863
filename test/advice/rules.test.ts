import { describe, expect, test } from "bun:test";
import { advise } from "../../src/advice/index.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE, PROTOBUF } from "../helpers/results.ts";

/* With its 74 bytes of network headers, JSON takes 1,000 bytes. At this scale that is $12,960. */
const JSON_1000 = { ...JSON_CASE, bytes: 924 };
const SCALE = { clients: 10_000, clientRate: 10 };
const LOSSY = { level: "lossy", path: "id", note: "an integer past 2^53 is rounded", messages: 1 };

const taking = (networkBytes, spec) => ({ ...spec, wireBytes: networkBytes - 74 });
const deflated = (spec) => ({ ...DEFLATED, ...spec, format: `${spec.format}+ws-deflate` });
const adviceOn = (cases, options = SCALE, result = {}) =>
  advise(buildResult([JSON_1000, ...cases], { command: "sizes", ...result }), options)[0];
const optionsBy = (key, { options }) =>
  Object.fromEntries(options.map((one) => [one.format, one[key]]));

test("advice names the action, the saving, the price, the next step and the setting", () => {
  const advice = adviceOn([taking(200, DEFLATED), taking(190, deflated(PROTOBUF))], SCALE, {
    command: "run",
  });
  expect(advice).toMatchObject({
    workload: "feed",
    today: "json",
    use: "json+ws-deflate",
    headline: "Turn on socket compression (json+ws-deflate), and save $10,300 per month (80%).",
  });
  expect(advice.notes.slice(0, 4)).toEqual([
    "The monthly cost falls from $13,000 to $2,630: egress from 259 TB to 51.8 TB.",
    "In return: 270 kB of server memory per connection (2.7 GB in all) and more server CPU (from 0.09 to 0.79 cores).",
    expect.stringMatching(
      /^The next step up, protobuf\+ws-deflate, would save \$1\d\d more per month \(\d%\): under the 10%/,
    ),
    expect.stringContaining("perMessageDeflate: { threshold: 0 }"),
  ]);
  expect(advice.notes).toContainEqual(expect.stringContaining("Prices are assumptions"));
});

test.each([30_000, 500_000])(
  "a socket that takes %d ns to compress does not decide the format",
  (server) => {
    const cpuNs = { client: server, server };
    const dictionary = { format: "json+deflate-dict", traits: { sharedState: true } };
    const cases = [
      taking(200, { ...DEFLATED, cpuNs }),
      taking(170, { ...deflated(BINARY), cpuNs }),
      taking(265, dictionary),
    ];
    expect(adviceOn(cases, SCALE, { command: "run" }).use).toBe("binary+ws-deflate");
  },
);

describe("effort", () => {
  const cases = [
    DEFLATED,
    { format: "msgpack" },
    PROTOBUF,
    deflated(PROTOBUF),
    { ...PROTOBUF, format: "protobuf+gzip" },
    BINARY,
    { format: "json+deflate-dict", traits: { sharedState: true } },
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
    expect(adviceOn(cases, { today }).options.map(({ effort }) => effort)).toEqual(efforts);
  });
});

describe("a step is taken", () => {
  test.each([
    [899, "protobuf"],
    [901, "json"],
  ])("only if it saves 10%%: %d bytes give %s", (bytes, use) => {
    expect(adviceOn([taking(bytes, PROTOBUF)]).use).toBe(use);
  });

  test.each([
    [PROTOBUF, 6480, "protobuf"],
    [PROTOBUF, 6481, "json"],
    [DEFLATED, 64_800, "json+ws-deflate"],
    [DEFLATED, 64_810, "json"],
  ])("only if it saves --worth, or a tenth of it for a setting (%#)", (spec, worth, use) => {
    expect(
      adviceOn([taking(500, { ...spec, serverBytesPerConnection: 0 })], {
        ...SCALE,
        worth: worth - 0.01,
      }).use,
    ).toBe(use);
  });

  test("against the choice so far, and not against today", () => {
    expect(adviceOn([taking(300, DEFLATED), taking(280, BINARY)]).use).toBe("json+ws-deflate");
    expect(adviceOn([taking(300, DEFLATED), taking(260, BINARY)]).use).toBe("binary");
  });

  test("to a standard, when that is within 5% of the cheapest", () => {
    expect(adviceOn([taking(400, BINARY), taking(419, PROTOBUF)]).use).toBe("protobuf");
    expect(adviceOn([taking(400, BINARY), taking(425, PROTOBUF)]).use).toBe("binary");
  });
});

test.each([
  [290, 302, "The next step up, binary, would save $130 more per month (3%): under the 10%"],
  [265, 275, "binary, would save 12%, but it is no standard, and the standard that nearly matches"],
])(
  "the next step up is the cheapest one, also where a standard ties with it (%#)",
  (own, standard, note) => {
    const advice = adviceOn([
      taking(300, { ...DEFLATED, serverBytesPerConnection: 0 }),
      taking(own, BINARY),
      taking(standard, PROTOBUF),
    ]);
    expect(advice.use).toBe("json+ws-deflate");
    expect(advice.notes.join()).toContain(note);
  },
);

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
    expect(advice.options.map(({ ruledOut }) => Boolean(ruledOut))).toEqual([false, false, true]);
  });

  test.each(["other", "go", ["ruby"]])("if it is no standard, with the server %j", (server) => {
    const advice = adviceOn(
      [taking(200, BINARY), taking(500, PROTOBUF)],
      { ...SCALE, server },
      { command: "run" },
    );
    expect(advice.use).toBe("protobuf");
    expect(optionsBy("cores", advice)).toEqual({});
    expect(advice.notes.join()).toContain("your server is not the one that ran");
  });
});

describe("without a scale", () => {
  const cases = [taking(300, DEFLATED), taking(200, deflated(BINARY))];

  test("it gives the numbers of clients at which the advice changes", () => {
    const advice = adviceOn(cases, { clientRate: 10 });
    expect(advice).not.toHaveProperty("use");
    expect(optionsBy("monthlyCost", advice)).toEqual({});
    expect(advice.headline).toStartWith("From 23 clients, turn on socket compression");
    expect(advice.notes).toContainEqual(
      expect.stringMatching(/^From 1,600 clients, binary\+ws-deflate saves 33%/),
    );
    const at = (clients) => adviceOn(cases, { clients, clientRate: 10 }).use;
    expect([22, 23, 1500, 1600].map(at)).toEqual([
      "json",
      "json+ws-deflate",
      "json+ws-deflate",
      "binary+ws-deflate",
    ]);
  });

  test("it counts messages, if no rate is known", () => {
    expect(adviceOn(cases, {}).headline).toStartWith("From 230 messages per second in all,");
    expect(adviceOn(cases, { clients: 10 }).headline).toStartWith(
      "From 23 messages per second per client,",
    );
  });

  test("it says so when no scale would pay", () => {
    expect(adviceOn([taking(950, PROTOBUF)], {}).headline).toBe("Stay with JSON at any scale.");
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
    ["sizes has nothing to price", { ...SCALE, price: "egress=0" }, {}, "CPU and memory decide"],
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

describe("a built-in workload", () => {
  const findingOn = (cases, result, options) =>
    advise(
      buildResult([JSON_CASE, ...cases], { facts: { source: "built-in" }, ...result }),
      options,
    )[0];

  test.each([
    [
      [BINARY, PROTOBUF],
      "binary is fastest, 2.0× faster than JSON (±3%), and smallest uncompressed, 60% under JSON.",
    ],
    [
      [BINARY, DEFLATED],
      "binary is fastest, 2.0× faster than JSON (±3%). json+ws-deflate is smallest, 80% under JSON.",
    ],
    [
      [BINARY, { ...PROTOBUF, roundTripNs: 1510 }],
      "binary and protobuf tie as fastest, 2.0× faster than JSON (±3%). binary is",
    ],
    [[{ ...BINARY, fidelity: LOSSY }], "JSON is fastest, and smallest uncompressed."],
  ])("gets a finding, and no advice (%#)", (cases, headline) => {
    expect(findingOn(cases).headline).toStartWith(headline);
    expect(findingOn(cases)).not.toHaveProperty("use");
  });

  test("has no winner after one run", () => {
    expect(findingOn([BINARY], { runs: 1 }).headline).toContain("cannot tell a lead from noise");
  });

  test("gets advice once a deployment is given", () => {
    expect(findingOn([BINARY], {}, SCALE).use).toBe("binary");
  });
});

test("wirebench's own format is called that, and protobuf is told how to catch up", () => {
  const notesWith = (decimalShare) =>
    adviceOn([BINARY, PROTOBUF], SCALE, { facts: { decimalShare } }).notes.join();
  expect(notesWith(0)).toContain("binary is wirebench's own format, for JavaScript only.");
  expect(notesWith(0)).not.toContain("scaled integers");
  expect(notesWith(0.4)).toContain("protobuf gains most of that from scaled integers");
});

test("a link is mentioned only where a user would feel it", () => {
  const cases = [
    { ...JSON_1000, maxBytes: 100_000 },
    { ...DEFLATED, maxBytes: 10_000 },
  ];
  const felt = (link) =>
    advise(buildResult(cases), { ...SCALE, link })[0].notes.filter((note) =>
      note.includes("bit/s"),
    );
  expect(felt("1mbit")).toEqual([
    "At 1 Mbit/s, the largest message arrives in 830 ms (83.1 ms with json+ws-deflate).",
  ]);
  expect(felt("100mbit")).toEqual([]);
});

test("a schema that fits unseen messages poorly is a warning, and 49 of 50 is not", () => {
  const notesWith = (fitted) =>
    adviceOn([BINARY], SCALE, { facts: { holdout: { tested: 50, fitted } } }).notes.join();
  expect(notesWith(30)).toContain("fitted only 30 of 50");
  expect(notesWith(49)).not.toContain("fitted");
});

describe("where a schema pays just before a library does", () => {
  const casesWith = (bytes) => [taking(830, { format: "msgpack" }), taking(bytes, PROTOBUF)];

  test.each([
    [720, "From 560 clients, use protobuf. Below that, stay with JSON."],
    [780, "From 910 clients, use msgpack. Below that, stay with JSON."],
  ])("at %d bytes, only the change that lasts is named", (bytes, headline) => {
    const advice = adviceOn(casesWith(bytes), { clientRate: 10 });
    expect(advice.headline).toBe(headline);
    expect(advice.notes.join(" ")).not.toMatch(/Then use|From \d/);
  });

  test.each([720, 780])("at %d bytes, no one is told to go back as they grow", (bytes) => {
    const { use, notes } = adviceOn(casesWith(bytes), { clients: 800, clientRate: 10 });
    expect(use).toBe("protobuf");
    expect(notes.join(" ")).not.toMatch(/From \d/);
  });
});
