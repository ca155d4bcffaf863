import { expect, test } from "bun:test";
import { join } from "node:path";
import { render } from "../../src/report/index.ts";
import { renderRuntimes } from "../../src/report/terminal.ts";
import { readResult } from "../../src/result/read.ts";
import { seededRandom } from "../../src/support/random.ts";
import { meanRatio } from "../../src/support/ratios.ts";
import { geometricInterval } from "../../src/support/statistics.ts";
import { ROOT } from "../helpers/programs.ts";
import { BINARY, buildResult, DEFLATED, JSON_CASE } from "../helpers/results.ts";

const STUDY = { facts: { source: "built-in" } };
const REFERENCE = readResult(join(ROOT, "results/reference"));

/** JSON and binary on a runtime that takes `factor` times as long for everything. */
const on = (runtime, factor, more) =>
  [{ ...JSON_CASE, codecNs: 1000, roundTripNs: 3000 }, BINARY].map((c) => ({
    ...c,
    runtime,
    codecNs: c.codecNs * factor,
    roundTripNs: c.roundTripNs * factor,
    ...more,
  }));
const flat = (text) => text.replace(/\s+/g, " ");
const answerTo = (cases, options) =>
  flat(renderRuntimes(buildResult(cases.flat(), { ...STUDY, ...options })));

test("a run on two runtimes ends with the faster one, by phase and format", () => {
  const result = buildResult([...on("bun", 1), ...on("node", 2)], STUDY);
  expect(render(result)).toEndWith(
    [
      "bun against node",
      "format  serialize     deserialize   round trip",
      "json    bun 2.0× ±3%  bun 2.0× ±3%  bun 2.0× ±3%",
      "binary  bun 2.0× ±3%  bun 2.0× ±3%  bun 2.0× ±3%",
      "Each entry names the faster runtime, its lead and a 95% interval.",
      "",
      "Where the ranking of the formats changes",
      "- Nowhere, by more than the noise.",
      "",
      "Round trip, serialize and deserialize: bun is faster with both formats.\n",
    ].join("\n"),
  );
  const ending = render(result, { as: "markdown" }).split("\n## ").at(-1);
  expect(ending).toStartWith("bun against node\n\n- Round trip, serialize and deserialize: bun is");
  expect(ending).toContain("| json | bun 2.0× ±3% | bun 2.0× ±3% | bun 2.0× ±3% |");
});

test("one runtime, or sizes alone, gives no such answer", () => {
  expect(answerTo([on("bun", 1)])).toBe(" ");
  expect(answerTo([on("bun", 1), on("node", 2)], { command: "sizes" })).toBe(" ");
});

test("without Bun, the saved slices give the same paired answer", () => {
  const cases = REFERENCE.cases.map((c) => ({ ...c, runtime: c.runtime.replace("bun", "abc") }));
  expect(renderRuntimes({ ...REFERENCE, cases })).toBe(
    renderRuntimes(REFERENCE).replaceAll("bun", "abc"),
  );
});

test("with no slices to pair, the two intervals add", () => {
  expect(answerTo([on("node@20", 1.5), on("node@24", 1)], { rate: 100 })).toMatch(
    /mean latency CPU time .*json( node@24 1\.5× ±4%)+/,
  );
});

test("of three runtimes, the fastest is set against the next", () => {
  expect(answerTo([on("bun", 3), on("node", 1.5), on("deno", 1)])).toContain(
    "json deno 1.5× ±4% over node",
  );
  const tied = answerTo([on("bun", 3), on("node", 1), on("deno", 1)]);
  expect(tied).toContain("json tie ±4%: node, deno");
  expect(tied).toContain("node and deno share the lead with both formats");
});

test("a browser is compared too, and its server is named", () => {
  const server = { name: "bun", library: "JSON", codecNs: 1 };
  const text = answerTo([on("bun", 1), on("chromium", 4, { server })]);
  expect(text).toContain("json bun 4.0× ±3%");
  expect(text).toContain("chromium talks to a bun server.");
});

test("each chosen server has its own rows", () => {
  const to = (name) => ({ server: { name, library: "std", codecNs: 1 } });
  const text = answerTo([
    on("node", 1, to("go")),
    on("deno", 2, to("go")),
    on("node", 3, to("ruby")),
    on("deno", 1, to("ruby")),
  ]);
  expect(text).toMatch(/json, go server node 2\.0×.* json, ruby server deno 3\.0×/);
});

