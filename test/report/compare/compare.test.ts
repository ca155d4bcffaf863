import { expect, test } from "bun:test";
import { compare, compareInFull } from "../../../src/report/compare/index.ts";
import { renderComparison } from "../../../src/report/compare/render.ts";
import { changeBetween } from "../../../src/report/compare/welch.ts";
import { InputError } from "../../../src/support/errors.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { geometricInterval } from "../../../src/support/statistics.ts";
import {
  BINARY,
  buildResult,
  DEFLATED,
  FIELD,
  hostileResult,
  JSON_CASE,
  MSGPACK,
  PROTOBUF,
} from "../../helpers/results.ts";

const gate = (old, next, failAbove = 10) => compare(old, next, { failAbove });
const shown = (old, next, options) => renderComparison(compareInFull(old, next, options));
const withBinary = (change, options) => buildResult([JSON_CASE, { ...BINARY, ...change }], options);
const regressionsOf = (change) => gate(withBinary({}), withBinary(change)).regressions;

test("the interval of a change is Welch's, recovered from the two intervals", () => {
  // Logs with means 3 and 6, variances 2.5 and 10: a standard error of 1.581 on 5.88 degrees of freedom.
  const sample = (logs) => ({ interval: geometricInterval(logs.map(Math.exp)), runs: logs.length });
  const { ratio } = changeBetween(sample([1, 2, 3, 4, 5]), sample([2, 4, 6, 8, 10]));
  expect(Math.log(ratio.value)).toBeCloseTo(3, 6);
  expect(Math.log(ratio.low)).toBeCloseTo(-0.888, 2);
  expect(Math.log(ratio.high)).toBeCloseTo(6.888, 2);
});

test("a result does not differ from itself", () => {
  const { regressions, warnings } = gate(buildResult(FIELD), buildResult(FIELD), 0);
  expect([regressions, warnings]).toEqual([[], []]);
});

test("a slowdown fails the gate only when it is significant and beyond the limit", () => {
  expect(regressionsOf({ roundTripNs: 1950 })).toEqual([
    "feed/binary/bun: round trip +30% ±4% against JSON.",
  ]);
  expect(regressionsOf({ roundTripNs: 1620, margin: 0.005 })).toEqual([]);
  expect(regressionsOf({ roundTripNs: 1950, margin: 0.5 })).toEqual([]);
  expect(regressionsOf({ roundTripNs: 700 })).toEqual([]);
});

test("a slowdown that could be chance among many timings is a warning", () => {
  const { regressions, warnings } = gate(
    withBinary({}),
    withBinary({ roundTripNs: 1950, margin: 0.25 }),
  );
  expect(regressions).toEqual([]);
  expect(warnings).toEqual([
    expect.stringContaining("could be chance among 4 timings"),
    "The timings are noisy (typically ±25%), so a smaller slowdown would pass unseen.",
  ]);
});

