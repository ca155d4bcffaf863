import { partsOf } from "../codec/formats/format-name.ts";
import { type CaseGroup, placeOf } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { isJavaScript } from "../stacks/index.ts";
import { formatCount } from "../support/units.ts";
import { counted } from "../support/words.ts";

/** What a change takes, least first. */
export const EFFORTS = ["none", "setting", "library", "schema"] as const;

export type Effort = (typeof EFFORTS)[number];

/** Per month, in multiples of `--worth`. */
const UPKEEP: Record<Effort, number> = { none: 0, setting: 0.1, library: 1, schema: 5 };
const NO_STANDARD_FACTOR = 2;
const MIN_FIT_SHARE = 0.9;

/** A format, and how it is sent. */
export interface Option {
  measured: Case;
  minified?: true;
  tickMs?: number;
  /** Messages in each frame, with `--batch`. */
  batch?: number;
}

/** What both ends would newly have to keep in step. */
export function newAgreements(from: Case, to: Case): ("schema" | "dictionary" | "table")[] {
  const { base, stages } = partsOf(to.format);
  const kept = base === partsOf(from.format).base ? from.traits : {};
  const needed: ReturnType<typeof newAgreements> = [];
  if (to.traits.needsSchema && !kept.needsSchema) needed.push("schema");
  if (to.traits.sharedState && !kept.sharedState) {
    needed.push(stages.some((stage) => stage.endsWith("-dict")) ? "dictionary" : "table");
  }
  return needed;
}

export function isNewCodec(from: Case, to: Case): boolean {
  return partsOf(to.format).codec !== partsOf(from.format).codec;
}

/** Today's `+ws-deflate` stands for a zlib stream of the application's own. */
export function compressesInApplication({ facts }: CaseGroup, today: Case): boolean {
  return facts?.timeline?.compression === "application" && today.format === facts.capturedFormat;
}

function codecEffort(today: Case, to: Case): Effort {
  // A case that did not run may name no library.
  const isSameLibrary = to.status !== "ok" || to.server?.library === today.server?.library;
  if (!isNewCodec(today, to) && isSameLibrary) return "none";
  return newAgreements(today, to).length > 0 ? "schema" : "library";
}

/** The upkeep of an option's changes adds up, and its effort is that of the largest. */
export function effortOf(
  group: CaseGroup,
  today: Case,
  option: Option,
): { effort: Effort; upkeep: number } {
  const { measured, minified, tickMs, batch } = option;
  const codec = codecEffort(today, measured);
  const socketEffort = compressesInApplication(group, today) ? "library" : "setting";
  const others: Effort[] = [
    partsOf(measured.format).socket === partsOf(today.format).socket ? "none" : socketEffort,
    minified ? "setting" : "none",
    tickMs || batch ? "library" : "none",
  ];
  const factor = isNewCodec(today, measured) && !measured.traits.standard ? NO_STANDARD_FACTOR : 1;
  return {
    effort: EFFORTS.findLast((effort) => effort === codec || others.includes(effort)) ?? "none",
    upkeep: others.reduce((total, effort) => total + UPKEEP[effort], UPKEEP[codec] * factor),
  };
}

function losesMore({ fidelity: own }: Case, { fidelity: accepted }: Case): boolean {
  if (own?.level !== "lossy") return false;
  const isSameLoss =
    accepted?.level === "lossy" && own.path === accepted.path && own.note === accepted.note;
  return !isSameLoss || (own.messages ?? 0) > (accepted.messages ?? Infinity);
}

function stackObstacle({ stack, stackName }: CaseGroup, today: Case, { measured, tickMs }: Option) {
  const { socket } = partsOf(measured.format);
  const lacksSocket = socket && !stack.compression?.[socket];
  if (lacksSocket && socket !== partsOf(today.format).socket) {
    return `${stack.title} has no ${stack.compression ? "such " : ""}socket compression`;
  }
  if (tickMs && !stack.tick) return `there is no tested tick for ${stack.title}`;
  if (isJavaScript(stackName) || !isNewCodec(today, measured)) return undefined;
  if (!measured.traits.standard)
    return "not a standard, so a server outside JavaScript cannot read it";
  return newAgreements(today, measured).includes("dictionary")
    ? "the dictionary's code is for JavaScript only"
    : undefined;
}

export function whyRuledOut(group: CaseGroup, today: Case, option: Option): string | undefined {
  const { measured } = option;
  const obstacle = stackObstacle(group, today, option);
  if (obstacle || measured === today) return obstacle;
  if (measured.status !== "ok")
    return [measured.status, measured.reason].filter(Boolean).join(": ");
  const { timeline, holdout, schemaSource } = group.facts ?? {};
  const textOnly = timeline?.envelopes.find((envelope) => envelope.textOnly);
  if (textOnly && !measured.textFrames) return `${textOnly.name} carries only text`;
  if (measured.traits.sameJob === false)
    return "not the same job, since part of its work is not timed";
  if (losesMore(measured, today)) {
    return `loses data${placeOf(measured)}${measured.fidelity?.note ? ` (${measured.fidelity.note})` : ""}`;
  }
  const fitsPoorly =
    schemaSource === "inferred" && holdout && holdout.fitted < holdout.tested * MIN_FIT_SHARE;
  return fitsPoorly && newAgreements(today, measured).includes("schema")
    ? `the inferred schema fits only ${formatCount(holdout.fitted)} of ${counted(holdout.tested, "unseen message")}; capture more, or give --schema`
    : undefined;
}
