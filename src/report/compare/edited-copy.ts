// A user prices an idea by editing a recording's payloads, which leaves its wire bytes stale.
import { partsOf } from "../../codec/formats/format-name.ts";
import { BASELINE, type Case, type Result, type WorkloadFacts } from "../../result/result.ts";
import type { WorkloadPair } from "./workloads.ts";

/**
 * An edit leaves each frame's time as it was, and its wire bytes too unless it deletes them. Two
 * recordings share no times, and where a script gives them the same, other payloads have other sizes.
 */
export function isEditedCopy({ before, after }: WorkloadPair): boolean {
  const framesOf = ({ kinds = [] }: WorkloadFacts) => kinds.flatMap((one) => one.firstFrames ?? []);
  const [old, next] = [framesOf(before), framesOf(after)];
  const agreements = next.flatMap(({ clockMs, wireBytes }) => {
    const twins = old.filter((twin) => twin.clockMs === clockMs && twin.wireBytes !== undefined);
    if (twins.length === 0) return [];
    return wireBytes === undefined || twins.some((twin) => twin.wireBytes === wireBytes);
  });
  return before.digest !== after.digest && agreements.length > 0 && agreements.every(Boolean);
}

/**
 * The copy as the original's server would send it: with the original's socket compression, which
 * does as much better or worse than calculated as it was observed to.
 */
export function asIfSent(old: Result, next: Result, { before, after }: WorkloadPair): Result {
  const [was, is] = [before, after].map(({ capturedFormat }) =>
    partsOf(capturedFormat ?? BASELINE),
  );
  const isOriginal = (c: Case) => c.workload === before.name && c.format === before.capturedFormat;
  const observedFactor = old.cases.find(isOriginal)?.flows?.observedFactor;
  const corrected = (c: Case): Case => {
    if (c.workload !== after.name || !c.flows || !observedFactor) return c;
    if (partsOf(c.format).socket !== was?.socket) return c;
    const { plain } = c.flows;
    const factor = observedFactor / (c.flows.observedFactor ?? 1);
    const bytes = {
      wireBytes: plain.wireBytes * factor,
      openingBytes: plain.openingBytes * factor,
    };
    return { ...c, flows: { plain: { ...plain, ...bytes } } };
  };
  const isMeasured = next.cases.some(
    (c) => c.workload === after.name && c.format === before.capturedFormat,
  );
  // Stale wire bytes misjudge whether a negotiated compression is used. The handshake can be edited.
  const isNegotiated = [before, after].every(({ timeline }) => timeline?.compression !== "none");
  const capturedFormat =
    isMeasured && isNegotiated && was?.codec === is?.codec
      ? before.capturedFormat
      : after.capturedFormat;
  return {
    ...next,
    workloads: next.workloads.map((one) => (one === after ? { ...after, capturedFormat } : one)),
    cases: next.cases.map(corrected),
  };
}
