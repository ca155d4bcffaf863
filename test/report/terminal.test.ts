import { expect, test } from "bun:test";
import { join } from "node:path";
import { render } from "../../src/report/index.ts";
import { readResult } from "../../src/result/read.ts";
import { ROOT } from "../helpers/programs.ts";
import {
  BINARY,
  buildResult,
  DEFLATED,
  FIELD,
  hostileResult,
  JSON_CASE,
  MSGPACK,
} from "../helpers/results.ts";

const STUDY = { facts: { source: "built-in" } };
const SCALE = { clients: 100_000, clientRate: 10 };
const STATELESS = {
  ...DEFLATED,
  format: "json+ws-deflate-stateless",
  socketCompression: { contextTakeover: false, sent: false, received: true },
};

const draw = (cases, result, options) => render(buildResult(cases, result), options);
const detailed = (cases, result) => draw(cases, result, { details: true }).replace(/ +/g, " ");
const tooWide = (text) => text.split("\n").filter((line) => Bun.stringWidth(line) > 80);

test("a study's table ranks the formats against JSON", () => {
  const lines = draw(
    [JSON_CASE, MSGPACK, BINARY, { format: "twin", roundTripNs: 3030 }],
    STUDY,
  ).split("\n");
  expect(lines.slice(0, 7)).toEqual([
    "feed on bun: echo, ws client, 100,000 messages × 5 runs",
    "#   format   bytes  serialize  deserialize  round trip  against JSON",
    "1   binary      40    80.0 ns       120 ns     1.50 µs  2.0× faster ±3%",
    "2=  json       100     400 ns       600 ns     3.00 µs  baseline",
    "2=  twin       100     400 ns       600 ns     3.03 µs  tie ±3%",
    "4   msgpack     80     800 ns      1.20 µs     4.20 µs  1.4× slower ±3%",
    expect.stringContaining("The round trip is a pipelined time per message, which no user feels."),
  ]);
});

test("a capture's table shows what is priced, cheapest first, and marks a typical figure", () => {
  const cases = [
    { ...JSON_CASE, loadNs: 14_000, serverBytesPerConnection: 2000 },
    BINARY,
    { ...DEFLATED, loadNs: 24_000 },
  ];
  const text = draw(cases, {}, { ...SCALE, price: "egress=0.05,core=30,memory=4" });
  expect(text.replace(/ +/g, " ")).toStartWith(
    [
      "feed: 1,000 messages, replayed to 200 connections",
      "format wire bytes server CPU memory cost/month",
      "json+ws-deflate 20 24.0 µs 270 kB $13,000",
      "binary 42 ~14.0 µs ~2 kB $15,500",
      "json (today) 102 14.0 µs 2 kB $23,200",
    ].join("\n"),
  );
  expect(text).not.toMatch(/serialize|round trip/);
  expect(text).toEndWith("--price egress=0.05,core=30,memory=4\n");
  expect(detailed(cases)).toMatch(/serialize deserialize.*round trip/s);
});

test("the reference study fits one screen on one runtime", () => {
  const result = readResult(join(ROOT, "results/reference"));
  const text = render({
    ...result,
    cases: result.cases.filter(({ runtime }) => runtime === "bun"),
  });
  expect(text.split("\n").length).toBeLessThanOrEqual(45);
  expect(tooWide(text)).toEqual([]);
});

test("--details adds the run's total, rate, floor, CPU, latency and memory", () => {
  expect(draw([JSON_CASE])).not.toContain("p99");
  const text = detailed([JSON_CASE]);
  expect(text).toContain(
    "run total messages/s floor bottleneck\njson 300 ms 333,000 2.00 µs client",
  );
  expect(text).toContain("latency p50 p99 p99.9 max\njson 43.0 µs 86.0 µs 215 µs 860 µs");
  expect(text).toContain(
    "client CPU server CPU client RSS server RSS\njson 3.00 µs 1.00 µs 80 MB 40 MB",
  );
});

