import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { parseHTML } from "linkedom";
import { renderHeadlineChart } from "../../src/report/html/headline-chart.ts";
import { renderHtml } from "../../src/report/html/index.ts";
import { paletteOf } from "../../src/report/html/palette.ts";
import {
  BINARY,
  buildResult,
  FIELD,
  HOSTILE_NAMES,
  hostileResult,
  JSON_CASE,
} from "../helpers/results.ts";

const pageOf = (result) => parseHTML(renderHtml(result)).document;
const textsOf = (root, selector) =>
  [...root.querySelectorAll(selector)].map((node) => node.textContent);
const chartsOf = (result) => [...new Set(textsOf(pageOf(result), "figcaption b"))];

const TWO_BY_TWO = ["bun", "node"].flatMap((runtime) =>
  [1, 3].flatMap((scale) =>
    [JSON_CASE, BINARY].map((c) => ({
      ...c,
      runtime,
      workload: `x${scale}`,
      bytes: (c.bytes ?? 100) * scale,
    })),
  ),
);

const STUDY = { facts: { source: "built-in" } };
const openCharts = (page) => textsOf(page, "main > .answer figcaption b");

test("a capture's page opens with the advice and its costs, and folds the rest away", () => {
  const page = pageOf(
    buildResult(FIELD, { deployment: { clients: 1000, clientRate: 10 }, warnings: ["Noisy."] }),
  );
  expect(textsOf(page, "h1")).toEqual([expect.stringMatching(/^Turn on socket compression/)]);
  expect(openCharts(page)).toEqual(["Monthly cost by option", "Monthly cost against scale"]);
  expect([...page.querySelectorAll("table")].filter((table) => !table.closest("details"))).toEqual(
    [],
  );
  expect(textsOf(page, "summary")[0]).toBe("1 warning");
});

test("a study's page opens with one answer and one chart", () => {
  const page = pageOf(
    buildResult(
      TWO_BY_TWO.filter(({ runtime }) => runtime === "bun"),
      STUDY,
    ),
  );
  expect(textsOf(page, "h1")).toEqual(["binary is the fastest in 2 of 2 comparisons."]);
  expect(openCharts(page)).toEqual(["Times as fast as JSON, by round trip"]);
  expect(textsOf(page, "details figcaption b")).toEqual(
    expect.arrayContaining([
      "Serialize",
      "Size against time",
      "Latency by percentile",
      "Codec time by message size",
    ]),
  );
});

test("on several runtimes, the page opens with the faster one, in labelled charts", () => {
  const cases = TWO_BY_TWO.map((c) =>
    c.runtime === "bun" ? { ...c, roundTripNs: 2 * (c.roundTripNs ?? 3000) } : c,
  );
  const page = pageOf(buildResult(cases, STUDY));
  expect(textsOf(page, "h1, h2.next")).toEqual([
    "Round trip: node is faster with both formats.",
    "binary is the fastest in 4 of 4 comparisons.",
  ]);
  expect(textsOf(page, ".runtimes figcaption b")).toEqual([
    "Round trip",
    "Serialize",
    "Deserialize",
  ]);
  expect(textsOf(page, ".runtimes figure:first-child svg text")).toEqual(
    expect.arrayContaining([
      "bun",
      "node",
      "json",
      "binary",
      "node 2.0× ±2%",
      "time, as a multiple of the shortest",
    ]),
  );
  const capture = pageOf(buildResult(cases, { deployment: { clients: 1, clientRate: 1 } }));
  expect(textsOf(capture, "h2.next")).toEqual([expect.stringMatching(/^Round trip: node/)]);
});

test.each([
  [{ scenario: "store" }, ["POST", "GET latency by percentile"]],
  [{ scenario: "broadcast" }, ["Fan-out"]],
  [{ scenario: "decode", rate: 100 }, ["Mean latency", "CPU time"]],
  [{ command: "sizes", ...STUDY }, ["Bytes on the wire"]],
])("a result with %j has its own charts", (options, charts) => {
  expect(chartsOf(buildResult([JSON_CASE, BINARY], options))).toEqual(
    expect.arrayContaining(charts),
  );
});

