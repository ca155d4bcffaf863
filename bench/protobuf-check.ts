// What the check in mapping.js costs: the same file with and without it, in turns, by CPU time.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { loadFileWorkloads } from "../src/capture/index.ts";
import type { Workload } from "../src/capture/workload.ts";
import { moduleBytes } from "../src/codec/formats/bundle-bytes.ts";
import { mappingModule } from "../src/codec/formats/protobuf/files.ts";
import { builtInWorkload } from "./program.ts";

const ROUNDS = 101;
const EXAMPLE = join(import.meta.dirname, "../examples/capture.ndjson");

/** Prints the medians, in nanoseconds per message: unchecked, checked, and decoding. */
const timing = (mappings: string[], samples: unknown[]) => `
import protobuf from "protobufjs/minimal.js";
const samples = ${JSON.stringify(samples)};
const codecs = [${mappings.map((text) => `(() => {${text.replace(/^export /gm, "")}; return createCodec(protobuf)})()`)}];
const frames = samples.map(codecs[0].encode);
const jobs = [
  () => { for (const one of samples) codecs[0].encode(one); },
  () => { for (const one of samples) codecs[1].encode(one); },
  () => { for (const one of frames) codecs[0].decode(one); },
];
const repeats = Math.ceil(1e6 / frames.reduce((sum, { length }) => sum + length + 20, 0));
const times = jobs.map(() => []);
function time(at, round) {
  const start = process.cpuUsage();
  for (let i = 0; i < repeats; i++) jobs[at]();
  const { user, system } = process.cpuUsage(start);
  if (round >= 0) times[at].push((1000 * (user + system)) / repeats / samples.length);
}
// Decoding goes last, or the encoder after it would pay for its garbage.
for (let round = -30; round < ${ROUNDS}; round++) for (const at of [round & 1, ~round & 1]) time(at, round);
for (let round = -30; round < ${ROUNDS}; round++) time(2, round);
console.log(times.map((all) => all.sort((a, b) => a - b)[${ROUNDS >> 1}]).join());`;

async function measure({ name, schema, samples }: Workload): Promise<Record<string, string>> {
  const checked = mappingModule(schema);
  const mappings = [checked.replace(/^ *if \(checkRoot\(.*$/m, ""), checked];
  if (mappings[0] === checked) throw new Error("The mapping has no call of checkRoot.");
  const [without = 0, bytes = 0] = await Promise.all(mappings.map((text) => moduleBytes(text)));
  const row: Record<string, string> = { name, page: `+${bytes - without} bytes` };
  for (const command of [
    ["bun", "run", "-"],
    ["node", "--input-type=module"],
  ] as const) {
    const [runtime, ...flags] = command;
    const options = { input: timing(mappings, samples), cwd: import.meta.dirname };
    const { stdout, stderr, status } = spawnSync(runtime, flags, { ...options, encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    const [plain = 0, safe = 0, decode = 0] = stdout.split(",").map(Number);
    const share = (100 * (safe - plain)) / (plain + decode);
    row[runtime] =
      `${plain.toFixed(0)} to ${safe.toFixed(0)} ns; ${share.toFixed(0)}% with decoding`;
  }
  return row;
}

const builtIn = ["small", "large", "integers", "logs-10"].map(builtInWorkload);
const rows = [];
for (const workload of [...(await loadFileWorkloads([EXAMPLE], {})), ...builtIn]) {
  rows.push(await measure(workload));
}
console.table(rows);