test("a machine twice as slow raises no alarm, and JSON's own change is shown apart", () => {
  const slow = buildResult([
    { ...JSON_CASE, codecNs: 2000, roundTripNs: 6000 },
    { ...BINARY, codecNs: 400, roundTripNs: 3000 },
  ]);
  const comparison = gate(withBinary({}), slow);
  const text = shown(withBinary({}), slow, { failAbove: 10 });
  expect(comparison.regressions).toEqual([]);
  expect(text).toMatch(/JSON's own time.*\n.*\nfeed on bun +\+100% ±4%/);
  expect(text).toEndWith("No regression at --fail-above 10, in 2 cases.\n");
});

test("growth beyond the limit fails, on the wire too, and growth of exactly the limit does not", () => {
  expect(regressionsOf({ bytes: 45 })).toEqual([
    "feed/binary/bun: bytes grew from 40 to 45 (+13%).",
  ]);
  expect(regressionsOf({ bytes: 44 })).toEqual([]);
  const grown = buildResult([JSON_CASE, { ...DEFLATED, wireBytes: 40 }]);
  expect(gate(buildResult([JSON_CASE, DEFLATED]), grown).regressions).toContain(
    "feed/json+ws-deflate/bun: wire bytes down grew from 20 to 40 (+100%).",
  );
});

test("a loss of fidelity fails, as does a case that no longer runs", () => {
  expect(regressionsOf({ fidelity: { level: "lossy", path: "id" } })).toEqual([
    "feed/binary/bun was exact, and is now lossy at id.",
  ]);
  expect(regressionsOf({ status: "failed", reason: "it exited" })).toEqual([
    "feed/binary/bun now fails: it exited",
  ]);
  expect(regressionsOf({ status: "unsupported" })).toEqual(["feed/binary/bun is now unsupported."]);
});

test("a case that was already broken, or is mended, does not fail", () => {
  const broken = withBinary({ status: "failed" });
  expect(gate(broken, broken).regressions).toEqual([]);
  expect(gate(broken, withBinary({})).regressions).toEqual([]);
});

test("without a limit changes are shown, and nothing fails", () => {
  const comparison = compare(withBinary({}), withBinary({ bytes: 80 }));
  expect(comparison.regressions).toEqual([]);
  expect(shown(withBinary({}), withBinary({ bytes: 80 }))).toContain("40 → 80 (+100%)");
});

test("one run cannot show a slowdown, and it says so", () => {
  const { regressions, warnings } = gate(
    withBinary({}, { runs: 1 }),
    withBinary({ roundTripNs: 9000 }, { runs: 1 }),
  );
  expect(regressions).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("cannot show a significant slowdown")]);
});

test("it warns of other machines, options and inputs, and lists one-sided cases", () => {
  const next = buildResult([JSON_CASE, MSGPACK], {
    batch: 10,
    facts: { digest: "other", messages: 500 },
  });
  next.environment.cores = 8;
  next.environment.runtimes.bun = "1.6.0";
  const comparison = compare(buildResult([JSON_CASE, PROTOBUF]), next);
  expect(comparison.warnings).toEqual([
    "The machines differ: cores 2 → 8.",
    "The software differs: bun 1.5.0 → 1.6.0.",
    "The options differ: batch 1 → 10, messages of feed 100000 → 500.",
    "The inputs differ, in messages or schema: feed.",
  ]);
  expect(shown(buildResult([JSON_CASE, PROTOBUF]), next)).toContain(
    "Only in the old result\n- feed/protobuf/bun\n\nOnly in the new result\n- feed/msgpack/bun",
  );
});

test("noise alone seldom fails the gate over two dozen cases, and a doubling always does", () => {
  const random = seededRandom(7);
  const gaussian = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const template = buildResult([
    JSON_CASE,
    ...Array.from({ length: 24 }, (_, n) => ({ format: `f${n}` })),
  ]);
  const noisy = (slowdown = 1) => ({
    ...template,
    cases: template.cases.map((c) => {
      const truth = c.format === "f0" ? slowdown : 1;
      const draw = () => ({
        value: 1,
        vsJson: geometricInterval(
          Array.from({ length: 5 }, () => truth * Math.exp(0.1 * gaussian())),
        ),
      });
      return { ...c, encodeNs: draw(), decodeNs: draw(), codecNs: undefined, roundTripNs: draw() };
    }),
  });
  const failures = (trials, slowdown) =>
    Array.from({ length: trials }, () => gate(noisy(), noisy(slowdown))).filter(
      ({ regressions }) => regressions.length > 0,
    ).length;
  expect(failures(40, 1)).toBeLessThanOrEqual(3);
  expect(failures(5, 2)).toBe(5);
});

test("hostile names stay text", () => {
  const text = shown(hostileResult(), hostileResult(), { failAbove: 10 });
  expect(text).toContain("\\x1b[31mred\\u202e\\x0a");
  expect(text).not.toContain("\u001b");
});

test("wire bytes that grow under an unchanged payload fail the gate", () => {
  expect(regressionsOf({ wireBytes: 63 })).toContain(
    "feed/binary/bun: wire bytes down grew from 42 to 63 (+50%).",
  );
});

