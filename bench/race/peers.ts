import type { Workload } from "../../src/capture/workload.ts";
import { writeCodecModule } from "../../src/codec/formats/binary/module.ts";
import type { RunOptions } from "../../src/index.ts";
import { pairedRatio } from "../../src/measure/stats/paired.ts";
import { type Entry, type Field, specifier, timeCodecs } from "./codec-times.ts";
import type { Matchup } from "./matchup.ts";

export interface Variant {
  readAll?: boolean;
  generated?: boolean;
  engineLimit?: boolean;
}

const OWN = "binary";
const LIMIT = "engine-limit";
const READ_ALL_MARK = " read";
const BUILT_IN_PEERS = ["json", "fast-json", "msgpackr-records", "avro"];
/** Each sits out the workloads that it cannot carry. `protobuf` races without our check of values. */
const PLUG_IN_PEERS = ["protobuf-unchecked", "pbf", "schemapack", "fury"];
const PEERS = [...BUILT_IN_PEERS, ...PLUG_IN_PEERS];

/** A peer that takes this many times as long as another cannot be the closest, even in a rough run. */
const OUT_OF_REACH = 3;
/** What one peer may take in one run on a capture. */
const MAX_RUN_NS = 0.3e9;
const MAX_MESSAGES = 100_000;

/** On each runtime, binary against the peer that comes closest. A lossy peer races too. */
export async function racePeers(
  options: RunOptions,
  workload: Workload,
  variant: Variant,
): Promise<Matchup[]> {
  // A built-in workload has a count of its own.
  const { peers, ...count } = workload.capture
    ? await qualify(options, workload, variant)
    : { peers: PEERS };
  const fields = await timeField({ ...options, ...count }, workload, variant, peers);
  return fields.map((field) => {
    const own = field.find(({ format }) => format.startsWith(OWN));
    if (!own || own.lossy) throw new Error(`${OWN} cannot carry ${workload.name}`);
    const limit = field.find(({ format }) => format === LIMIT);
    if (variant.engineLimit && (!limit || limit.lossy)) {
      throw new Error(`${LIMIT} cannot build the messages of ${workload.name}`);
    }
    return field
      .filter((rival) => rival !== own && rival !== limit)
      .map((rival) => ({ workload, own, rival, limit, lead: pairedRatio(rival.times, own.times) }))
      .reduce((closest, matchup) => (matchup.lead.value < closest.lead.value ? matchup : closest));
  });
}

/**
 * One rough run drops the peers that are far behind, and gives warm speeds to choose a count by.
 * The product's own pilot is too brief for that: it can leave a run a single slice.
 */
async function qualify(
  options: RunOptions,
  workload: Workload,
  { readAll }: Variant,
): Promise<{ peers: string[]; messages: number }> {
  const fields = await timeField({ ...options, runs: 1 }, workload, { readAll }, PEERS);
  const inReach = fields.flatMap((field) => {
    const rivals = field.filter(({ format }) => !format.startsWith(OWN));
    const fastestNs = Math.min(...rivals.map(({ ns }) => ns));
    return rivals.filter(({ ns }) => ns < fastestNs * OUT_OF_REACH);
  });
  const slowestNs = Math.max(...inReach.map(({ ns }) => ns));
  return {
    peers: [...new Set(inReach.map(({ format }) => format.replace(READ_ALL_MARK, "")))],
    messages: Math.min(MAX_MESSAGES, Math.ceil(MAX_RUN_NS / slowestNs)),
  };
}

/** The entries on each runtime. */
async function timeField(
  options: RunOptions,
  workload: Workload,
  variant: Variant,
  peers: string[],
): Promise<Entry[][]> {
  const entries = await timeCodecs(options, workload, fieldOf(workload, variant, peers));
  // JSON is always measured as it is, and under --read-all that case is no rival.
  const racing = entries.filter(({ format }) => !variant.readAll || format.endsWith(READ_ALL_MARK));
  return [...Map.groupBy(racing, ({ runtime }) => runtime).values()];
}

function fieldOf({ schema }: Workload, variant: Variant, peers: string[]): Field {
  const { generated, readAll, engineLimit } = variant;
  const formats = [OWN, ...peers.filter((name) => BUILT_IN_PEERS.includes(name))];
  const plugIns = peers.filter((name) => PLUG_IN_PEERS.includes(name));
  const files: Record<string, string> = {};
  const builtIn = (name: string) =>
    `import { BUILT_IN_FORMATS } from ${specifier("../../src/codec/formats/catalog.ts")};
     const format = BUILT_IN_FORMATS.find(({ name }) => name === "${name}");`;
  const sources = new Map(readAll ? formats.map((name) => [name, builtIn(name)]) : []);
  for (const name of [...plugIns, ...(engineLimit ? [LIMIT] : [])]) {
    sources.set(name, `import format from ${specifier(`plug-ins/${name}.ts`)};`);
  }
  if (generated) {
    files["codec.ts"] = writeCodecModule(schema);
    sources.set(
      OWN,
      `import { decode, encode } from "./codec.ts";
       const format = { name: "${OWN}", create: () => ({ encode, decode }) };`,
    );
  }
  for (const [name, source] of sources) {
    const exported = readAll
      ? `import { readingAll } from ${specifier("read-all.ts")};
         export default { ...readingAll(format), name: "${name + READ_ALL_MARK}" };`
      : "export default format;";
    files[`${name}.plugin.ts`] = `${source}\n${exported}\n`;
  }
  return { formats: readAll ? [] : formats, files };
}
