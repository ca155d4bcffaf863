import { type CaseGroup, isJavaScript, labelOf, placeOf } from "../result/groups.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { partsOf } from "./format-parts.ts";
import { type Egress, egressOf } from "./network.ts";
import { type ServerCpu, serverCpuOf } from "./server-cpu.ts";

/** What a change takes, least first. */
export const EFFORTS = ["none", "setting", "library", "schema"] as const;

export type Effort = (typeof EFFORTS)[number];

/**
 * A case as an option for one deployment. Bytes and CPU are per message that a client receives,
 * and what was not measured is absent.
 */
export interface Candidate extends Partial<Egress & ServerCpu> {
  measured: Case;
  /** For use in a sentence. */
  name: string;
  effort: Effort;
  ruledOut?: string;
  /** Per connection. */
  memoryBytes?: number;
}

/** The server that the advice is for, which need not be the one that was measured. */
export function serverOf(group: CaseGroup): string {
  return group.options.deployment?.server ?? group.server;
}

export function todayOf({ options, facts }: Pick<CaseGroup, "options" | "facts">): string {
  return options.deployment?.today ?? facts?.capturedFormat ?? BASELINE;
}

/** What both ends would newly have to keep in step. */
export function newAgreements(from: Case, to: Case): ("schema" | "dictionary" | "table")[] {
  const { base, stages } = partsOf(to);
  const kept = base === partsOf(from).base ? from.traits : {};
  const needed: ReturnType<typeof newAgreements> = [];
  if (to.traits.needsSchema && !kept.needsSchema) needed.push("schema");
  if (to.traits.sharedState && !kept.sharedState) {
    needed.push(stages.some((stage) => stage.endsWith("-dict")) ? "dictionary" : "table");
  }
  return needed;
}

function effortOf(today: Case, to: Case): Effort {
  if (to === today) return "none";
  const isSameCodec = partsOf(to).codec === partsOf(today).codec;
  // A case that did not run may name no library.
  const isSameLibrary = to.status !== "ok" || to.server?.library === today.server?.library;
  if (isSameCodec && isSameLibrary) return "setting";
  return newAgreements(today, to).length > 0 ? "schema" : "library";
}

function losesMore({ fidelity: own }: Case, { fidelity: accepted }: Case): boolean {
  if (own?.level !== "lossy") return false;
  const isSameLoss =
    accepted?.level === "lossy" && own.path === accepted.path && own.note === accepted.note;
  return !isSameLoss || (own.messages ?? 0) > (accepted.messages ?? Infinity);
}

function whyRuledOut(group: CaseGroup, today: Case, to: Case): string | undefined {
  if (to === today) return undefined;
  const isNewCodec = partsOf(to).codec !== partsOf(today).codec;
  if (isNewCodec && !to.traits.standard && !isJavaScript(serverOf(group))) {
    return "not a standard, so a server outside JavaScript cannot read it";
  }
  if (to.status !== "ok") return [to.status, to.reason].filter(Boolean).join(": ");
  if (to.traits.sameJob === false) return "not the same job, since part of its work is not timed";
  if (!losesMore(to, today)) return undefined;
  return `loses data${placeOf(to)}${to.fidelity?.note ? ` (${to.fidelity.note})` : ""}`;
}

/** How many messages the server sends and receives, per message of the client's rate. */
export function directionsOf({ facts }: CaseGroup): { sends: number; receives: number } {
  if (!facts?.traffic) return { sends: 1, receives: 0 };
  const { received, sent } = facts.traffic;
  return received.messages > 0
    ? { sends: 1, receives: sent.messages / received.messages }
    : { sends: 0, receives: 1 };
}

/** Every case of the group, as a change from `today`. */
export function candidatesOf(group: CaseGroup, today: Case): Candidate[] {
  const isOwnServer = serverOf(group) === group.server;
  return group.cases.map((measured) => ({
    measured,
    name: labelOf(group, measured).replace(/^json(?= |$)/, "JSON"),
    effort: effortOf(today, measured),
    ruledOut: whyRuledOut(group, today, measured),
    ...(measured.status === "ok" && egressOf(group, measured)),
    ...(isOwnServer && {
      ...serverCpuOf(group, measured, directionsOf(group)),
      memoryBytes: measured.serverBytesPerConnection,
    }),
  }));
}