test("the noise of a timing is its interval's width, wherever the value lies", () => {
  const next = withBinary({});
  next.cases[1].roundTripNs.vsJson.value *= 1.3;
  expect(gate(withBinary({}), next).regressions).toEqual([
    "feed/binary/bun: round trip +30% ±4% against JSON.",
  ]);
});

test("a comparison is plain data that says whether the gate passed", () => {
  const comparison = gate(withBinary({}), withBinary({ bytes: 45 }), "10%");
  expect(JSON.parse(JSON.stringify(comparison))).toEqual(comparison);
  expect(comparison).toMatchObject({ passed: false, failAbove: 10 });
  expect(gate(withBinary({}), withBinary({ bytes: 45 }), 20).passed).toBe(true);
  expect(() => gate(withBinary({}), withBinary({}), -1)).toThrow(
    "--fail-above must be a percentage",
  );
});

const named = (workloads, change) =>
  buildResult(
    workloads.flatMap((workload) => [
      { ...JSON_CASE, workload },
      { ...BINARY, ...change, workload },
    ]),
  );

test("a single workload is compared with a single workload, whatever their names", () => {
  expect(gate(named(["old.har"]), named(["new/$&.har"], { bytes: 80 }))).toMatchObject({
    regressions: ["new/$&.har/binary/bun: bytes grew from 40 to 80 (+100%)."],
    warnings: ["Workloads of different names were compared: old.har → new/$&.har."],
    onlyOld: [],
    onlyNew: [],
  });
});

test("a gate that compares nothing is an input error", () => {
  const unsupported = buildResult([{ ...BINARY, status: "unsupported" }]);
  for (const [old, next] of [
    [named(["a", "b"]), named(["c", "d"])],
    [buildResult([JSON_CASE]), buildResult([{ ...JSON_CASE, runtime: "node" }])],
    [unsupported, unsupported],
  ]) {
    expect(() => gate(old, next)).toThrow(InputError);
    expect(compare(old, next).warnings.at(-1)).toEndWith("so nothing was compared.");
  }
  expect(gate(buildResult([BINARY]), unsupported).passed).toBe(false);
});

test("one renamed workload among several is a warning", () => {
  expect(gate(named(["a", "b"]), named(["a", "c"])).warnings).toEqual([
    "The new result lacks these workloads, so they were not compared: b.",
  ]);
});

test("each of a server's libraries is judged by its own times, except the standard one", () => {
  const around = (value) => ({ value, low: value / 1.03, high: value * 1.03 });
  const served = (standardNs, goccyNs) => {
    const result = buildResult([JSON_CASE]);
    result.cases = Object.entries({ std: standardNs, goccy: goccyNs }).map(([library, ns]) => ({
      ...result.cases[0],
      id: `feed/json/bun/go/${library}`,
      server: { name: "go", library, codecNs: { ...around(ns), vsJson: around(ns / standardNs) } },
    }));
    return result;
  };
  expect(gate(served(900, 300), served(1800, 600)).passed).toBe(true);
  const slower = gate(served(900, 300), served(900, 600));
  expect(slower.regressions).toEqual([
    "feed/json/bun/go/goccy: server codec time +100% ±4% against JSON.",
  ]);
  expect(shown(served(900, 300), served(900, 600))).toMatch(/served by go\n(.*\n)+json \(goccy\)/);
});

test("without kinds, as from a release, other messages are one regression, today's format first", () => {
  const grown = FIELD.map((spec) => ({ ...spec, bytes: (spec.bytes ?? 100) + 30 }));
  const deployment = { today: "protobuf" };
  const old = buildResult(FIELD, { deployment });
  const next = buildResult(grown, { deployment, facts: { digest: "other" } });
  expect(gate(old, next).regressions).toEqual([
    "feed/protobuf/bun: bytes grew from 50 to 80 (+60%). So too for json, binary, msgpack and json+ws-deflate.",
  ]);
});
