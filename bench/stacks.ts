import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { measureTimes } from "../src/measure/index.ts";
import { openSession } from "../src/measure/runner/session.ts";
import type { Case, Result } from "../src/result/result.ts";
import { findFolder, STACK_FILE } from "../src/stacks/folders.ts";
import { isJavaScript, stackNames } from "../src/stacks/index.ts";
import type { Typical } from "../src/stacks/stack.ts";
import { median } from "../src/support/statistics.ts";
import { formatBytes, formatNs } from "../src/support/units.ts";
import { EXAMPLE_LINES, harOf, type Timed } from "./har.ts";
import { printTable, runBenchmark } from "./program.ts";

const JAVASCRIPT_FILE = join(import.meta.dirname, "../src/stacks/javascript/typical.json");
const GAP_MS = 50;
const MESSAGES_IN_LARGE = 12;

const program = new Command("bun run stacks")
  .description("Records each stack's typical CPU and memory under the load, in its descriptor.")
  .argument("[stacks...]", "only these")
  .parse();

/** Small messages down, large ones down, and small ones up: three loads for three unknown costs. */
const CAPTURES: Record<string, [Timed["type"], string[]]> = {
  "small.har": ["receive", EXAMPLE_LINES],
  "large.har": [
    "receive",
    EXAMPLE_LINES.map((_, at) => {
      const first = (at * MESSAGES_IN_LARGE) % EXAMPLE_LINES.length;
      return `{"updates":[${EXAMPLE_LINES.slice(first, first + MESSAGES_IN_LARGE).join()}]}`;
    }),
  ],
  "uploads.har": ["send", EXAMPLE_LINES],
};

function formatsOf(stack: string): Record<keyof Typical, string> {
  return {
    plain: "json",
    takeover: "json+ws-deflate",
    stateless: "json+ws-deflate-stateless",
    stage: isJavaScript(stack) ? "json+deflate-dict" : "json+gzip",
  };
}

async function load(stack: string, files: string[], signal: AbortSignal): Promise<Result> {
  const format = Object.values(formatsOf(stack));
  await using cleanUp = new AsyncDisposableStack();
  const options = { files, server: [stack], format, messages: 100, runs: 1, signal };
  const session = await openSession(cleanUp, options, { cold: true, loadRounds: 5 });
  // Of several libraries for a format, the first is the language's standard one.
  const standard = ({ cases }: Result): Case[] =>
    format.flatMap((name) => cases.find((one) => one.format === name && one.status === "ok") ?? []);
  return await measureTimes(session, standard);
}

function typicalOf(stack: string, { cases }: Result): Typical {
  const kinds = Object.entries(formatsOf(stack)).flatMap(([kind, format]) => {
    const [small, large, uploads] = cases.filter((one) => one.format === format && one.load);
    if (!small || !large || !uploads) return [];
    const cpuOf = (one: Case): number => one.load?.cpuNs.value ?? 0;
    const sizeOf = ({ workload }: Case): number =>
      cases.find((one) => one.workload === workload && one.format === "json")?.bytes?.mean ?? 0;
    const byteNs = Math.max(0, (cpuOf(large) - cpuOf(small)) / (sizeOf(large) - sizeOf(small)));
    const rounded = (figure: number): number => Number(figure.toPrecision(2));
    const fixedOf = (one: Case): number => rounded(Math.max(0, cpuOf(one) - byteNs * sizeOf(one)));
    const memories = [small, large].flatMap((one) => one.serverBytesPerConnection ?? []);
    if (memories.length === 0)
      throw new Error(`${stack} gave no memory for ${format}. Run it again.`);
    const figures = {
      sendNs: fixedOf(small),
      receiveNs: fixedOf(uploads),
      byteNs: rounded(byteNs),
      memoryBytes: rounded(median(memories)),
    };
    return [[kind, figures]];
  });
  return Object.fromEntries(kinds) as Typical;
}

function save(stack: string, typical: Typical): void {
  const path = isJavaScript(stack)
    ? JAVASCRIPT_FILE
    : join(findFolder(stack) as string, STACK_FILE);
  const saved = {
    ...JSON.parse(readFileSync(path, "utf8")),
    [isJavaScript(stack) ? stack : "typical"]: typical,
  };
  writeFileSync(path, `${JSON.stringify(saved, null, 2)}\n`);
}

await runBenchmark(async (signal) => {
  const dir = mkdtempSync(join(tmpdir(), "wirebench-stacks-"));
  using _ = { [Symbol.dispose]: () => rmSync(dir, { recursive: true }) };
  const files = Object.entries(CAPTURES).map(([name, [type, lines]]) => {
    writeFileSync(
      join(dir, name),
      harOf(lines.map((data, at) => ({ type, timeMs: at * GAP_MS, data }))),
    );
    return join(dir, name);
  });
  const rows: ({ stack: string; kind: string } & Typical["plain"])[] = [];
  let result: Result | undefined;
  for (const stack of program.args.length > 0 ? program.args : stackNames()) {
    console.error(stack);
    result = await load(stack, files, signal);
    const typical = typicalOf(stack, result);
    save(stack, typical);
    rows.push(...Object.entries(typical).map(([kind, figures]) => ({ stack, kind, ...figures })));
  }
  printTable(rows, [
    { header: "stack", align: "left", cell: ({ stack }) => stack },
    { header: "", align: "left", cell: ({ kind }) => kind },
    { header: "send", cell: ({ sendNs }) => formatNs(sendNs) },
    { header: "receive", cell: ({ receiveNs }) => formatNs(receiveNs) },
    { header: "per byte", cell: ({ byteNs }) => formatNs(byteNs) },
    { header: "memory", cell: ({ memoryBytes }) => formatBytes(memoryBytes) },
  ]);
  return result?.environment;
});
