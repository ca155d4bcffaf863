import { InputError, unknownName } from "../errors.ts";
import { BUILT_IN_WORKLOADS } from "../inputs/built-in/index.ts";
import { loadFileWorkloads } from "../inputs/files/index.ts";
import {
  DEFAULT_FORMATS,
  FILE_FORMATS,
  STORE_FORMATS,
  SUITES,
  type Suite,
} from "../inputs/suites.ts";
import type { Workload } from "../inputs/workload.ts";
import type { Launcher } from "../process/launcher.ts";
import { chooseFormats, readPlugins } from "../runner/formats.ts";
import type { Study } from "../runner/plan.ts";
import { flagOf, type Options } from "./options.ts";

const STORE_CONNECTIONS = 100;
const QUICK_SHARE = 0.4;
const FILE_FLAGS = ["schema", "type", "protoPath", "single", "direction", "kind"] as const;

/** The user's files, then the built-in workloads that the options name. */
export async function loadWorkloads(files: string[], options: Options): Promise<Workload[]> {
  const strayFlag = files.length === 0 && FILE_FLAGS.find((name) => options[name] !== undefined);
  if (strayFlag) {
    throw new InputError(`${flagOf(strayFlag)} describes a file of messages. Name the file too.`);
  }
  const builtIn = builtInNames(files, options).map((name) => {
    const found = BUILT_IN_WORKLOADS.find((workload) => workload.name === name);
    if (found) return found.load();
    const valid = BUILT_IN_WORKLOADS.map((workload) => workload.name);
    throw unknownName("workload", name, valid);
  });
  const own = files.length > 0 ? await loadFileWorkloads(files, options) : [];
  const clash = own.find(({ name }) => builtIn.some((workload) => workload.name === name));
  if (clash)
    throw new InputError(`The file ${clash.name} has a built-in workload's name. Rename it.`);
  return [...own, ...builtIn];
}

export async function planStudies(
  launcher: Launcher,
  workloads: readonly Workload[],
  options: Options,
): Promise<Study[]> {
  const plugins = await readPlugins(launcher, options.codec ?? []);
  return workloads.map((workload) => {
    const suite = workload.capture
      ? undefined
      : SUITES.find((candidate) => candidate.workloads.includes(workload.name));
    const ownScenario = suite?.scenario ?? "echo";
    const scenario = options.scenario ?? ownScenario;
    const formats = options.format ?? defaultFormats(suite, scenario === "store");
    const count = suite?.messages;
    const isOwnLoad = scenario === ownScenario || scenario === "decode";
    const keepsCount = isOwnLoad && !options.rate && !options.url;
    return {
      workload,
      formats: chooseFormats(formats, plugins),
      scenario,
      connections: options.connections ?? (scenario === "store" ? STORE_CONNECTIONS : 1),
      messages: keepsCount && count ? count * (options.quick ? QUICK_SHARE : 1) : undefined,
    };
  });
}

function defaultFormats(suite: Suite | undefined, isStore: boolean): string[] {
  if (isStore) return STORE_FORMATS;
  if (!suite) return FILE_FORMATS;
  return suite.scenario === "store" ? DEFAULT_FORMATS : suite.formats;
}

/** A workload that is named narrows its suite to itself. */
function builtInNames(files: readonly string[], options: Options): string[] {
  const named = options.workload ?? [];
  const usualSuite = options.scenario === "store" ? "store" : "websocket";
  const suiteNames = options.suite ?? (files.length + named.length > 0 ? [] : [usualSuite]);
  const suites = suiteNames.flatMap((name) => {
    const found = SUITES.filter((suite) => name === "all" || suite.name === name);
    if (found.length > 0) return found;
    throw unknownName("suite", name, [...SUITES.map((suite) => suite.name), "all"]);
  });
  const whole = suites.filter(({ workloads }) => !named.some((name) => workloads.includes(name)));
  return [...new Set([...whole.flatMap(({ workloads }) => workloads), ...named])];
}
