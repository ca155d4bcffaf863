import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { BUILT_IN_FORMATS } from "../../codec/formats/catalog.ts";
import type { Format } from "../../codec/formats/format.ts";
import { parseFormatName } from "../../codec/formats/format-name.ts";
import { stageNamed, withStages } from "../../codec/formats/stages/index.ts";
import { BASELINE } from "../../result/result.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import { Launcher } from "../process/launcher.ts";
import { THIS_BUN } from "../process/runtimes.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import type { PlannedFormat } from "./plan.ts";

export interface Plugin extends Pick<Format, "name" | "traits"> {
  path: string;
}

const flag = z.boolean().optional();
const pluginFacts = z.object({
  name: z.string().regex(/^[^+,]+$/, "must not be empty, or hold + or a comma"),
  traits: z
    .object({ standard: flag, needsSchema: flag, sharedState: flag, sameJob: flag })
    .optional(),
});

/** Each is loaded in a child process, since a module may exit or spin as it loads. */
export async function describePlugins(
  files: readonly string[],
  signal?: AbortSignal,
): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  if (files.length === 0) return plugins;
  await using supervisor = new ProcessSupervisor({ signal });
  const reader = await new Launcher(supervisor).client(THIS_BUN);
  for (const file of files) {
    const refuse = (why: string): InputError => new InputError(`The plug-in ${file}: ${why}.`);
    if (!existsSync(file)) throw refuse("no such file");
    const path = resolve(file);
    const facts = pluginFacts.safeParse(
      await reader.request("describePlugin", { path }).catch((error) => {
        throw refuse(messageOf(error));
      }),
    );
    if (!facts.success) {
      const [issue] = facts.error.issues;
      throw refuse(`${issue?.path.join(".")}: ${issue?.message}`);
    }
    const { name } = facts.data;
    if (name === BASELINE || name === "all") throw refuse(`the name "${name}" is reserved`);
    const namesake = plugins.find((plugin) => plugin.name === name);
    if (namesake && namesake.path !== path)
      throw refuse(`${namesake.path} has the name "${name}" too`);
    if (!namesake) plugins.push({ ...facts.data, path });
  }
  return plugins;
}

/** The baseline first, then the named formats, then each plug-in that no name has brought in. */
export function chooseFormats(
  names: readonly string[],
  plugins: readonly Plugin[],
): PlannedFormat[] {
  const known = [...new Set([...BUILT_IN_FORMATS, ...plugins].map(({ name }) => name))];
  const named = names.flatMap((name) => {
    const [base, ...suffixes] = name.split("+");
    return base === "all" ? known.map((each) => [each, ...suffixes].join("+")) : [name];
  });
  const unnamed = plugins
    .map(({ name }) => name)
    .filter((name) => !named.some((other) => other.split("+")[0] === name));

  return [...new Set([BASELINE, ...named, ...unnamed])].map((name) => {
    const spec = parseFormatName(name, known);
    const plugin = plugins.find((candidate) => candidate.name === spec.base);
    const builtIn = plugin ? undefined : BUILT_IN_FORMATS.find((one) => one.name === spec.base);
    const { traits } = withStages({ ...plugin, ...builtIn } as Format, spec.stages);
    return {
      name,
      spec: { ...spec, pluginPath: plugin?.path },
      traits: { ...traits, sameJob: traits?.sameJob ?? true },
      libraries: [
        ...(builtIn?.libraries ?? []),
        ...spec.stages.flatMap((stage) => stageNamed(stage).libraries ?? []),
      ],
    };
  });
}
