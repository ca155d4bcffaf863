import { type CaseGroup, serverProcessNs } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import { median } from "../support/statistics.ts";
import { isCompressed, isText, partsOf } from "./format-parts.ts";

/** The part of a socket's CPU time that goes to sending. Deflating is slower than inflating. */
const SENDING_SHARE = { plain: 0.5, compressed: 0.75 };

/** The factor by which a socket's CPU time differs between cases that do the same work. */
const SOCKET_NOISE = 1.5;

/** The server's own codec times. A browser's say nothing about its server. */
function serverCodecNs(
  group: CaseGroup,
  measured: Case,
): { encode: number; decode: number } | undefined {
  const sameAsClient = group.server === group.runtime ? measured : undefined;
  const encodeNs = measured.server?.encodeNs ?? sameAsClient?.encodeNs;
  const decodeNs = measured.server?.decodeNs ?? sameAsClient?.decodeNs;
  return encodeNs && decodeNs && { encode: encodeNs.value, decode: decodeNs.value };
}

/**
 * Bun's socket turns a text frame into a string and back, which a text codec's times include too.
 * This is that work: what the socket spent beyond its cost for binary frames of about the same size.
 */
function socketUtf8Ns({ server, measured }: CaseGroup, text: Case): number {
  if (!server.startsWith("bun") || !isText(text)) return 0;
  const plain = measured.flatMap((c) => {
    const ns = serverProcessNs(c);
    return ns && c.bytes && !isCompressed(c) ? { c, ns, bytes: c.bytes.mean } : [];
  });
  const own = plain.find(({ c }) => c.format === partsOf(text).codec);
  if (!own) return 0;
  const [nearest] = plain
    .filter(({ c }) => !isText(c))
    .sort((a, b) => Math.abs(a.bytes - own.bytes) - Math.abs(b.bytes - own.bytes));
  if (!nearest) return 0;
  return Math.max(0, own.ns - nearest.ns * Math.max(1, own.bytes / nearest.bytes));
}

/** The server's CPU time outside the codec: to take in one frame and send one, or for one delivery. */
function measuredSocketNs(group: CaseGroup, measured: Case): number | undefined {
  const { costBasis, fansOut } = scenarioFacts(group.scenario);
  const total = serverProcessNs(measured);
  const codec = serverCodecNs(group, measured);
  if (!costBasis || total === undefined || !codec) return undefined;
  const codecInTotal = costBasis.encodes
    ? codec.encode + (costBasis.decodes ? codec.decode : 0)
    : socketUtf8Ns(group, measured);
  return Math.max(0, total - codecInTotal) / (fansOut ? group.connections : 1);
}

/**
 * Cases with the same socket compression do much the same socket work, and CPU time is noisy. So
 * each takes their median, unless it is too far from that for noise.
 */
function socketNs(group: CaseGroup, measured: Case): number | undefined {
  const own = measuredSocketNs(group, measured);
  if (own === undefined) return undefined;
  const alike = group.measured.filter((c) => partsOf(c).socket === partsOf(measured).socket);
  const typical = median(alike.flatMap((c) => measuredSocketNs(group, c) ?? []));
  return own < typical * SOCKET_NOISE && typical < own * SOCKET_NOISE ? typical : own;
}

export interface ServerCpu {
  cpuNs: number;
  /** The part of that which is spent in a compressing socket. */
  compressionNs: number;
}

/** What a real server spends to encode and send some messages, and to receive and decode some. */
export function serverCpuOf(
  group: CaseGroup,
  measured: Case,
  { sends, receives }: { sends: number; receives: number },
): ServerCpu | undefined {
  const codec = serverCodecNs(group, measured);
  const socket = socketNs(group, measured);
  if (!codec || socket === undefined) return undefined;
  const { fansOut } = scenarioFacts(group.scenario);
  const sendingShare = SENDING_SHARE[measured.socketCompression ? "compressed" : "plain"];
  // A broadcast is encoded once, with any stage; the socket compresses it for each subscriber.
  const encodes = fansOut ? sends / group.connections : sends;
  const inSocket =
    socket * (fansOut ? sends : sends * sendingShare + receives * (1 - sendingShare));
  return {
    cpuNs: codec.encode * encodes + codec.decode * receives + inSocket,
    compressionNs: measured.socketCompression ? inSocket : 0,
  };
}
