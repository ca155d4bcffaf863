import { expect, test } from "bun:test";
import { findWarnings } from "../../../src/measure/runner/warnings.ts";

const COMPRESSED = { sent: true, received: true, contextTakeover: true };

/** A case in which all went well. */
const timedCase = (format, server = "bun") => ({
  plan: { format: { name: format, spec: {} }, runtime: { label: "bun" }, server: { name: server } },
  checked: { verified: { greetings: 0, extensions: "" } },
  runs: Array.from({ length: 4 }, () => ({ steady: true })),
  figures: { drifts: false, pauses: false },
  measured: {
    format,
    bytes: { mean: 100 },
    roundTripNs: { value: 1000 },
    codecNs: { vsJson: { value: 1, high: 1.01 } },
  },
});

/** The warnings about a sound measurement of a capture, once `change` has altered it. */
function warningsAfter(change) {
  const sizes = Array(1000).fill(100);
  const one = timedCase("cbor");
  const measurement = {
    plan: { workload: { name: "feed", capture: {} } },
    one,
    cases: [timedCase("json"), one],
    mix: {
      messages: 100_000,
      sizes,
      timedSizes: [...sizes],
      slices: [{ phase: "roundTrip", start: 0, count: 1000 }],
    },
    settings: { batch: 1 },
  };
  change(measurement);
  const { plan, cases, mix, settings } = measurement;
  return findWarnings(plan, cases, mix, settings);
}

function compress(one, asked, facts) {
  one.plan.format.spec.compression = asked;
  one.checked.verified.extensions = "permessage-deflate";
  one.measured.socketCompression = { ...COMPRESSED, ...facts };
}

const OF_CASE = "feed, cbor on bun: ";
const OF_WORKLOAD = "feed: ";

