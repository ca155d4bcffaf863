import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { render } from "../../../src/index.ts";
import { planCases } from "../../../src/measure/plan/cases.ts";
import { chooseFormats } from "../../../src/measure/plan/formats.ts";
import { THIS_BUN } from "../../../src/measure/process/runtimes.ts";
import { caseOf } from "../../../src/measure/runner/assemble.ts";
import { figuresOf } from "../../../src/measure/runner/figures.ts";
import { echo } from "../../../src/measure/scenarios/echo.ts";
import { ROOT } from "../../helpers/programs.ts";

const MESSAGES = 1000;
const PHASES = ["encode", "decode", "roundTrip", "floor"];
const SLICES = PHASES.flatMap((phase) => Array(2).fill({ phase, start: 0, count: MESSAGES }));

/** Nanoseconds per message in each of PHASES. No two figures or ratios are alike. */
const NS = {
  "json/bun": [400, 900, 6000, 3000],
  "binary/bun": [100, 300, 3000, 2000],
  "json/node": [800, 700, 9000, 5000],
  "binary/node": [150, 250, 4500, 3500],
};
/** The machine's speed in each run, which a ratio must cancel. */
const DRIFT = [0.9, 1, 1.1];

const plans = planCases(
  {
    workload: { name: "feed", samples: [1] },
    formats: chooseFormats(["binary"], []),
    servers: [],
    scenario: echo,
  },
  { runtimes: [THIS_BUN, { kind: "node", label: "node" }], client: "ws" },
);

function runOf({ format, runtime }, drift) {
  const timings = PHASES.map((phase, at) => {
    const elapsedNs = NS[`${format.name}/${runtime.label}`][at] * MESSAGES * drift;
    const cpuNs = { client: 0.9 * elapsedNs, server: 0.25 * elapsedNs };
    return [phase, Array(2).fill({ elapsedNs, cpuNs, received: MESSAGES })];
  });
  const peakRssBytes = { client: 80 * drift, server: 40 * drift };
  return { timings: Object.fromEntries(timings), peakRssBytes, logs: {} };
}

const runs = new Map(plans.map((plan) => [plan, DRIFT.map((drift) => runOf(plan, drift))]));
const cases = plans.map((plan) =>
  caseOf(plan, {
    ...figuresOf(plan, runs, SLICES, 0, 1).values,
    fidelity: { level: "exact" },
    bytes: { first: 50, mean: 50, min: 50, max: 50 },
    wireBytes: { sent: 56, received: 52 },
  }),
);
const [json, binary, , binaryOnNode] = cases;
const near = (value) => expect.closeTo(value, 3);
const ratio = (value) => ({ value: near(value), low: near(value), high: near(value) });

test("each figure is its own phase's time per message, and a ratio is this time over JSON's", () => {
  expect(binary).toMatchObject({
    id: "feed/binary/echo/bun/ws",
    sent: 6000,
    received: 6000,
    encodeNs: { value: near(100), rank: 1, vsJson: ratio(1 / 4) },
    decodeNs: { value: near(300), rank: 1, vsJson: ratio(1 / 3) },
    codecNs: { value: near(400), rank: 1, vsJson: ratio(4 / 13) },
    roundTripNs: { value: near(3000), rank: 1, vsJson: ratio(1 / 2) },
    floorNs: near(2000),
    cpuNs: { client: near(2700), server: near(750) },
    peakRssBytes: { client: near(88), server: near(44) },
    bottleneck: "client",
  });
  expect(json.roundTripNs).toMatchObject({ value: near(6000), rank: 2, vsJson: ratio(1) });
});

test("an interval is Student's t over the logarithms of the runs", () => {
  // The logarithms of DRIFT have a deviation of 0.10038, and t is 4.3027 for three runs.
  const factor = Math.exp((4.3027 * 0.10038) / Math.sqrt(3));
  expect(binary.encodeNs.low).toBeCloseTo(100 / factor, 2);
  expect(binary.encodeNs.high).toBeCloseTo(100 * factor, 2);
});

test("on another runtime, a case is set against that runtime's JSON and against itself on Bun", () => {
  expect(binaryOnNode.encodeNs).toMatchObject({ vsJson: ratio(150 / 800), vsBun: ratio(1.5) });
  expect(binary.encodeNs.vsBun).toBeUndefined();
});

test("the printed table has each figure under its own heading", () => {
  const saved = JSON.parse(readFileSync(`${ROOT}/test/fixtures/results/v1.json`));
  const workloads = [{ name: "feed", source: "built-in", samples: 1, messages: 2000 }];
  const options = { command: "run", batch: 1, runs: DRIFT.length };
  const text = render({ ...saved, options, workloads, cases: [json, binary], warnings: [] });
  expect(text).toMatch(/bytes +serialize +deserialize +round trip/);
  expect(text).toMatch(/binary +50 +100 ns +300 ns +3\.00 µs .*2\.0× faster/);
  expect(text).toMatch(/json +50 +400 ns +900 ns +6\.00 µs /);
});
