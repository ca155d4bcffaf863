import { expect, test } from "bun:test";
import { parseHTML } from "linkedom";
import { advise } from "../../src/advice/index.ts";
import { renderCsv } from "../../src/report/csv.ts";
import { render } from "../../src/report/index.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { printable } from "../../src/report/text.ts";
import {
  BINARY,
  buildResult,
  HOSTILE_NAMES,
  hostileResult,
  JSON_CASE,
} from "../helpers/results.ts";

test("Markdown leads with the advice, and then has the table and the warnings", () => {
  const deployment = {
    clients: 100_000,
    clientRate: 10,
    price: { egress: 0.05, core: 0, memory: 0 },
  };
  const text = renderMarkdown(
    buildResult([JSON_CASE, BINARY], {
      deployment,
      facts: { inputArguments: ["feed"] },
      warnings: ["The runs are noisy."],
    }),
  );
  expect(text).toStartWith(
    "## feed: Use binary, and save \\$7,780 per month (34%).\n\n- The monthly cost",
  );
  expect(text).toContain("\n\n      wirebench generate feed --out wire\n");
  expect(text).toMatch(/\| binary \| 42 \| .* µs \| .* kB \| \\\$15,000 \|/);
  expect(text).toContain("## Warnings\n\n- The runs are noisy.");
});

test("the JSON report is the advice", () => {
  const result = buildResult([JSON_CASE, BINARY]);
  const scale = { clients: 9, clientRate: 2 };
  expect(JSON.parse(render(result, { as: "json", ...scale }))).toStrictEqual({
    advice: advise(result, scale),
  });
});

test.skipIf(!Bun.markdown)("hostile names stay text once the Markdown is rendered", () => {
  const result = hostileResult();
  result.warnings = ["# big", "1. one", "- - -", "[a](http://b) ![c](d) `e` **f** &amp;"];
  const { document } = parseHTML(`<main>${Bun.markdown.html(renderMarkdown(result))}</main>`);
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].map((node) =>
      node.textContent.replaceAll("\u200b", ""),
    );
  expect(texts("script, img, a, :not(pre) > code, strong, em, h1, ol, hr")).toEqual([]);
  expect(texts("td")).toEqual(expect.arrayContaining(HOSTILE_NAMES.map(printable)));
  expect(texts("li")).toEqual(expect.arrayContaining(result.warnings));
});

test("CSV has one row per case, and the same columns whatever was run", () => {
  const broken = { format: "broken", status: "failed", reason: "it exited" };
  const [header, ...rows] = renderCsv(buildResult([JSON_CASE, { ...BINARY, margin: 0 }, broken]))
    .trimEnd()
    .split("\n");
  const records = rows.map((row) =>
    Object.fromEntries(row.split(",").map((field, n) => [header.split(",")[n], field])),
  );
  expect(records).toMatchObject([
    { id: "feed/json/bun", "bytes.mean": "100", "fidelity.level": "exact" },
    {
      roundTripNs: "1500",
      "roundTripNs.rank": "1",
      "roundTripNs.vsJson": "0.5",
      "store.redisBytes": "",
    },
    { status: "failed", reason: "it exited", roundTripNs: "" },
  ]);
  expect(renderCsv(buildResult([JSON_CASE], { command: "sizes" }))).toStartWith(`${header}\n`);
});

test.each([
  ["=cmd()", "'=cmd()"],
  [" +1", "' +1"],
  ["-2", "'-2"],
  ["@sum", "'@sum"],
  ['a,"b"', '"a,""b"""'],
  ["a;=b", '"a;=b"'],
  ["\t=a\n", "\\x09=a\\x0a"],
])("the name %j is no formula in CSV, and breaks no row", (format, field) => {
  expect(renderCsv(buildResult([{ format }]))).toContain(`,feed,${field},echo,`);
});
