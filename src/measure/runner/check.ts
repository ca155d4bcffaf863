import type { Case } from "../../result/result.ts";
import type { Pilot } from "../plan/budget.ts";
import { CaseError, type CasePlan, specOf } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import { phasesOf } from "../plan/slices.ts";
import { isFullRun } from "../plan/suites.ts";
import { type Phase, storeId, WINDOW_BYTES } from "../protocol/case.ts";
import type { Verified } from "../protocol/client.ts";
import { startRelay } from "../transport/relay.ts";
import type { WireBytes } from "../transport/socket.ts";
import { serverOf } from "./assemble.ts";
import { CaseProcesses } from "./case-processes.ts";
import { findPipeline, type Pipeline } from "./pipeline.ts";
import type { Session } from "./session.ts";
import { perMessage, type Sized } from "./sizes.ts";
import { warmUp } from "./warm-up.ts";

/** What is known of a case before any timing. */
export interface Check {
  /** In a batch, a sample has its share of its frame. */
  sampleSizes: number[];
  facts: Partial<Case>;
  verified: Verified;
  redisBytes: number;
  pilot: Pilot;
  /** Present for someone else's server. */
  pipeline?: Pipeline;
}

/** Browsers split a long message into several frames, which adds a few header bytes. */
const FRAMING_TOLERANCE = 0.0005;
/** Builds of zlib differ, but by less than this. Beyond it, some messages went uncompressed. */
const DEFLATE_TOLERANCE = 1.2;

/**
 * Sends every sample across the case's real connection and compares what comes back. These
 * processes are not the timed ones, whose JIT state and peak memory the check would distort.
 */
export function check(
  session: Session,
  plan: CasePlan,
  samplesPath: string,
  sized: Sized,
): Promise<Check> {
  const { sizes, facts: sizeFacts } = sized;
  const { settings } = session;
  const { batch, url, codecOnly } = settings;
  const processes = new CaseProcesses(session, plan, specOf(plan, samplesPath, batch));
  const sampleSizes = plan.workload.samples.map(
    (_, at) => (sizes.frameSizes[Math.floor(at / batch)] as number) / batch,
  );
  const samples = sampleSizes.length;
  return processes.guard(async () => {
    await processes.start();
    const pipeline = url ? await probeLink(processes, sampleSizes, settings) : undefined;
    const window = pipeline?.window ?? settings.window;
    const verified = codecOnly ? {} : await verifyOnePass(processes, plan, window);
    const server = serverOf(plan);
    const facts = {
      ...sizeFacts,
      ...socketFacts(plan, sized, verified, processes.listening?.compressionSetting),
      server: server && { ...server, ...processes.serverFacts },
      window: pipeline?.window,
    };
    const redisBytes = plan.client === "http" ? await storedBytes(processes, samples, batch) : 0;
    const count = Math.min(window, Math.ceil(WINDOW_BYTES / (facts.bytes?.mean || 1)));
    if (samples < count && !codecOnly) await processes.client.request("verify", { count });

    processes.passedCheck = true;
    const pilotsSocket = !codecOnly && !pipeline && plan.messages === undefined;
    if (pilotsSocket) await processes.connect();
    const phases = phasesOf(plan.scenario, { codecOnly: !pilotsSocket }, plan.server.timesItself);
    const pilot: Pilot = {
      ...(pipeline && { roundTrip: pipeline.messageNs, latency: pipeline.latencyNs / batch }),
    };
    const subject = { samples, batch, brief: { messages: Infinity } };
    const needless: Phase[] = isFullRun(plan.messages, settings.quick) ? ["encode", "decode"] : [];
    for (const phase of phases.filter((one) => one !== "floor" && !needless.includes(one))) {
      pilot[phase] = (await warmUp(processes, phase, subject)).messageNs;
    }
    await processes.stop();
    return { sampleSizes, verified, facts, redisBytes, pilot, pipeline };
  });
}

/** Unless the user set the window, it may grow until it fills the link. */
async function probeLink(
  processes: CaseProcesses,
  sampleSizes: number[],
  { batch, window, maxWindow }: Settings,
): Promise<Pipeline> {
  await processes.connect({ window: maxWindow });
  return findPipeline(processes, sampleSizes, { batch, usualWindow: window, maxWindow });
}

/** What Redis holds per message, after one pass. */
async function storedBytes({ server }: CaseProcesses, samples: number, batch: number) {
  const length = Math.ceil(samples / batch);
  const storeIds = Array.from({ length }, (_, frame) => storeId(frame * batch));
  return ((await server?.request("usage", { storeIds }))?.storeBytes ?? 0) / samples;
}

/** One pass on one fresh connection, so that a compressor has seen none of it before. */
async function verifyOnePass(
  processes: CaseProcesses,
  { client }: CasePlan,
  window: number,
): Promise<Verified> {
  const { listening } = processes;
  const relay = client === "native" && listening ? await startRelay(listening.port) : undefined;
  try {
    await processes.connect(client === "http" ? {} : { connections: 1, port: relay?.port, window });
    const before = relay?.wireBytes();
    const verified = await processes.client.request("verify", {});
    const after = relay?.wireBytes();
    if (!before || !after) return verified;
    await processes.connect({ connections: 1 });
    const wireBytes = {
      sent: after.sent - before.sent,
      received: after.received - before.received,
    };
    return { ...verified, wireBytes };
  } finally {
    relay?.close();
  }
}

function socketFacts(
  { workload, scenario, format, client, runtime }: CasePlan,
  { framedBytes, deflatedBytes }: Sized,
  { wireBytes: counted, extensions = "" }: Verified,
  serverSetting: string | undefined,
): Pick<Case, "wireBytes" | "socketCompression"> {
  if (!counted) return {};
  // A scenario's own requests are not the workload's traffic.
  const ownTraffic = scenario.request ? { ...counted, sent: 0 } : counted;
  const wireBytes = perMessage(ownTraffic, workload.samples.length);
  if (!format.spec.compression) return { wireBytes };
  if (!extensions.includes("permessage-deflate")) {
    throw new CaseError("unsupported", "the client and the server did not agree on compression");
  }
  // Only the native clients of Bun and Node compress some messages and not others.
  const whole = client === "native" && runtime.kind !== "chromium" ? deflatedBytes : undefined;
  const compresses = (direction: keyof WireBytes): boolean =>
    Math.abs(counted[direction] / framedBytes[direction] - 1) > FRAMING_TOLERANCE &&
    counted[direction] <= (whole?.[direction] ?? Infinity) * DEFLATE_TOLERANCE;
  const socketCompression = {
    contextTakeover: !extensions.includes("server_no_context_takeover"),
    sent: compresses(scenario.request ? "received" : "sent"),
    received: compresses("received"),
    serverSetting,
  };
  return { wireBytes, socketCompression };
}
