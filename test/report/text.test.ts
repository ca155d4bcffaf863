import { expect, test } from "bun:test";
import { alignedTable } from "../../src/report/aligned-table.ts";
import { tabulate } from "../../src/report/table.ts";
import { printable } from "../../src/report/text.ts";
import {
  formatBytes,
  formatChange,
  formatDollars,
  formatNs,
  formatRatio,
  formatSize,
} from "../../src/support/units.ts";

test("control, escape and bidi codes are written out, and other text is left alone", () => {
  expect(printable("a\u001b[31m\r\n\u009b\u202e\u2028\ud800")).toBe(
    "a\\x1b[31m\\x0d\\x0a\\x9b\\u202e\\u2028\\ud800",
  );
  expect(printable("größe 価格 👩‍👧")).toBe("größe 価格 👩‍👧");
});

test("a figure that rounds up to the next unit takes that unit", () => {
  expect([0, 21.44, 999.7, 1500, 2.5e9].map(formatNs)).toEqual([
    "0.00 ns",
    "21.4 ns",
    "1.00 µs",
    "1.50 µs",
    "2.50 s",
  ]);
  expect([13, 999_999, 2.7e9].map(formatBytes)).toEqual(["13 B", "1 MB", "2.7 GB"]);
  expect([13, 13.66, 6882.4].map(formatSize)).toEqual(["13", "13.7", "6,882"]);
});

test("money has three digits, and cents only where they matter", () => {
  expect([0, 0.004, 8.624, 9.997, 64.4, 30_812, 999_700, 12.34e6].map(formatDollars)).toEqual([
    "$0",
    "<$0.01",
    "$8.62",
    "$10",
    "$64",
    "$30,800",
    "$1M",
    "$12.3M",
  ]);
});

test("a change is never rounded to nothing or to everything", () => {
  expect([1, 1.003, 1.25, 0.002, 0].map(formatChange)).toEqual([
    "0%",
    "+0.3%",
    "+25%",
    "-99.8%",
    "-100%",
  ]);
});

test("a ratio is called faster or slower only when its interval says so", () => {
  const within = (value, factor) =>
    formatRatio({ value, low: value / factor, high: value * factor });
  expect(within(1.8, 1.03)).toBe("1.8× slower ±3%");
  expect(within(0.5, 1.03)).toBe("2.0× faster ±3%");
  expect(within(1.04, 1.05)).toBe("tie ±5%");
  expect(within(1.01, 1.002)).toBe("tie ±0.2%");
  expect(within(2, 3)).toBe("unclear ±200%");
  expect(formatRatio({ value: 0.5 })).toBe("0.50× the time");
});

const table = tabulate(
  [
    { name: "価格", a: "1" },
    { name: "x\ty", a: "200", b: "3" },
  ],
  [
    { header: "name", align: "left", key: true, cell: ({ name }) => name },
    { header: "first", cell: ({ a }) => a },
    { header: "never", cell: () => undefined },
    { header: "second", cell: ({ b }) => b },
  ],
);

test("a table aligns wide letters, and leaves out a column that is empty", () => {
  expect(alignedTable(table).split("\n")).toEqual([
    "name    first  second",
    "価格        1       -",
    "x\\x09y    200       3",
  ]);
});

test("columns that do not fit go on below, under the same row names", () => {
  expect(alignedTable(table, { width: 15 }).split("\n")).toEqual([
    "name    first",
    "価格        1",
    "x\\x09y    200",
    "",
    "name    second",
    "価格         -",
    "x\\x09y       3",
  ]);
});

test("before that, headers wrap and a long name takes a line of its own", () => {
  const wide = tabulate(
    ["a", "a-name-that-is-much-too-long"],
    [
      { header: "name", align: "left", key: true, cell: (name) => name },
      { header: "round trip", cell: () => "1" },
    ],
  );
  expect(alignedTable(wide, { width: 26 }).split("\n")).toEqual([
    "                     round",
    "name                  trip",
    "a                        1",
    "a-name-that-is-much-too-long",
    "                         1",
  ]);
});
