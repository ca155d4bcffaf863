import { BUILT_IN_WORKLOADS } from "../../capture/built-in/index.ts";
import { loadFileWorkloads } from "../../capture/index.ts";
import type { Workload } from "../../capture/workload.ts";
import { BUILT_IN_FORMATS } from "../../codec/formats/catalog.ts";
import { compresses, partsOf } from "../../codec/formats/format-name.ts";
import { BASELINE } from "../../result/result.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import { type Scenario, scenarioNamed } from "../scenarios/index.ts";
import { chooseFormats, type Plugin } from "./formats.ts";
import type { Options } from "./options.ts";
import type { ServerPlan, WorkloadPlan } from "./plan.ts";
import type { Settings } from "./settings.ts";
import { DEFAULT_FORMATS, FILE_FORMATS, QUICK_SHARE, SUITES, type Suite } from "./suites.ts";

const DEFAULT_SCENARIO = "echo";
/** An echo would not touch the libraries of a server in another language. */
const EXTERNAL_SCENARIO = "decode";

/** The user's files, then the built-in workloads that the options name. */
export async function loadWorkloads(options: Options): Promise<Workload[]> {
  const builtIn = builtInNames(options).map((name) => {
    const found = BUILT_IN_WORKLOADS.find((workload) => workload.name === name);
    if (found) return found.load();
    const valid = BUILT_IN_WORKLOADS.map((workload) => workload.name);
    throw unknownName("workload", name, valid);
  });
  const own = options.files?.length ? await loadFileWorkloads(options.files, options) : [];
  const clash = own.find(({ name }) => builtIn.some((workload) => workload.name === name));
  if (clash) {
    throw new InputError(`The file ${clash.name} has a built-in workload's name. Rename it.`);
  }
  return [...own, ...builtIn];
}

export function planWorkload(
  workload: Workload,
  plugins: readonly Plugin[],
  settings: Settings,
  servers: ServerPlan[] = [],
): WorkloadPlan {
  const suite = SUITES.find((one) => !workload.capture && one.workloads.includes(workload.name));
  const externals = servers.flatMap(({ external }) => external?.description ?? []);
  const asked = scenarioOf(
    settings,
    externals.length > 0 ? { scenario: EXTERNAL_SCENARIO } : suite,
  );
  // A server in another language broadcasts only under the load, which needs a capture.
  const onlyInLoad = asked.fansOut && externals.length > 0 && workload.capture;
  const scenario = onlyInLoad ? scenarioNamed(EXTERNAL_SCENARIO) : asked;
  const today = settings.today ?? workload.capture?.capturedFormat ?? BASELINE;
  const names = settings.format ?? [
    ...defaultFormats(scenario, suite),
    ...(workload.capture && scenario.transport === "websocket" ? oneSettingFrom(today) : []),
    ...externals
      .flatMap(({ libraries }) => libraries.map(({ format }) => format))
      .filter((format) => BUILT_IN_FORMATS.some(({ name }) => name === format)),
  ];
  const formats = chooseFormats([...names, today, ...impliedFormats(workload, settings)], plugins);
  const usual = scenarioOf({}, suite);
  // A suite's count suits its own load. Any of these takes many times longer for each message.
  const isSlower =
    scenario.transport !== usual.transport ||
    scenario.fansOut ||
    externals.length > 0 ||
    settings.rate !== undefined ||
    settings.url !== undefined ||
    settings.runtimes.some(({ kind }) => kind === "chromium") ||
    formats.some(({ spec }) => spec.compression);
  const ownCount = suite && suite.messages * (settings.quick ? QUICK_SHARE : 1);
  return {
    workload,
    formats,
    servers,
    scenario,
    sharedFeed: asked.fansOut,
    connections: settings.connections ?? scenario.defaults.connections,
    messages: settings.messages ?? (isSlower ? undefined : ownCount),
  };
}

/** Each workload takes several seconds, so `--quick` times only the capture with the most bytes. */
export function timedPlans(plans: WorkloadPlan[], { quick }: Settings): WorkloadPlan[] {
  const bytesOf = ({ workload: { capture } }: WorkloadPlan): number =>
    capture ? capture.traffic.received.bytes + capture.traffic.sent.bytes : 0;
  const [busiest] = plans.toSorted((a, b) => bytesOf(b) - bytesOf(a));
  return plans.filter((plan) => !quick || !plan.workload.capture || plan === busiest);
}

export function scenarioOf({ scenario }: Options, suite?: Pick<Suite, "scenario">): Scenario {
  return scenarioNamed(scenario ?? suite?.scenario ?? DEFAULT_SCENARIO);
}

function defaultFormats({ defaults }: Scenario, suite: Suite | undefined): string[] {
  return defaults.formats ?? (suite ? (suite.formats ?? DEFAULT_FORMATS) : FILE_FORMATS);
}

/** Today's codec without socket compression and with it, which is the cheapest change to make. */
function oneSettingFrom(today: string): string[] {
  const { base, stages } = partsOf(today);
  // Socket compression would take the place of a stage that compresses.
  const codec = [base, ...stages.filter((stage) => !compresses(stage))].join("+");
  return [codec, `${codec}+ws-deflate`];
}

/** What the capture shows, and what today's bill is where its compression is only assumed. */
function impliedFormats({ capture }: Workload, { advisedStack }: Settings): string[] {
  if (!capture) return [];
  const { capturedFormat, timeline } = capture;
  const isAssumed = timeline.showsCompression
    ? timeline.sockets.some(({ compression }) => compression?.source === "negotiated")
    : advisedStack?.compression?.byDefault;
  return [capturedFormat, ...(isAssumed ? oneSettingFrom(capturedFormat) : [])];
}

/** A workload that is named narrows its suite to itself. */
function builtInNames(options: Options): string[] {
  const { files = [], workload: named = [] } = options;
  const fallback = files.length + named.length > 0 ? [] : [scenarioOf(options).defaults.suite];
  const suites = (options.suite ?? fallback).flatMap((name) => {
    const found = SUITES.filter((suite) => name === "all" || suite.name === name);
    if (found.length > 0) return found;
    throw unknownName("suite", name, [...SUITES.map((suite) => suite.name), "all"]);
  });
  const whole = suites.filter(({ workloads }) => !named.some((name) => workloads.includes(name)));
  return [...new Set([...whole.flatMap(({ workloads }) => workloads), ...named])];
}
