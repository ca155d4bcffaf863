import type { Flow } from "../result/deployment.ts";
import type { CaseGroup } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { type Overhead, overheadOf, PACKET_HEADER_BYTES } from "../support/network.ts";
import { capturedRate, type Usage } from "./pricing.ts";

export interface Egress extends Required<Pick<Usage, "networkBytes" | "openingBytes">> {
  /** WebSocket frames alone. */
  wireBytes: number;
  maxBytes: number;
  packets: number;
}

/** The load that ran on the user's own stack. */
export function loadOf({ stackName }: CaseGroup, { stack, load }: Case): Case["load"] {
  return stack === stackName ? load : undefined;
}

export function egressOf(
  group: CaseGroup,
  measured: Case,
  flow: Flow,
  { tickMs, clientRate }: { tickMs?: number; clientRate?: number },
): Egress {
  const load = loadOf(group, measured);
  // The factor is that of the steady messages, and says little of a snapshot.
  const factor = load?.bytesFactor ?? measured.flows?.deflateFactors?.[group.stackName] ?? 1;
  const fewerBeats = 1 - heartbeatsPerMessage(group, clientRate);
  const wireBytes = (flow.wireBytes - (flow.heartbeats?.wireBytes ?? 0) * fewerBeats) * factor;
  const untouched = flow.byTick[0] as Flow["byTick"][number];
  const held =
    tickMs && clientRate ? underTick(group, flow, wireBytes, { tickMs, clientRate }) : untouched;
  // Where the load saw a tick take more writes than the timeline gives, those are priced.
  const excess = tickMs ? Math.max(1, load?.tick?.writesFactor ?? 1) : 1;
  const overhead = (key: keyof Overhead): number =>
    Math.min(untouched[key], held[key] * excess) * (1 - (flow.heartbeats?.share ?? 0) * fewerBeats);
  return {
    wireBytes,
    networkBytes: wireBytes + overhead("headerBytes"),
    packets: overhead("packets"),
    openingBytes: flow.openingBytes,
    maxBytes: flow.maxBytes,
  };
}

/** Over the capture's own: at twice its rate, there are half as many heartbeats for each message. */
export function heartbeatsPerMessage(group: CaseGroup, clientRate: number | undefined): number {
  const captured = capturedRate(group);
  return captured && clientRate ? captured / clientRate : 1;
}

function underTick(
  group: CaseGroup,
  { byTick }: Flow,
  wireBytes: number,
  { tickMs, clientRate }: { tickMs: number; clientRate: number },
): Overhead {
  if (byTick.length === 1) {
    // With no times, the messages are taken to come evenly.
    const joined = Math.ceil((tickMs * clientRate) / 1000);
    const { packets, headerBytes } = overheadOf(wireBytes * joined);
    const { received, sent } = group.facts?.traffic ?? {};
    const uploads = (sent?.frames ?? 0) / (received?.messages || 1);
    const acks = Math.max(0, uploads - 1 / joined);
    return {
      packets: packets / joined + acks,
      headerBytes: headerBytes / joined + acks * PACKET_HEADER_BYTES,
    };
  }
  // At twice the captured rate, a tick joins what one twice as long did in the capture.
  const capturedMs = (tickMs * clientRate) / (capturedRate(group) ?? clientRate);
  const below = byTick.findLast((point) => point.tickMs <= capturedMs) as Flow["byTick"][number];
  const above = byTick.find((point) => point.tickMs > capturedMs) ?? below;
  const share = above === below ? 0 : (capturedMs - below.tickMs) / (above.tickMs - below.tickMs);
  return {
    packets: below.packets + share * (above.packets - below.packets),
    headerBytes: below.headerBytes + share * (above.headerBytes - below.headerBytes),
  };
}
