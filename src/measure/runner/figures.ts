import { BASELINE, type Case, type Estimate, type Interval } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import type { CasePlan } from "../plan/plan.ts";
import type { Phase, Slice } from "../protocol/case.ts";
import type { LogName } from "../protocol/client.ts";
import { meanLatencyNs, pooledPercentilesUs } from "../stats/latency.ts";
import {
  driftsApart,
  pairedRatio,
  rankAmong,
  type SliceTimes,
  timePerMessage,
} from "../stats/paired.ts";
import type { AtEachEnd, Run, Timing } from "./schedule.ts";

/** The cases of one workload that finished every run. */
type RunsByCase = ReadonlyMap<CasePlan, readonly Run[]>;

export interface Figures {
  values: Partial<Case>;
  /** What the server measured of itself. */
  server: Partial<NonNullable<Case["server"]>>;
  /** A ratio to JSON had to be taken from sums. */
  pauses: boolean;
  /** A ratio to JSON moved the same way during every run. */
  drifts: boolean;
}

/** An end is the bottleneck when it is busy for at least this share of the time. */
const BUSY = 0.6;
/** Ends whose shares are closer than this are equally to blame. */
const EVENLY_BUSY = 0.1;

function timesOf(runs: readonly Run[], ...phases: Phase[]): SliceTimes {
  return runs.map(({ timings }) =>
    (timings[phases[0] as Phase] ?? []).map((_, at) =>
      sum(phases.map((phase) => timings[phase]?.[at]?.elapsedNs ?? 0)),
    ),
  );
}

/** Turns one case's raw slices into its estimates, ratios and ranks. */
export function figuresOf(
  plan: CasePlan,
  runsByCase: RunsByCase,
  slices: readonly Slice[],
  redisBytes: number,
  batch: number,
): Figures {
  const runs = runsByCase.get(plan) as Run[];
  const flags = { pauses: false, drifts: false };
  const messagesIn = (phase: Phase): number =>
    sum(slices.filter((slice) => slice.phase === phase).map(({ count }) => count));

  const estimate = (times: Times, messages: number): Estimate => {
    const { value, pauses, drifts } = compare(plan, runsByCase, times, messages);
    flags.pauses ||= pauses;
    flags.drifts ||= drifts;
    return value;
  };
  const ofPhases = (...phases: Phase[]): Estimate =>
    estimate((of) => timesOf(of, ...phases), messagesIn(phases[0] as Phase));
  const codecOf = (encode: Phase, decode: Phase) => ({
    encodeNs: ofPhases(encode),
    decodeNs: ofPhases(decode),
    codecNs: ofPhases(encode, decode),
  });

  const codec = codecOf("encode", "decode");
  const serverTimed = plan.server.timesItself && messagesIn("serverEncode") > 0;
  const server: Figures["server"] = serverTimed ? codecOf("serverEncode", "serverDecode") : {};
  const loadPhases = (["roundTrip", "paced", "post", "get"] as const).filter(messagesIn);
  if (!loadPhases[0]) return { values: codec, server, ...flags };
  const messages = messagesIn(loadPhases[0]);
  const sent = messages * runs.length;
  const load = timingsOf(runs, loadPhases);
  const elapsedNs = sum(load.map((timing) => timing.elapsedNs));
  const cpuNs = combineEnds(
    load.map((timing) => timing.cpuNs),
    sum,
  );

  server.cpuNs = cpuNs.server && cpuNs.server / sent;
  const values: Partial<Case> = {
    sent,
    received: sum(load.map(({ received = 0 }) => received)),
    ...codec,
    cpuNs: scaled(cpuNs, 1 / sent),
    peakRssBytes: peakAtEachEnd(runs),
    bottleneck: bottleneckOf(cpuNs, elapsedNs, loadPhases.includes("paced")),
  };

  if (loadPhases.includes("post")) {
    const http = (phase: "post" | "get"): NonNullable<Case["store"]>["get"] => {
      const requestNs = ofPhases(phase);
      const latencyUs = pooledPercentilesUs(logsOf(runs, phase));
      return { requestsPerSecond: 1e9 / (requestNs.value * batch), requestNs, latencyUs };
    };
    values.store = { post: http("post"), get: http("get"), redisBytes };
    return { values, server, ...flags };
  }

  values.latencyUs = pooledPercentilesUs(logsOf(runs, "latency"));
  if (loadPhases.includes("paced")) {
    const meanLatencies: Times = (of) => logsOf(of, "latency").map((log) => [meanLatencyNs(log)]);
    const cpuTotals: Times = (of) =>
      timingsOf(of, ["paced"]).map(({ cpuNs }) => [(cpuNs?.client ?? 0) + (cpuNs?.server ?? 0)]);
    values.paced = {
      reachedRate: (sent * 1e9) / elapsedNs,
      latenessUs: pooledPercentilesUs(logsOf(runs, "lateness")),
      meanLatencyNs: estimate(meanLatencies, 1),
      totalCpuNs: values.cpuNs && estimate(cpuTotals, messages),
    };
  } else {
    values.roundTripNs = ofPhases("roundTrip");
    const floorMessages = messagesIn("floor");
    if (floorMessages) values.floorNs = timePerMessage(timesOf(runs, "floor"), floorMessages).value;
  }
  return { values, server, ...flags };
}