test("a lossy format is labelled so in the charts", () => {
  const page = pageOf(buildResult([JSON_CASE, { ...BINARY, fidelity: { level: "lossy" } }]));
  const labels = textsOf(page, "svg text, .key span").filter((text) => text.includes("binary"));
  expect(new Set(labels)).toEqual(new Set(["binary (lossy)"]));
});

test("a long name is shown whole beside its figure", () => {
  const format = "protobuf+ws-deflate-stateless";
  const page = pageOf(buildResult([JSON_CASE, { ...BINARY, format }], STUDY));
  expect(textsOf(page, "main > .answer svg text")).toContain(format);
});

test("twenty formats have twenty colours", () => {
  const many = Array.from({ length: 20 }, (_, n) => ({ format: `f${n}` }));
  const palette = paletteOf(buildResult(many, { command: "sizes" }));
  expect(new Set(many.map(({ format }) => palette(format))).size).toBe(20);
});

test.each([
  ["no cases", []],
  ["only failures", [{ ...JSON_CASE, status: "failed" }]],
  ["a failed baseline", [{ ...JSON_CASE, status: "failed" }, BINARY]],
  ["empty messages", [JSON_CASE, { ...BINARY, bytes: 0, wireBytes: 0 }]],
  [
    "few figures",
    [
      {
        ...JSON_CASE,
        with: { bytes: undefined, cpuNs: undefined, latencyUs: undefined, codecNs: undefined },
      },
    ],
  ],
])("a result with %s still makes a page", (_, cases) => {
  const page = renderHtml(
    buildResult(cases, { deployment: { clients: 1, clientRate: 1, linkBitsPerSecond: 1e6 } }),
  );
  expect(page).toContain("Method and environment");
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

const CHROMIUM = Bun.which("chromium") ?? Bun.which("google-chrome");

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let browser = null;
  let page = null;
  const requests = [];

  beforeAll(async () => {
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    });
    // The page's own policy would hide a fault in its escaping.
    page = await browser.newPage({ viewport: { width: 390, height: 800 }, bypassCSP: true });
    page.on("request", (request) => requests.push(request.url()));
  });
  afterAll(() => browser?.close());

  test("a dozen formats fit a phone, in light and dark, with no request", async () => {
    const more = Array.from({ length: 7 }, (_, n) => ({
      format: `${"long-".repeat(n * 2)}name`,
      bytes: 50 + n,
    }));
    await page.setContent(renderHtml(buildResult([...FIELD, ...more])));
    const look = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => {
        for (const details of document.querySelectorAll("details")) details.open = true;
        const { fill } = getComputedStyle(document.querySelector("svg text"));
        return [
          document.documentElement.scrollWidth,
          getComputedStyle(document.body).backgroundColor,
          fill,
        ];
      });
    };
    expect(await look("light")).toEqual([390, "rgb(255, 255, 255)", "rgb(27, 32, 41)"]);
    expect(await look("dark")).toEqual([390, "rgb(14, 17, 22)", "rgb(230, 233, 238)"]);
    expect(requests).toEqual([]);
  });

  test("hostile names stay text", async () => {
    await page.setContent(renderHtml(hostileResult()));
    expect(await page.locator("script, img, [onerror]").count()).toBe(0);
    expect(await page.locator("td").allTextContents()).toEqual(
      expect.arrayContaining(HOSTILE_NAMES.slice(0, 4)),
    );
    expect(requests).toEqual([]);
  });

  test("the headline chart is well-formed SVG, even with hostile names", async () => {
    const found = await page.evaluate((source) => {
      const svg = new DOMParser().parseFromString(source, "image/svg+xml");
      return [
        svg.querySelectorAll("parsererror, script, img").length,
        svg.documentElement.textContent,
      ];
    }, renderHeadlineChart(hostileResult()));
    expect(found).toEqual([0, expect.stringContaining("3.0× faster ±3% · 1.00 µs")]);
  });
});