test.each([
  ["decode", { scenario: "decode" }, /messages\/s per core.*\njson .* 1,000,000 client/],
  [
    "broadcast",
    { scenario: "broadcast", facts: { connections: 300 } },
    /deliveries\/s.*\njson 300 ms 333,000 100,000,000/,
  ],
  ["store", { scenario: "store" }, /POST\/s GET\/s\njson 333,000 333,000/],
  ["paced", { rate: 5000 }, /json .* 5\.00 µs 10\.0 µs/],
  ["sizes", { command: "sizes" }, /cost\/month\njson \(today\) 102 .* \$\d+/],
])("a %s result has its own figures, and fits 80 columns", (_, result, figures) => {
  expect(detailed([JSON_CASE], result)).toMatch(figures);
  const text = draw([...FIELD, STATELESS], result, { ...SCALE, link: "100kbit", details: true });
  expect(tooWide(text)).toEqual([]);
  expect(text).not.toMatch(/NaN|undefined|Infinity|false/);
});

test("one run shows no rank, no interval and no winner", () => {
  const text = draw([JSON_CASE, BINARY], { runs: 1, ...STUDY });
  expect(text).toContain("0.50× the time");
  expect(text).not.toMatch(/#|±|faster|slower/);
});

test("each runtime's table is named, by sizes too, and the details set it against Bun", () => {
  const cases = [JSON_CASE, { ...JSON_CASE, runtime: "node", roundTripNs: 6000 }];
  expect(draw(cases, { command: "sizes" })).toMatch(/^feed on bun: .*^feed on node: /ms);
  expect(detailed(cases)).toContain(
    "node against bun\nformat serialize deserialize round trip\njson tie ±3% tie ±3% 2.0× slower ±3%",
  );
});

test("a server in another language shows its libraries and its own times", () => {
  const onGo = (spec, library, codecNs) => ({ ...spec, server: { name: "go", library, codecNs } });
  const cases = [
    onGo(JSON_CASE, "encoding/json", 5000),
    onGo(JSON_CASE, "goccy", 2000),
    onGo(MSGPACK, "vmihailenco", 4000),
  ];
  const text = draw(cases, { scenario: "decode", ...STUDY }).replace(/ +/g, " ");
  expect(text).toStartWith("feed on bun, go server: decode");
  expect(text).toContain("json (goccy) 100 800 ns 1.20 µs");
  expect(text).toContain("Server libraries: vmihailenco.");
  expect(text).toContain("own codec time, JSON (goccy) is fastest, 2.5× faster");
});

test("what a table cannot hold is noted under it", () => {
  const text = detailed([
    JSON_CASE,
    STATELESS,
    { format: "prebuilt", traits: { sameJob: false } },
    { format: "sloppy", fidelity: { level: "lossy", path: "id", note: "rounded" } },
    { format: "zstd", status: "unsupported", reason: "this runtime has no zstd" },
  ]);
  expect(text).toContain(
    "- json+ws-deflate-stateless: not really compressed from client to server",
  );
  expect(text).toContain("prebuilt*: ruled out: not the same job");
  expect(text).toContain("sloppy*: ruled out: loses data at id (rounded)");
  expect(text).toContain("zstd: unsupported: this runtime has no zstd");
});

test("subscribers, who send nothing, are not marked for sending it uncompressed", () => {
  expect(detailed([JSON_CASE, STATELESS], { scenario: "broadcast" })).not.toContain("not really");
});

test("colour changes nothing but the colour, and hostile names bring no codes of their own", () => {
  const [plain, colored] = [false, true].map((color) =>
    render(hostileResult(), { color, details: true }),
  );
  expect(plain).toContain("\\x1b[31mred\\u202e\\x0a");
  expect(plain).not.toMatch(/[^\n\P{Cc}]|\u202e/u);
  expect(colored).not.toBe(plain);
  expect(Bun.stripANSI(colored)).toBe(plain);
});
