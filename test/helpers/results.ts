import { pairedRatio, rankAmong, timePerMessage } from "../../src/measure/stats/paired.ts";
import { evenFlow } from "../../src/result/deployment.ts";
import { resultSchema } from "../../src/result/result.ts";
import { tCritical } from "../../src/support/statistics.ts";

const DEFAULTS = { bytes: 100, codecNs: 1000, roundTripNs: 3000, margin: 0.03 };

/** One slice per run, scattered so that the interval of their mean is `margin` wide. */
function slicesOf(ns, margin, runs) {
  const offsets = Array.from({ length: runs }, (_, run) => run - (runs - 1) / 2);
  const standardError = Math.sqrt((runs + 1) / 12);
  const step = runs > 1 ? Math.log(1 + margin) / (tCritical(runs - 1) * standardError) : 0;
  const factors = offsets.map((offset) => Math.exp(offset * step));
  const mean = factors.reduce((a, b) => a + b) / runs;
  return factors.map((factor) => [(ns * factor) / mean]);
}

/** Estimates by the product's statistics. Only the case itself scatters, so its ratios have its margin. */
function estimator(specs, runs) {
  return (spec, timeOf) => {
    const times = (of) => slicesOf(timeOf(of), of === spec ? spec.margin : 0, runs);
    const alike = specs.filter((other) => other.workload === spec.workload && !other.status);
    const rivals = alike.filter((other) => other.runtime === spec.runtime);
    const json = rivals.find(({ format }) => format === "json");
    const onBun = alike.find(({ runtime, format }) => runtime === "bun" && format === spec.format);
    const own = times(spec);
    return {
      ...timePerMessage(own, 1),
      rank: rankAmong(own, rivals.filter((rival) => rival !== spec).map(times)),
      vsJson: json && pairedRatio(own, times(json)),
      vsBun: onBun && onBun !== spec ? pairedRatio(own, times(onBun)) : undefined,
    };
  };
}

function serverOf(spec, estimate) {
  const time = (share) => estimate(spec, ({ server }) => (server?.codecNs ?? 1) * share);
  return { ...spec.server, encodeNs: time(0.4), decodeNs: time(0.6), codecNs: time(1) };
}

function within(value, margin) {
  return { value, low: value / (1 + margin), high: value * (1 + margin) };
}

function percentiles(p50) {
  return { p50, p99: p50 * 2, p999: p50 * 5, max: p50 * 20 };
}

function timings(spec, estimate, { scenario, rate }) {
  const time = (timeOf) => estimate(spec, timeOf);
  const whole = time((s) => s.roundTripNs);
  const codec = {
    encodeNs: time((s) => s.codecNs * 0.4),
    decodeNs: time((s) => s.codecNs * 0.6),
    codecNs: time((s) => s.codecNs),
  };
  const latencyUs = percentiles(40 + spec.roundTripNs / 1000);
  if (scenario === "store") {
    const http = (requestNs) => ({
      requestsPerSecond: 1e9 / requestNs.value,
      requestNs,
      latencyUs,
    });
    const get = time((s) => s.getNs ?? s.roundTripNs);
    const store = { post: http(whole), get: http(get), redisBytes: spec.bytes + 56 };
    return { ...codec, store, wireBytes: undefined };
  }
  const cpuOf = (s) => s.cpuNs ?? { client: s.roundTripNs, server: s.roundTripNs / 3 };
  const socket = {
    ...codec,
    latencyUs,
    cpuNs: cpuOf(spec),
    peakRssBytes: { client: 80e6, server: 40e6 },
    bottleneck: "client",
  };
  if (rate) {
    const totalCpuNs = time((s) => cpuOf(s).client + cpuOf(s).server);
    const paced = {
      reachedRate: rate,
      latenessUs: percentiles(5),
      meanLatencyNs: whole,
      totalCpuNs,
    };
    return { ...socket, paced };
  }
  const floorNs = scenario === "echo" ? Math.max(0, spec.roundTripNs - spec.codecNs) : undefined;
  return { ...socket, roundTripNs: whole, floorNs };
}

/**
 * A valid result from a few numbers per case: `format`, `bytes`, `codecNs`, `roundTripNs` (under a
 * rate the mean latency, in a store the POST), `loadNs` and the `margin` of its intervals. `with` overrides
 * fields of the finished case, `facts` those of every workload.
 */