/** How each warning starts, and a change that either `does` set it off or falls just short. */
const WARNINGS = [
  [
    `${OF_CASE}the pipeline to the server could not be filled, so the round trip shows the link's latency more than the format; raise --window.`,
    ({ one }, does) =>
      Object.assign(one.checked, { pipeline: { latencyNs: 100_000, window: does ? 149 : 150 } }),
  ],
  [
    `${OF_CASE}the pipeline to the server could not be filled, so the round trip shows the link's latency more than the format; raise --messages.`,
    ({ one }, does) =>
      Object.assign(one.checked, { pipeline: { latencyNs: does ? 51_000 : 49_000, window: 1000 } }),
  ],
  [
    `${OF_CASE}the rate was not reached: 949 of 1000 messages per second`,
    ({ one, settings }, does) => {
      settings.rate = 1000;
      one.measured.paced = { reachedRate: does ? 949.2 : 950 };
    },
  ],
  [
    `${OF_CASE}its speed never stopped changing`,
    ({ one }, does) => Object.assign(one.figures, { drifts: does }),
  ],
  [
    `${OF_CASE}its speed never stopped changing, even after the warm-up`,
    ({ one }, does) => one.runs.fill({ steady: false }, 0, does ? 3 : 2),
  ],
  [
    `${OF_WORKLOAD}the timed messages average 100 bytes but the capture's 200`,
    ({ mix }, does) => {
      // The one large message lies just past the slice, or at its end.
      mix.sizes[999] = mix.timedSizes[999] = 100_100;
      mix.slices[0].count = does ? 999 : 1000;
    },
  ],
  [
    `${OF_CASE}compression was negotiated, but the client did not compress every message`,
    ({ one }, does) => compress(one, "takeover", { sent: !does }),
  ],
  [
    `${OF_CASE}compression was negotiated, but the server did not compress every message`,
    ({ one }, does) => compress(one, "takeover", { received: !does }),
  ],
  [
    `${OF_CASE}the server turned context takeover off`,
    ({ one }, does) => compress(one, "takeover", { contextTakeover: !does }),
  ],
  [
    `${OF_CASE}the server turned context takeover on`,
    ({ one }, does) => compress(one, "stateless", { contextTakeover: does }),
  ],
  [
    `${OF_CASE}the client negotiated socket compression unasked`,
    ({ one }, does) =>
      Object.assign(one.checked.verified, { extensions: does ? "permessage-deflate" : "other" }),
  ],
  [
    `${OF_WORKLOAD}the runs are noisy (ratios to JSON typically ±16%), so only large differences in speed show`,
    ({ one }, does) =>
      Object.assign(one.measured.codecNs, { vsJson: { value: 2, high: does ? 2.32 : 2.28 } }),
  ],
  [
    `${OF_CASE}the samples fit in the compressor's window`,
    ({ one }, does) => {
      compress(one, "takeover");
      one.measured.bytes.mean = does ? 32 : 33;
    },
  ],
  [
    `${OF_CASE}the samples fit in the compressor's window, so their replay compresses faster`,
    ({ one }, does) => {
      compress(one, does ? "takeover" : "stateless", { contextTakeover: does });
      one.measured.bytes.mean = 1;
    },
  ],
  [
    `${OF_WORKLOAD}a batch is longer than the samples`,
    ({ settings }, does) => Object.assign(settings, { batch: does ? 1001 : 1000 }),
  ],
  [
    `${OF_WORKLOAD}a batch is longer than --messages`,
    ({ plan, mix, settings }, does) => {
      plan.messages = mix.messages = 50;
      settings.batch = does ? 51 : 50;
    },
  ],
  [
    `${OF_WORKLOAD}at so low a rate, CPU per message is mostly what an idle process spends`,
    ({ settings }, does) => Object.assign(settings, { rate: does ? 99 : 100 }),
  ],
  [
    `${OF_CASE}it or JSON had occasional long pauses`,
    ({ one }, does) => Object.assign(one.figures, { pauses: does }),
  ],
  [
    `${OF_WORKLOAD}the server sent a greeting before its first echo`,
    ({ one }, does) => Object.assign(one.checked.verified, { greetings: Number(does) }),
  ],
  [
    `${OF_WORKLOAD}timing used a subset, 999 messages of all sizes`,
    ({ plan, mix }, does) => {
      mix.timedSizes.pop();
      if (!does) plan.workload.capture = undefined;
    },
  ],
  [
    `${OF_WORKLOAD}each run sent 99,999 messages, to fit the time budget`,
    ({ plan, mix }, does) => {
      mix.messages = 99_999;
      if (!does) plan.messages = 99_999;
    },
  ],
];

test("a sound measurement has no warning", () => {
  expect(warningsAfter(() => {})).toEqual([]);
});

test("a capture's short echo, which sets no price, is not warned of for being short or noisy", () => {
  const warningsIf = (shortEcho) =>
    warningsAfter(({ one, mix, settings }) => {
      settings.shortEcho = shortEcho;
      mix.messages = 1200;
      one.measured.codecNs.vsJson.high = 1.3;
    });
  expect([warningsIf(false).length, warningsIf(true).length]).toEqual([2, 0]);
});

test.each(WARNINGS)("%s", (start, change) => {
  const startsOf = (does) =>
    warningsAfter((measurement) => change(measurement, does)).map((text) =>
      text.slice(0, start.length),
    );
  expect(startsOf(true)).toEqual([start]);
  expect(startsOf(false)).toEqual([]);
});

test("cases with the same warning share it, and the most important comes first", () => {
  const warnings = warningsAfter(({ cases, one, mix }) => {
    cases.push(timedCase("msgpack", "node"));
    for (const { figures } of cases) figures.pauses = true;
    one.figures.drifts = true;
    mix.messages = 10;
  });
  expect(warnings).toEqual([
    expect.stringMatching(/^feed, cbor on bun: its speed/),
    expect.stringMatching(/^feed, json and cbor on bun; msgpack on bun with node: it or JSON/),
    expect.stringMatching(/^feed: each run sent 10 messages/),
  ]);
});
