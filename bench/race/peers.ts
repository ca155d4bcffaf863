import type { Workload } from "../../src/capture/workload.ts";
import { writeCodecModule } from "../../src/codec/formats/binary/module.ts";
import type { RunOptions } from "../../src/index.ts";
import { pairedRatio } from "../../src/measure/stats/paired.ts";
import { type Field, specifier, timeCodecs } from "./codec-times.ts";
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

/** On each runtime, binary against the peer that comes closest. A lossy peer races too. */
export async function racePeers(
  options: RunOptions,
  workload: Workload,
  variant: Variant,
): Promise<Matchup[]> {
  const entries = await timeCodecs(options, workload, fieldOf(workload, variant));
  // JSON is always measured as it is, and under --read-all that case is no rival.
  const racing = entries.filter(({ format }) => !variant.readAll || format.endsWith(READ_ALL_MARK));
  return [...Map.groupBy(racing, ({ runtime }) => runtime).values()].map((field) => {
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

function fieldOf({ schema }: Workload, { generated, readAll, engineLimit }: Variant): Field {
  const files: Record<string, string> = {};
  const builtIn = (name: string) =>
    `import { BUILT_IN_FORMATS } from ${specifier("../../src/codec/formats/catalog.ts")};
     const format = BUILT_IN_FORMATS.find(({ name }) => name === "${name}");`;
  const sources = new Map(
    readAll ? [OWN, ...BUILT_IN_PEERS].map((name) => [name, builtIn(name)]) : [],
  );
  for (const name of [...PLUG_IN_PEERS, ...(engineLimit ? [LIMIT] : [])]) {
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
  return { formats: readAll ? [] : [OWN, ...BUILT_IN_PEERS], files };
}
