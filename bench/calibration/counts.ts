import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Result, type RunOptions, run } from "../../src/index.ts";
import type { Interval } from "../../src/result/result.ts";
import { formatMargin } from "../../src/support/units.ts";
import { manyKindsMessages } from "../race/many-kinds.ts";
import { type Finding, percent } from "./finding.ts";

/* A compiled codec for many kinds of message is slow to warm up, so a short run could misrank it. */

/** A short round trip is a single slice, so it takes many runs to tell a bias from noise. */
const COUNTS = [
  { messages: 5000, runs: 40 },
  { messages: 150_000, runs: 8 },
];
const FORMATS = ["binary", "protobuf"];
const MEASURES = { "codec time": "codecNs", "round trip": "roundTripNs" } as const;
const AGREEMENT = 0.1;

export async function countTrials(options: RunOptions): Promise<Finding[]> {
  console.error("a capture of many kinds, at two counts");
  const dir = mkdtempSync(join(tmpdir(), "wirebench-counts-"));
  using _removal = { [Symbol.dispose]: () => rmSync(dir, { recursive: true }) };
  const file = join(dir, "many-kinds.ndjson");
  const lines = manyKindsMessages().map((message) => JSON.stringify(message));
  writeFileSync(file, lines.join("\n"));
  const results: Result[] = [];
  for (const count of COUNTS) {
    results.push(await run({ ...options, ...count, files: [file], format: FORMATS }));
  }

  return FORMATS.flatMap((format) =>
    Object.entries(MEASURES).map(([name, field]) => {
      const [short, long] = results.map(
        ({ cases }) => cases.find((one) => one.format === format)?.[field]?.vsJson,
      ) as [Interval, Interval];
      const gap = Math.max(short.value / long.value, long.value / short.value) - 1;
      const shown = (ratio: Interval): string =>
        `${ratio.value.toFixed(2)}× ${formatMargin(ratio)}`;
      return {
        trial: `${format} over JSON at 5,000 and 150,000 messages, ${name}`,
        measured: `${shown(short)} and ${shown(long)}; ${percent(gap)} apart`,
        target: "within 10%",
        met: gap <= AGREEMENT,
      };
    }),
  );
}
