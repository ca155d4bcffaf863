import { writeCodecModule } from "../../src/formats/binary/module.ts";
import type { Workload } from "../../src/inputs/workload.ts";
import type { ChosenFormat } from "../../src/runner/plan.ts";
import { pairedRatio } from "../../src/stats/paired.ts";
import { echoStudy, type Rig } from "../rig.ts";
import { specifier, standIn, timeCodecs } from "./codec-times.ts";
import type { Heat } from "./heat.ts";

export interface Variant {
  readAll?: boolean;
  generated?: boolean;
}

const OWN = "binary";
const PEERS = ["json", "fast-json", "protobuf", "msgpackr-records", "avro"];

/** On each runtime, binary against the peer that comes closest. A lossy peer races too. */
export async function racePeers(rig: Rig, workload: Workload, variant: Variant): Promise<Heat[]> {
  const study = await echoStudy(rig, workload, [OWN, ...PEERS]);
  const formats = study.formats.map((format) => varied(rig, format, workload, variant));
  const entries = await timeCodecs(rig, { ...study, formats });
  return [...Map.groupBy(entries, ({ runtime }) => runtime).values()].map((field) => {
    const own = field.find(({ format }) => format === OWN);
    if (!own || own.lossy) throw new Error(`${OWN} cannot carry ${workload.name}`);
    return field
      .filter((rival) => rival !== own)
      .map((rival) => ({ workload, own, rival, lead: pairedRatio(rival.times, own.times) }))
      .reduce((closest, heat) => (heat.lead.value < closest.lead.value ? heat : closest));
  });
}

function varied(rig: Rig, format: ChosenFormat, { schema }: Workload, variant: Variant) {
  const isGenerated = variant.generated && format.name === OWN;
  if (!isGenerated && !variant.readAll) return format;
  const source = isGenerated
    ? `import { decode, encode } from "./codec.ts";
       const format = { name: "${OWN}", create: () => ({ encode, decode }) };`
    : `import { BUILT_IN_FORMATS } from ${specifier("../../src/formats/catalog.ts")};
       const format = BUILT_IN_FORMATS.find(({ name }) => name === "${format.name}");`;
  const exported = variant.readAll
    ? `import { readingAll } from ${specifier("read-all.ts")}; export default readingAll(format);`
    : "export default format;";
  return standIn(rig, format, {
    "plugin.ts": `${source}\n${exported}\n`,
    ...(isGenerated && { "codec.ts": writeCodecModule(schema) }),
  });
}
