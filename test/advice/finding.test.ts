import { expect, test } from "bun:test";
import { advise } from "../../src/advice/index.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE, PROTOBUF } from "../helpers/results.ts";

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
  [
    [BINARY, { ...PROTOBUF, roundTripNs: 1700, margin: 0.4 }],
    "binary and protobuf tie as fastest, 2.0× (±3%) and 1.8× (±40%) faster than JSON.",
  ],
  [[{ ...BINARY, fidelity: { level: "lossy" } }], "JSON is fastest, and smallest uncompressed."],
  [[{ ...BINARY, roundTripNs: 2990 }], "binary and JSON tie as fastest. binary is smallest"],
])("a built-in workload gets a finding, and no advice (%#)", (cases, headline) => {
  expect(findingOn(cases).headline).toStartWith(headline);
  expect(findingOn(cases)).not.toHaveProperty("use");
});

test("noise is not called a tie", () => {
  expect(findingOn([{ ...BINARY, roundTripNs: 2500, margin: 0.4 }]).headline).toBe(
    "binary is smallest uncompressed, 60% under JSON. binary is too noisy to tell from JSON, so no format is named fastest.",
  );
});

test("a noisy format that may be the fastest is named beside the winner", () => {
  const beside = (margin) => findingOn([BINARY, { ...PROTOBUF, margin }]).headline;
  expect(beside(0.9)).toMatch(/^binary is fastest.* protobuf is too noisy to rule out\.$/);
  expect(beside(0.3)).not.toContain("protobuf");
});

test("one run has no winner", () => {
  expect(findingOn([BINARY], { runs: 1 }).headline).toContain("cannot tell a lead from noise");
});

test("a built-in workload gets advice once a deployment is given", () => {
  expect(findingOn([BINARY], {}, { clients: 100_000, clientRate: 10, worth: 20 }).use).toBe(
    "binary",
  );
});
