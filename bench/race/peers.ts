import { writeCodecModule } from "../../src/formats/binary/module.ts";
import type { RunOptions } from "../../src/index.ts";
import type { Workload } from "../../src/inputs/workload.ts";
import { pairedRatio } from "../../src/stats/paired.ts";
import { type Field, specifier, timeCodecs } from "./codec-times.ts";
import type { Matchup } from "./matchup.ts";

export interface Variant {
  readAll?: boolean;
  generated?: boolean;
}

const OWN = "binary";
const READ_ALL_MARK = " read";
const PEERS = ["json", "fast-json", "protobuf", "msgpackr-records", "avro"];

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
    return field
      .filter((rival) => rival !== own)
      .map((rival) => ({ workload, own, rival, lead: pairedRatio(rival.times, own.times) }))
      .reduce((closest, matchup) => (matchup.lead.value < closest.lead.value ? matchup : closest));
  });
}

function fieldOf({ schema }: Workload, { generated, readAll }: Variant): Field {
  const files: Record<string, string> = generated ? { "codec.ts": writeCodecModule(schema) } : {};
  for (const name of [OWN, ...PEERS]) {
    const isGenerated = generated && name === OWN;
    if (!isGenerated && !readAll) continue;
    const source = isGenerated
      ? `import { decode, encode } from "./codec.ts";
         const format = { name: "${OWN}", create: () => ({ encode, decode }) };`
      : `import { BUILT_IN_FORMATS } from ${specifier("../../src/formats/catalog.ts")};
         const format = BUILT_IN_FORMATS.find(({ name }) => name === "${name}");`;
    const exported = readAll
      ? `import { readingAll } from ${specifier("read-all.ts")};
         export default { ...readingAll(format), name: "${name + READ_ALL_MARK}" };`
      : "export default format;";
    files[`${name}.plugin.ts`] = `${source}\n${exported}\n`;
  }
  return { formats: readAll ? [] : [OWN, ...PEERS], files };
}
