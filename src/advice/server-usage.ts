import { partsOf } from "../codec/formats/format-name.ts";
import { type CaseGroup, hasCompressionStage } from "../result/groups.ts";
import type { Case, Interval } from "../result/result.ts";
import { findStack, OTHER_STACK } from "../stacks/index.ts";
import type { Typical } from "../stacks/stack.ts";
import { loadOf } from "./egress.ts";

/** What the server spends on one client: CPU per message of its rate, and memory. */
export interface ServerUsage {
  /** Absent for a server that has neither a load nor typical figures. */
  cpuNs?: number;
  cpuInterval?: Interval;
  memoryBytes: number;
  /** The figures are the stack's typical ones, and not measured on this capture. */
  isTypical: boolean;
}

function kindOf(measured: Case): keyof Typical {
  return partsOf(measured.format).socket ?? (hasCompressionStage(measured) ? "stage" : "plain");
}

function typicalOf({ stack, facts, json }: CaseGroup, measured: Case) {
  const kind = kindOf(measured);
  const figures = stack.typical?.[kind] ?? findStack(OTHER_STACK)?.typical?.[kind];
  const { sendNs, receiveNs, byteNs, memoryBytes } = figures as Typical["plain"];
  const { received, sent } = facts?.traffic ?? {};
  // A rate leaves out the opening, as the bill does.
  const unit = received?.perSecond || sent?.perSecond ? "perSecond" : "messages";
  const [down, up] = [received ? (received[unit] ?? 0) : 1, sent?.[unit] ?? 0];
  const [sends, receives] = down > 0 ? [1, up / down] : [0, 1];
  const sentBytes = (json ?? measured).flows?.plain.wireBytes ?? 0;
  const uploadBytes = sent?.messages ? sent.bytes / sent.messages : 0;
  const cpuNs =
    (sendNs + byteNs * sentBytes) * sends + (receiveNs + byteNs * uploadBytes) * receives;
  return { cpuNs, memoryBytes };
}

export function serverUsageOf(group: CaseGroup, measured: Case, tickMs?: number): ServerUsage {
  const typical = typicalOf(group, measured);
  const load = loadOf(group, measured);
  if (load) {
    // One tick is loaded for each format, and stands for the others.
    const cpuInterval = ((tickMs && load.tick) || load).cpuNs;
    const memoryBytes = measured.serverBytesPerConnection ?? typical.memoryBytes;
    return { cpuNs: cpuInterval.value, cpuInterval, memoryBytes, isTypical: false };
  }
  // Beside loaded options, typical CPU is scaled to this machine by the one that is most alike.
  const loaded = group.measured.filter((other) => loadOf(group, other));
  const alike = loaded.find((other) => kindOf(other) === kindOf(measured)) ?? loaded[0];
  const speed = alike?.load && alike.load.cpuNs.value / typicalOf(group, alike).cpuNs;
  const cpuNs = speed || group.stack.typical ? typical.cpuNs * (speed ?? 1) : undefined;
  const sameKind = alike && kindOf(alike) === kindOf(measured) ? alike : undefined;
  return {
    cpuNs,
    memoryBytes: sameKind?.serverBytesPerConnection ?? typical.memoryBytes,
    isTypical: true,
  };
}