/** For each phase, the messages in each slice; and for each run, what each slice took. */
export interface RawCase {
  messages: Record<string, number[]>;
  runs: (Omit<Run, "timings"> & { elapsedNs: Record<string, number[]> })[];
}

export function rawOf(slices: readonly Slice[], runs: readonly Run[]): RawCase {
  const byPhase = <T>(groups: Partial<Record<string, T[]>>, figure: (item: T) => number) =>
    Object.fromEntries(
      Object.entries(groups).map(([phase, items = []]) => [phase, items.map(figure)]),
    );
  return {
    messages: byPhase(
      Object.groupBy(slices, ({ phase }) => phase),
      ({ count }) => count,
    ),
    runs: runs.map(({ timings, ...totals }) => ({
      ...totals,
      elapsedNs: byPhase(timings, ({ elapsedNs }) => Math.round(elapsedNs)),
    })),
  };
}

type Times = (runs: readonly Run[]) => SliceTimes;

function compare(
  plan: CasePlan,
  runsByCase: RunsByCase,
  times: Times,
  messages: number,
): { value: Estimate; pauses: boolean; drifts: boolean } {
  const timesFor = (one: CasePlan): SliceTimes => times(runsByCase.get(one) as Run[]);
  const own = timesFor(plan);
  const plans = [...runsByCase.keys()];
  const rivals = plans.filter(
    ({ runtime, server }) => runtime === plan.runtime && server === plan.server,
  );
  const json = rivals.find(isBaseline);
  const onBun = plans.find(
    (one) =>
      one.runtime.kind === "bun" &&
      one.format === plan.format &&
      one.library === plan.library &&
      (!one.server.chosen || one.server === plan.server),
  );
  const vsJson = json && pairedRatio(own, timesFor(json));
  const bare = ({ value, low, high }: Interval): Interval => ({ value, low, high });
  return {
    value: {
      ...timePerMessage(own, messages),
      rank: rankAmong(own, rivals.filter((rival) => rival !== plan).map(timesFor)),
      vsJson: vsJson && bare(vsJson),
      vsBun: onBun && onBun !== plan ? bare(pairedRatio(own, timesFor(onBun))) : undefined,
    },
    pauses: vsJson?.fromSums ?? false,
    drifts: json !== undefined && driftsApart(own, timesFor(json)),
  };
}

/** With a server in another language, JSON by that language's standard library. */
function isBaseline({ format, server, library }: CasePlan): boolean {
  const standard = server.external?.description.libraries.find((one) => one.format === BASELINE);
  return format.name === BASELINE && library === (standard?.library ?? library);
}

function timingsOf(runs: readonly Run[], phases: readonly Phase[]): Timing[] {
  return runs.flatMap(({ timings }) => phases.flatMap((phase) => timings[phase] ?? []));
}

function logsOf(runs: readonly Run[], name: LogName): string[] {
  return runs.flatMap(({ logs }) => logs[name] ?? []);
}

function combineEnds(
  parts: readonly (AtEachEnd | undefined)[],
  combine: (values: number[]) => number,
): AtEachEnd {
  const at = (end: keyof AtEachEnd): number | undefined => {
    const values = parts.flatMap((part) => part?.[end] ?? []);
    return values.length > 0 ? combine(values) : undefined;
  };
  return { client: at("client"), server: at("server") };
}

function peakAtEachEnd(runs: readonly Run[]): Case["peakRssBytes"] {
  const peaks = runs.map((run) => run.peakRssBytes);
  return scaled(
    combineEnds(peaks, (values) => Math.max(...values)),
    1,
  );
}

/** A browser tells neither its CPU time nor its memory, and then there is no figure. */
function scaled({ client, server }: AtEachEnd, factor: number): Case["cpuNs"] {
  if (client === undefined) return undefined;
  return { client: client * factor, server: server === undefined ? undefined : server * factor };
}

export function bottleneckOf(
  cpuNs: AtEachEnd,
  elapsedNs: number,
  paced: boolean,
): Case["bottleneck"] {
  const client = (cpuNs.client ?? 0) / elapsedNs;
  const server = (cpuNs.server ?? 0) / elapsedNs;
  if (Math.max(client, server) >= BUSY) {
    if (Math.abs(client - server) < EVENLY_BUSY) return "both";
    return client > server ? "client" : "server";
  }
  // Unpaced, an end with time to spare was waiting for the end that cannot be seen.
  if (!paced && cpuNs.client === undefined && cpuNs.server !== undefined) return "client";
  if (!paced && cpuNs.server === undefined && cpuNs.client !== undefined) return "server";
  return "neither";
}
