import type { Pilot } from "../plan/budget.ts";
import { CaseError, type CasePlan, specOf } from "../plan/plan.ts";
import { phasesOf } from "../plan/slices.ts";
import { storeId, WINDOW_BYTES } from "../protocol/case.ts";
import type { Sizes, Verified } from "../protocol/client.ts";
import type { Case } from "../result/result.ts";
import { startRelay } from "../transport/relay.ts";
import type { WireBytes } from "../transport/socket.ts";
import { CaseProcesses } from "./case-processes.ts";
import type { Session } from "./session.ts";
import { payloadFacts, perMessage } from "./sizes.ts";
import { warmUp } from "./warm-up.ts";

/** What is known of a case before any timing. */
export interface Check {
  sizes: Sizes;
  facts: Pick<Case, "fidelity" | "bytes" | "wireBytes" | "socketCompression">;
  verified: Verified;
  redisBytes: number;
  pilot: Pilot;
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
  sizes: Sizes,
): Promise<Check> {
  const { window, batch, url, codecOnly } = session.settings;
  const spec = specOf(plan, samplesPath, batch);
  const processes = new CaseProcesses(session, plan, spec);
  const samples = plan.workload.samples.length;
  return processes.guard(async () => {
    await processes.start();
    const verified = codecOnly ? {} : await verifyOnePass(processes, plan);
    const facts = {
      ...payloadFacts(sizes, samples, batch),
      ...socketFacts(plan, sizes, verified, processes.listening?.compressionSetting),
    };
    const redisBytes = plan.client === "http" ? await storedBytes(processes, samples, batch) : 0;
    const count = Math.min(window, Math.ceil(WINDOW_BYTES / (facts.bytes?.mean || 1)));
    if (samples < count && !codecOnly) await processes.client.request("verify", { count });

    processes.passedCheck = true;
    // A distant server's latency must be known, or the one-at-a-time phase could take minutes.
    const pilotsSocket = !codecOnly && (plan.messages === undefined || url !== undefined);
    if (pilotsSocket) await processes.connect();
    const phases = phasesOf(plan.scenario, { codecOnly: !pilotsSocket });
    const pilot = await warmUp(processes, phases, batch);
    await processes.stop();
    return { sizes, verified, facts, redisBytes, pilot };
  });
}

/** What Redis holds per message, after one pass. */
async function storedBytes({ server }: CaseProcesses, samples: number, batch: number) {
  const length = Math.ceil(samples / batch);
  const storeIds = Array.from({ length }, (_, frame) => storeId(frame * batch));
  return ((await server?.request("usage", { storeIds }))?.storeBytes ?? 0) / samples;
}

/** One pass on one fresh connection, so that a compressor has seen none of it before. */
async function verifyOnePass(processes: CaseProcesses, { client }: CasePlan): Promise<Verified> {
  const { listening } = processes;
  const relay = client === "native" && listening ? await startRelay(listening.port) : undefined;
  try {
    await processes.connect(client === "http" ? {} : { connections: 1, port: relay?.port });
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
  { workload, scenario, format, client }: CasePlan,
  { framedBytes, deflatedBytes }: Sizes,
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
  // Only a native client compresses some messages and not others.
  const whole = client === "native" ? deflatedBytes : undefined;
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
