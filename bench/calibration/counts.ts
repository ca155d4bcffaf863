import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Result, type RunOptions, run } from "../../src/index.ts";
import { geometricInterval } from "../../src/support/statistics.ts";
import { manyKindsMessages } from "../race/many-kinds.ts";
import { type Finding, percent } from "./finding.ts";

/* A compiled codec for many kinds of message is slow to warm up, so a short run could misrank it. */

/** A short round trip is a single slice, so it takes more results to tell a bias from noise. */
const COUNTS = [
  { messages: 5000, repeats: 3 },
  { messages: 150_000, repeats: 2 },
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
  const results: Result[][] = [];
  for (const { messages, repeats } of COUNTS) {
    const own: Result[] = [];
    while (own.length < repeats) {
      own.push(await run({ ...options, messages, files: [file], format: FORMATS }));
    }
    results.push(own);
  }

  return FORMATS.flatMap((format) =>
    Object.entries(MEASURES).map(([name, field]) => {
      const ratioIn = ({ cases }: Result): number =>
        cases.find((one) => one.format === format)?.[field]?.vsJson?.value as number;
      const [short, long] = results.map((own) => geometricInterval(own.map(ratioIn)).value) as [
        number,
        number,
      ];
      const gap = Math.max(short / long, long / short) - 1;
      return {
        trial: `${format} over JSON at 5,000 and 150,000 messages, ${name}`,
        measured: `${short.toFixed(2)}× and ${long.toFixed(2)}×; ${percent(gap)} apart`,
        target: "within 10%",
        met: gap <= AGREEMENT,
      };
    }),
  );
}