test("one run names no winner", () => {
  const text = answerTo([on("bun", 2), on("node", 1)], { runs: 1 });
  expect(text).toContain("json node/bun 0.50×");
  expect(text).toEndWith("One run cannot tell which runtime is faster: raise --runs. ");
  expect(text).not.toMatch(/±|ranking/);
});

test("workloads that disagree are not averaged into a tie", () => {
  const text = answerTo([
    on("bun", 1, { workload: "a" }),
    on("node", 2, { workload: "a" }),
    on("bun", 2, { workload: "b" }),
    on("node", 1, { workload: "b" }),
  ]);
  expect(text).toContain("json varies varies varies");
  expect(text).toMatch(/JSON, serialize: .*bun 2\.0× ±3% on a/);
  expect(text).toContain("no runtime is faster on every workload");
});

test("a failed case takes its workload out of the mean, on every runtime", () => {
  const [json, binary] = on("node", 8, { workload: "b" });
  const text = answerTo([
    on("bun", 1, { workload: "a" }),
    on("node", 2, { workload: "a" }),
    on("bun", 1, { workload: "b" }),
    json,
    { ...binary, status: "failed" },
  ]);
  expect(text).toMatch(/json bun 4\.0× ±2%.* binary bun 2\.0× ±3%/);
  expect(text).toContain("binary gave no figures on node for b, which the mean leaves out.");
  expect(answerTo([on("bun", 1), on("node", 1, { status: "failed" })])).toMatch(
    /json only bun .*No format gave figures on two runtimes/,
  );
});

test("a runtime that skips compression is not praised for it unremarked", () => {
  const socketCompression = { ...DEFLATED.socketCompression, sent: false };
  const cases = [
    { ...DEFLATED, socketCompression },
    { ...DEFLATED, runtime: "node" },
  ];
  expect(answerTo(cases)).toContain("json+ws-deflate was not fully compressed on bun, which");
});

test("hostile names stay text in the answer", () => {
  const result = buildResult([...on("<b>|\u001b", 1), ...on("node", 2)], STUDY);
  for (const as of ["terminal", "markdown", "html"]) {
    const text = render(result, { as });
    expect(text).not.toContain("\u001b");
    if (as !== "terminal") expect(text).not.toContain("<b>|");
  }
});

test("a change of ranking is told, unless noise explains it", () => {
  const withBinary = (onNode) =>
    answerTo([
      JSON_CASE,
      { ...BINARY, roundTripNs: 2500 },
      { ...JSON_CASE, runtime: "node" },
      { ...BINARY, runtime: "node", ...onNode },
    ]);
  expect(withBinary({ roundTripNs: 4000 })).toContain(
    "changes - Round trip: binary beats JSON on bun, and loses to it on node. Round",
  );
  expect(withBinary({ roundTripNs: 3000 })).toContain(
    "binary beats JSON on bun, and shares its rank on node.",
  );
  expect(withBinary({ roundTripNs: 2500, margin: 0.4 })).toContain("Nowhere");
});

test("a mean over workloads has the true one in its interval at least 95% of the time", () => {
  const random = seededRandom(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const measured = (ratio, noise) =>
    geometricInterval(Array.from({ length: 5 }, () => ratio * Math.exp(noise * normal())));
  const means = Array.from({ length: 1000 }, () =>
    meanRatio([measured(1, 0.02), measured(2, 0.05), measured(4, 0.2)]),
  );
  const covered = means.filter(({ low, high }) => low <= 2 && high >= 2).length;
  expect(covered).toBeGreaterThanOrEqual(940);
  expect(covered).toBeLessThan(990);
});

test.each([
  [2, 12],
  [4, 10],
])("%d runtimes and %d formats that never agree fit one screen", (runtimes, formats) => {
  const random = seededRandom(2);
  const time = () => 1000 * (1 + random());
  const cases = ["small", "medium", "large", "nested"].flatMap((workload) =>
    ["bun", "node", "deno", "chromium"].slice(0, runtimes).flatMap((runtime) =>
      Array.from({ length: formats }, (_, n) => ({
        workload,
        runtime,
        format: n ? `format-${n}+ws-deflate` : "json",
        codecNs: time(),
        roundTripNs: time() * (runtime === "bun" ? 0.4 : 1),
      })),
    ),
  );
  const lines = renderRuntimes(buildResult(cases, STUDY)).trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(42);
  expect(lines.filter((line) => Bun.stringWidth(line) > 80)).toEqual([]);
  expect(lines.join()).toContain("more: see --details");
});
