import type { Case } from "../result/result.ts";
import { sum } from "../stats/interval.ts";
import { startRelay } from "../transport/relay.ts";
import type { WireBytes } from "../transport/socket.ts";
import type { Pilot, WarmUp } from "../worker/client.ts";
import type { Crossing } from "../worker/driver.ts";
import { type Job, WINDOW_BYTES } from "../worker/protocol.ts";
import type { Survey } from "../worker/survey.ts";
import { type Context, Pair } from "./pair.ts";
import { CaseError, type Trial } from "./plan.ts";
import { warmUps } from "./slices.ts";

/** What is known of a case before any timing. */
export interface Check {
  survey: Survey;
  facts: Pick<Case, "fidelity" | "bytes" | "wireBytes" | "socketCompression">;
  crossing: Crossing;
  redisBytes: number;
  pilot: Pilot;
}

const CODEC_PILOT: WarmUp[] = [
  { phase: "encode", messages: 1000, ms: 5 },
  { phase: "decode", messages: 1000, ms: 5 },
];

/** Browsers split a long message into several frames, which adds a few header bytes. */
const FRAMING_TOLERANCE = 0.0005;
/** Builds of zlib differ, but by less than this. Beyond it, some messages went uncompressed. */
const DEFLATE_TOLERANCE = 1.2;

/**
 * Sends every sample across the case's real connection and compares what comes back. These
 * processes are not the timed ones, whose JIT state and peak memory the check would distort.
 */
export async function check(
  context: Context,
  trial: Trial,
  job: Job,
  pilotsLoad: boolean,
): Promise<Check> {
  const pair = new Pair(context, trial, job, "unsupported");
  const { window, rate, batch } = context.settings;
  const samples = trial.study.workload.samples.length;
  return pair.guard(async () => {
    await pair.startWorker();
    // Only the native clients of Bun and Node compress some messages and not others.
    const mayCompressInPart = trial.client === "native" && trial.runtime.kind !== "chromium";
    const survey = await pair.worker.call("survey", pair.job, mayCompressInPart);
    await pair.load();
    const crossing = await crossOnce(pair, trial);
    const facts = {
      ...surveyFacts(survey, samples, batch),
      ...socketFacts(trial, survey, crossing, pair.listening?.compressionSetting),
    };
    const redisBytes = ((await pair.server?.call("redisBytes", samples, batch)) ?? 0) / samples;
    const windowful = Math.min(window, Math.ceil(WINDOW_BYTES / (facts.bytes?.mean || 1)));
    if (samples < windowful) await pair.worker.call("verify", windowful);

    if (pilotsLoad) await pair.connect();
    const steps = pilotsLoad
      ? warmUps({ scenario: job.scenario, paced: rate !== undefined }, Infinity)
      : CODEC_PILOT;
    const pilot = await pair.worker.call("warmUp", steps);
    await pair.stop();
    return { survey, crossing, facts, redisBytes, pilot };
  });
}

export function surveyFacts(
  { fidelity, frameSizes }: Survey,
  samples: number,
  batch: number,
): Pick<Case, "fidelity" | "bytes"> {
  const sizes = frameSizes.map((size, frame) => size / Math.min(batch, samples - frame * batch));
  const bytes = {
    first: sizes[0] as number,
    mean: sum(frameSizes) / samples,
    min: sizes.reduce((a, b) => Math.min(a, b)),
    max: sizes.reduce((a, b) => Math.max(a, b)),
  };
  return { fidelity, bytes };
}

export function perMessage({ sent, received }: WireBytes, samples: number): WireBytes {
  return { sent: sent / samples, received: received / samples };
}

/** One pass on one fresh connection, so that a compressor has seen none of it before. */
async function crossOnce(pair: Pair, { client }: Trial): Promise<Crossing> {
  const { listening } = pair;
  const relay = client === "native" && listening ? await startRelay(listening.port) : undefined;
  try {
    await pair.connect(client === "http" ? {} : { connections: 1, port: relay?.port });
    const before = relay?.wireBytes();
    const crossing = await pair.worker.call("verify");
    const after = relay?.wireBytes();
    if (!before || !after) return crossing;
    await pair.connect({ connections: 1 });
    const wireBytes = {
      sent: after.sent - before.sent,
      received: after.received - before.received,
    };
    return { ...crossing, wireBytes };
  } finally {
    relay?.close();
  }
}

function socketFacts(
  { study, format }: Trial,
  { framedBytes, deflatedBytes }: Survey,
  { wireBytes: counted, extensions = "" }: Crossing,
  serverSetting: string | undefined,
): Pick<Case, "wireBytes" | "socketCompression"> {
  if (!counted) return {};
  // In a broadcast the client sends only the harness's own requests to publish.
  const isBroadcast = study.scenario === "broadcast";
  const wireBytes = perMessage(
    isBroadcast ? { ...counted, sent: 0 } : counted,
    study.workload.samples.length,
  );
  if (!format.spec.compression) return { wireBytes };
  if (!extensions.includes("permessage-deflate")) {
    throw new CaseError("unsupported", "the client and the server did not agree on compression");
  }
  const compresses = (direction: keyof WireBytes): boolean =>
    Math.abs(counted[direction] / framedBytes[direction] - 1) > FRAMING_TOLERANCE &&
    counted[direction] <= (deflatedBytes?.[direction] ?? Infinity) * DEFLATE_TOLERANCE;
  const socketCompression = {
    contextTakeover: !extensions.includes("server_no_context_takeover"),
    sent: compresses(isBroadcast ? "received" : "sent"),
    received: compresses("received"),
    serverSetting,
  };
  return { wireBytes, socketCompression };
}
