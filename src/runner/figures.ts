import { BASELINE, type Case, type Estimate, type Interval } from "../result/result.ts";
import { sum } from "../stats/interval.ts";
import { meanLatencyNs, pooledPercentilesUs } from "../stats/latency.ts";
import { pairedRatio, rankAmong, type SliceTimes, timePerMessage } from "../stats/paired.ts";
import type { LogName } from "../worker/driver.ts";
import type { Phase, Turn } from "../worker/protocol.ts";
import type { Trial } from "./plan.ts";
import type { AtEachEnd, Run, Slice } from "./schedule.ts";

/** The cases of one workload that finished every run. */
export type Field = ReadonlyMap<Trial, readonly Run[]>;

export interface Figures {
  values: Partial<Case>;
  /** The figures whose ratio to JSON had to be taken from sums. */
  withPauses: string[];
}

/** An end is the bottleneck when it is busy for at least this share of the time. */
const BUSY = 0.6;
/** Ends whose shares are closer than this are equally to blame. */
const EVENLY_BUSY = 0.1;

export function timesOf(runs: readonly Run[], ...phases: Phase[]): SliceTimes {
  return runs.map(({ slices }) =>
    (slices[phases[0] as Phase] ?? []).map((_, at) =>
      sum(phases.map((phase) => slices[phase]?.[at]?.elapsedNs ?? 0)),
    ),
  );
}

/** Turns one case's raw slices into its estimates, ratios and ranks. */
export function figuresOf(
  trial: Trial,
  field: Field,
  timetable: readonly Turn[],
  redisBytes: number,
  batch: number,
): Figures {
  const runs = field.get(trial) as Run[];
  const withPauses: string[] = [];
  const messagesIn = (phase: Phase): number =>
    sum(timetable.filter((turn) => turn.phase === phase).map(({ count }) => count));

  const estimate = (name: string, times: Times, messages: number): Estimate => {
    const { value, pauses } = compare(trial, field, times, messages);
    if (pauses) withPauses.push(name);
    return value;
  };
  const ofPhases = (name: string, ...phases: Phase[]): Estimate =>
    estimate(name, (of) => timesOf(of, ...phases), messagesIn(phases[0] as Phase));

  const loadPhases = (["roundTrip", "paced", "post", "get"] as const).filter(messagesIn);
  const messages = messagesIn(loadPhases[0] as Phase);
  const sent = messages * runs.length;
  const load = slicesOf(runs, loadPhases);
  const elapsedNs = sum(load.map((slice) => slice.elapsedNs));
  const cpuNs = totalAtEachEnd(load.map((slice) => slice.cpuNs));

  const values: Partial<Case> = {
    sent,
    received: sum(load.map(({ received = 0 }) => received)),
    encodeNs: ofPhases("serialize", "encode"),
    decodeNs: ofPhases("deserialize", "decode"),
    codecNs: ofPhases("codec time", "encode", "decode"),
    cpuNs: scaled(cpuNs, 1 / sent),
    peakRssBytes: peakAtEachEnd(runs),
    bottleneck: bottleneckOf(cpuNs, elapsedNs, loadPhases.includes("paced")),
  };

  if (loadPhases.includes("post")) {
    const http = (phase: "post" | "get"): NonNullable<Case["store"]>["get"] => {
      const requestNs = ofPhases(phase.toUpperCase(), phase);
      const latencyUs = pooledPercentilesUs(logsOf(runs, phase));
      return { requestsPerSecond: 1e9 / (requestNs.value * batch), requestNs, latencyUs };
    };
    values.store = { post: http("post"), get: http("get"), redisBytes };
    return { values, withPauses };
  }

  values.latencyUs = pooledPercentilesUs(logsOf(runs, "latency"));
  if (loadPhases.includes("paced")) {
    const meanLatencies: Times = (of) => logsOf(of, "latency").map((log) => [meanLatencyNs(log)]);
    const cpuTotals: Times = (of) =>
      slicesOf(of, ["paced"]).map(({ cpuNs }) => [(cpuNs?.client ?? 0) + (cpuNs?.server ?? 0)]);
    values.paced = {
      reachedRate: (sent * 1e9) / elapsedNs,
      latenessUs: pooledPercentilesUs(logsOf(runs, "lateness")),
      meanLatencyNs: estimate("latency", meanLatencies, 1),
      totalCpuNs: values.cpuNs && estimate("CPU", cpuTotals, messages),
    };
  } else {
    values.roundTripNs = ofPhases("round trip", "roundTrip");
    const floorMessages = messagesIn("floor");
    if (floorMessages) values.floorNs = timePerMessage(timesOf(runs, "floor"), floorMessages).value;
  }
  return { values, withPauses };
}

type Times = (runs: readonly Run[]) => SliceTimes;

function compare(
  trial: Trial,
  field: Field,
  times: Times,
  messages: number,
): { value: Estimate; pauses: boolean } {
  const timesFor = (one: Trial): SliceTimes => times(field.get(one) as Run[]);
  const own = timesFor(trial);
  const trials = [...field.keys()];
  const sameRuntime = trials.filter(({ runtime }) => runtime === trial.runtime);
  const json = sameRuntime.find(({ format }) => format.name === BASELINE);
  const onBun = trials.find(
    ({ format, runtime }) => format === trial.format && runtime.kind === "bun",
  );
  const vsJson = json && pairedRatio(own, timesFor(json));
  const bare = ({ value, low, high }: Interval): Interval => ({ value, low, high });
  return {
    value: {
      ...timePerMessage(own, messages),
      rank: rankAmong(own, sameRuntime.filter((rival) => rival !== trial).map(timesFor)),
      vsJson: vsJson && bare(vsJson),
      vsBun: onBun && onBun !== trial ? bare(pairedRatio(own, timesFor(onBun))) : undefined,
    },
    pauses: vsJson?.fromSums ?? false,
  };
}

function slicesOf(runs: readonly Run[], phases: readonly Phase[]): Slice[] {
  return runs.flatMap(({ slices }) => phases.flatMap((phase) => slices[phase] ?? []));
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

function totalAtEachEnd(parts: readonly (AtEachEnd | undefined)[]): AtEachEnd {
  return combineEnds(parts, sum);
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
