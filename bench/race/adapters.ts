import type { Workload } from "../../src/capture/workload.ts";
import type { RunOptions } from "../../src/index.ts";
import { pairedRatio } from "../../src/measure/stats/paired.ts";
import { specifier, timeCodecs } from "./codec-times.ts";
import { DIRECT } from "./direct.ts";
import type { Matchup } from "./matchup.ts";

/** Every library takes these as they are, so an adapter has no conversion to pay for. */
export const UNCONVERTED_WORKLOADS = ["small", "large", "doubles", "logs-10"];

const DIRECT_MARK = " direct";

/** protobufjs checks no values, so its adapter races without the check too. */
const UNCHECKED = "protobuf-unchecked";

/** Each peer's adapter against a direct use of its library. */
export async function raceAdapters(options: RunOptions, workload: Workload): Promise<Matchup[]> {
  const formats = Object.keys(DIRECT);
  const plugins = formats.map((name) => [
    `${name}.plugin.ts`,
    `import { DIRECT } from ${specifier("direct.ts")};
     export default { name: "${name + DIRECT_MARK}", create: DIRECT["${name}"] };`,
  ]);
  const files = {
    ...Object.fromEntries(plugins),
    "adapter.plugin.ts": `export { default } from ${specifier(`plug-ins/${UNCHECKED}.ts`)};`,
  };
  const builtIn = formats.filter((name) => name !== UNCHECKED);
  const entries = await timeCodecs(options, workload, { formats: builtIn, files });
  return entries
    .filter(({ format }) => formats.includes(format))
    .map((own) => {
      const name = own.format + DIRECT_MARK;
      const rival = entries.find((one) => one.runtime === own.runtime && one.format === name);
      if (!rival) throw new Error(`${name} did not run on ${own.runtime}`);
      return { workload, own, rival, lead: pairedRatio(rival.times, own.times) };
    });
}