export function buildResult(
  caseSpecs,
  { scenario = "echo", facts, warnings = [], ...options } = {},
) {
  const specs = caseSpecs.map((spec) => ({
    workload: "feed",
    runtime: "bun",
    ...DEFAULTS,
    ...spec,
  }));
  const isRun = options.command !== "sizes";
  const runs = isRun ? (options.runs ?? 5) : undefined;
  const estimate = estimator(specs, runs);
  const cases = specs.map((spec) => {
    const { workload, format, runtime, status = "ok", reason, bytes } = spec;
    const id = [workload, format, runtime, spec.server?.library].filter(Boolean).join("/");
    const traits = { standard: true, ...spec.traits };
    const stack = spec.stack ?? spec.server?.name ?? runtime;
    const identity = {
      id,
      workload,
      format,
      runtime,
      stack,
      scenario,
      client: "ws",
      samples: 1000,
    };
    if (status !== "ok")
      return {
        ...identity,
        traits,
        status,
        reason,
        server: spec.server && { name: spec.server.name, library: spec.server.library },
      };
    const wire = spec.wireBytes ?? bytes + 2;
    return {
      ...identity,
      traits,
      status,
      fidelity: spec.fidelity ?? { level: "exact" },
      bytes: { first: bytes, mean: bytes, min: bytes, max: bytes },
      wireBytes: { sent: scenario === "broadcast" ? 0 : wire + 4, received: wire },
      socketCompression: spec.socketCompression,
      serverBytesPerConnection: spec.serverBytesPerConnection,
      egress: { wireBytes: wire, payloadBytes: bytes, maxBytes: spec.maxBytes ?? wire },
      textFrames: /^json(\+ws|$)/.test(format),
      flows: spec.flows ?? { plain: evenFlow(wire, spec.maxBytes ?? wire) },
      load: spec.loadNs && {
        connections: 200,
        cpuNs: within(spec.loadNs, spec.margin),
        ...spec.load,
      },
      server: spec.server && serverOf(spec, estimate),
      ...(isRun && timings(spec, estimate, { scenario, rate: options.rate })),
      ...spec.with,
    };
  });
  return resultSchema.parse({
    formatVersion: 1,
    wirebench: "0.1.0",
    startedAt: "2026-01-02T03:04:05.000Z",
    seed: 1,
    options: { command: "run", batch: 1, ...options, runs },
    environment: {
      cpu: "Test CPU",
      cores: 2,
      memoryBytes: 8e9,
      os: "linux",
      runtimes: { bun: "1.5.0" },
      libraries: { protobufjs: "8.8.1" },
      nativeAddons: { "msgpackr on bun": true },
    },
    workloads: [...new Set(specs.map(({ workload }) => workload))].map((name) => ({
      name,
      source: "file",
      schemaSource: "inferred",
      digest: "abc",
      traffic: {
        received: { messages: 1000, frames: 1000, bytes: 1000 * (specs[0]?.bytes ?? 0) },
        sent: { messages: 0, frames: 0, bytes: 0 },
      },
      samples: 1000,
      ...(isRun && { messages: 100_000, connections: 1 }),
      ...facts,
    })),
    cases,
    warnings,
  });
}

export const JSON_CASE = { format: "json" };
export const BINARY = {
  format: "binary",
  traits: { standard: false, needsSchema: true },
  bytes: 40,
  codecNs: 200,
  roundTripNs: 1500,
};
export const PROTOBUF = {
  format: "protobuf",
  traits: { needsSchema: true },
  bytes: 50,
  codecNs: 600,
  roundTripNs: 2400,
};
export const MSGPACK = { format: "msgpack", bytes: 80, codecNs: 2000, roundTripNs: 4200 };
export const DEFLATED = {
  format: "json+ws-deflate",
  roundTripNs: 30_000,
  wireBytes: 20,
  serverBytesPerConnection: 270_000,
  socketCompression: {
    contextTakeover: true,
    sent: true,
    received: true,
    serverSetting: 'perMessageDeflate: { compress: "dedicated" }',
  },
};
export const FIELD = [JSON_CASE, BINARY, PROTOBUF, MSGPACK, DEFLATED];

export const HOSTILE_NAMES = [
  "<script>alert(1)</script>",
  '"><img src=x onerror=alert(1)>',
  "=cmd()",
  "a|b",
  "\u001b[31mred\u202e\n",
  "__proto__",
];

/** A result with hostile text wherever a user's words can reach. */
export function hostileResult() {
  const text = HOSTILE_NAMES.join(" ");
  const cases = [
    JSON_CASE,
    ...HOSTILE_NAMES.map((format, index) => ({
      ...BINARY,
      format,
      roundTripNs: 1000 + 200 * index,
    })),
    { format: "lossy", fidelity: { level: "lossy", path: text, note: text } },
    { format: "broken", status: "failed", reason: text },
  ];
  return buildResult(
    cases.map((spec) => ({ ...spec, workload: text })),
    { warnings: [text], deployment: { linkBitsPerSecond: 1e7, clients: 10, clientRate: 1 } },
  );
}
