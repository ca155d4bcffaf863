import { expect, test } from "bun:test";
import { render } from "../../src/report/index.ts";
import { warningsOf } from "../../src/report/warnings.ts";
import { BINARY, buildResult, JSON_CASE, PROTOBUF } from "../helpers/results.ts";

const WORKLOADS = ["small", "medium", "large"];

test.each(["terminal", "markdown", "html"])("in %s, each note is said once", (as) => {
  const cases = WORKLOADS.flatMap((workload) =>
    ["bun", "node"].flatMap((runtime) =>
      [
        { ...JSON_CASE, fidelity: { level: "lossy", path: "id" } },
        workload === "large" ? PROTOBUF : BINARY,
        { format: "rough", fidelity: { level: "rounded", path: "x" } },
        { format: "zstd", ...(runtime === "node" && { status: "unsupported", reason: "no zstd" }) },
      ].map((c) => ({ ...c, workload, runtime })),
    ),
  );
  const text = render(buildResult(cases, { facts: { source: "built-in" } }), {
    as,
    details: true,
  }).replace(/\s+/g, " ");
  for (const note of [
    "no zstd",
    "own format",
    "JSON changes some",
    "rounded at x",
    "For advice in money",
  ]) {
    expect([note, text.split(note).length - 1]).toEqual([note, 1]);
  }
  expect(text).toContain("On node: zstd: unsupported: no zstd");
  expect(text).toContain("For small and medium: binary is wirebench");
  expect(text).toContain("protobuf is fastest on bun and node");
  expect(text).not.toMatch(/On node: \w+ is/);
});

test.each([
  [["small: a greeting.", "large: a greeting."], ["small and large: a greeting."]],
  [
    ["small: each run sent 60,000 messages.", "other.", "large: each run sent 9,000 messages."],
    ["small and large: each run sent 60,000 and 9,000 messages.", "other."],
  ],
  [
    ["small, json on bun: pauses.", "large, json on bun: pauses."],
    ["small and large, json on bun: pauses."],
  ],
  [
    ["small, json on bun: pauses.", "large, cbor on node: pauses."],
    ["small (json on bun) and large (cbor on node): pauses."],
  ],
  [
    ["small: 1 of 2.", "medium: 3 of 4.", "large: 1 of 2."],
    ["small and large: 1 of 2.", "medium: 3 of 4."],
  ],
  [
    ["stopped in run 1.", "stopped in run 2."],
    ["stopped in run 1.", "stopped in run 2."],
  ],
])("the warnings %j are merged without losing a fact", (warnings, merged) => {
  const cases = WORKLOADS.map((workload) => ({ ...JSON_CASE, workload }));
  expect(warningsOf(buildResult(cases, { warnings }))).toEqual(merged);
});
