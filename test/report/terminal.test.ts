import { expect, test } from "bun:test";
import { renderTerminal } from "../../src/report/terminal.ts";
import {
  BINARY,
  buildResult,
  DEFLATED,
  FIELD,
  hostileResult,
  JSON_CASE,
  MSGPACK,
} from "../support/results.ts";

const draw = (cases, options) => renderTerminal(buildResult(cases, options), { color: false });
const squeezed = (cases, options) => draw(cases, options).replace(/ +/g, " ");

const STATELESS = {
  ...DEFLATED,
  format: "json+ws-deflate-stateless",
  socketCompression: { contextTakeover: false, sent: false, received: true },
};

test("the main table ranks the formats, with bars, floors and ratios to JSON", () => {
  const lines = draw([JSON_CASE, MSGPACK, BINARY, { format: "twin", roundTripNs: 3030 }]).split(
    "\n",
  );
  expect(lines.slice(0, 8)).toEqual([
    "feed on bun",
    "echo, ws client, 100,000 messages × 5 runs",
    "",
    "#   format   bytes  serialize  deserialize  round trip                     against JSON     fidelity",
    "1   binary      40    80.0 ns       120 ns     1.50 µs  ░░░░░█▏            2.0× faster ±3%  exact",
    "2=  json       100     400 ns       600 ns     3.00 µs  ░░░░░░░░████▏      baseline         exact",
    "2=  twin       100     400 ns       600 ns     3.03 µs  ░░░░░░░░████▎      tie ±3%          exact",
    "4   msgpack     80     800 ns      1.20 µs     4.20 µs  ░░░░░░░░░████████  1.4× slower ±3%  exact",
  ]);
});

test("the run's total, rate, floor, CPU, latency and memory follow it", () => {
  const text = squeezed([JSON_CASE]);
  expect(text).toContain(
    "run total messages/s floor client CPU server CPU bottleneck\njson 300 ms 333,000 2.00 µs 3.00 µs 1.00 µs client",
  );
  expect(text).toContain(
    "latency p50 p99 p99.9 max client RSS server RSS\njson 43.0 µs 86.0 µs 215 µs 860 µs 80 MB 40 MB",
  );
});

test.each([
  ["decode", { scenario: "decode" }, /messages\/s a core.*\njson .* 1,000,000 client/],
  [
    "broadcast",
    { scenario: "broadcast", facts: { connections: 300 } },
    /deliveries\/s.*\njson 300 ms 333,000 100,000,000/,
  ],
  ["store", { scenario: "store" }, /POST\/s GET\/s Redis bytes\njson 333,000 333,000 156/],
  ["paced", { rate: 5000 }, /sent late p50.*\njson .* 5\.00 µs 10\.0 µs/],
  [
    "sizes",
    { command: "sizes" },
    /bytes on the wire against JSON fidelity\njson 100 102 █+ baseline exact/,
  ],
])("a %s result has its own figures, and fits 100 columns", (_, options, figures) => {
  expect(squeezed([JSON_CASE], options)).toMatch(figures);
  const text = draw([...FIELD, STATELESS], {
    ...options,
    deployment: { clients: 1e6, clientRate: 50, linkBitsPerSecond: 1e5 },
  });
  expect(text.split("\n").filter((line) => Bun.stringWidth(line) > 100)).toEqual([]);
  expect(text).not.toMatch(/NaN|undefined|Infinity|false/);
});

test("one run shows no rank, no interval and no winner", () => {
  const text = draw([JSON_CASE, BINARY], { runs: 1 });
  expect(text).toContain("0.50× the time");
  expect(text).not.toMatch(/#|±|faster|slower/);
});

test("a second runtime adds a table against Bun", () => {
  expect(squeezed([JSON_CASE, { ...JSON_CASE, runtime: "node", roundTripNs: 6000 }])).toContain(
    "feed on node, against bun\n\nformat serialize deserialize round trip\njson tie ±3% tie ±3% 2.0× slower ±3%",
  );
});

test("what a table cannot hold is noted under it", () => {
  const text = draw([
    JSON_CASE,
    DEFLATED,
    STATELESS,
    { format: "prebuilt", traits: { sameJob: false } },
    { format: "sloppy", fidelity: { level: "lossy", path: "id", note: "rounded" } },
    { format: "zstd", status: "unsupported", reason: "this runtime has no zstd" },
  ]);
  expect(text).toContain(
    '- json+ws-deflate: server setting perMessageDeflate: { compress: "dedicated" }',
  );
  expect(text).toContain("json+ws-deflate-stateless† ");
  expect(text).toContain(
    "- json+ws-deflate-stateless: not really compressed (†) from client to server",
  );
  expect(text).toContain("prebuilt* ");
  expect(text).toContain("- sloppy: lossy at id (rounded)");
  expect(text).toContain("- zstd: unsupported: this runtime has no zstd");
  expect(text).toContain("270 kB");
});

test("it ends by saying what was not weighed, if anything", () => {
  expect(draw([JSON_CASE])).toMatch(/Socket compression was not measured.*\s.*--client-rate\.\n$/);
  expect(draw(FIELD, { deployment: { linkBitsPerSecond: 1e7 } })).not.toMatch(
    /not measured|To price/,
  );
});

test("subscribers, who send nothing, are not marked for sending it uncompressed", () => {
  expect(draw([JSON_CASE, STATELESS], { scenario: "broadcast" })).not.toContain("†");
});

test("colour changes nothing but the colour, and hostile names bring no codes of their own", () => {
  const [plain, colored] = [false, true].map((color) => renderTerminal(hostileResult(), { color }));
  expect(plain).toContain("\\x1b[31mred\\u202e\\x0a");
  expect(plain).not.toMatch(/[^\n\P{Cc}]|\u202e/u);
  expect(colored).not.toBe(plain);
  expect(Bun.stripANSI(colored)).toBe(plain);
});
