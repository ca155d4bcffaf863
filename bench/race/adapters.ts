import type { Workload } from "../../src/inputs/workload.ts";
import { pairedRatio } from "../../src/stats/paired.ts";
import { echoStudy, type Rig } from "../rig.ts";
import { specifier, standIn, timeCodecs } from "./codec-times.ts";
import { DIRECT } from "./direct.ts";
import type { Heat } from "./heat.ts";

/** Every library takes these as they are, so an adapter has no conversion to pay for. */
export const UNCONVERTED_WORKLOADS = ["small", "large", "doubles", "logs-10"];

const DIRECT_MARK = ", direct";

/** Each peer's adapter against a direct use of its library. */
export async function raceAdapters(rig: Rig, workload: Workload): Promise<Heat[]> {
  const study = await echoStudy(rig, workload, Object.keys(DIRECT));
  const direct = study.formats.map((format) => {
    const source = `import { DIRECT } from ${specifier("direct.ts")};
      export default { name: "direct", create: DIRECT["${format.name}"] };`;
    return { ...standIn(rig, format, { "plugin.ts": source }), name: format.name + DIRECT_MARK };
  });
  const entries = await timeCodecs(rig, { ...study, formats: [...study.formats, ...direct] });
  return entries.flatMap((own) =>
    entries
      .filter(
        ({ format, runtime }) => runtime === own.runtime && format === own.format + DIRECT_MARK,
      )
      .map((rival) => ({ workload, own, rival, lead: pairedRatio(rival.times, own.times) })),
  );
}
