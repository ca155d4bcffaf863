import type { CaseGroup } from "../result/groups.ts";
import {
  formatBytes,
  formatDollars,
  formatFactor,
  formatPercent,
  formatRough,
} from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import { type Candidate, directionsOf, EFFORTS, newAgreements } from "./candidates.ts";
import {
  type Change,
  type Choices,
  changeOf,
  cheapestOf,
  largestSaving,
  MIN_SAVING_SHARE,
  minSaving,
} from "./choose.ts";
import { partsOf } from "./format-parts.ts";
import { billOf, type Pricing } from "./pricing.ts";

/** A zlib stream in each direction, for a result that measured no server. */
const TYPICAL_TAKEOVER_BYTES = 300_000;
/** About what a native zlib takes for a short message. Node's takes several times as long. */
const TYPICAL_COMPRESSION_NS = 20_000;
/** Resident memory grows in pages, so less than this per connection is noise. */
const MIN_MEMORY_BYTES = 30_000;
/** A smaller change in any part of the bill is not mentioned. */
const MIN_FACTOR = 1.1;

/** An option that is not the advice, and a sentence about it. */
export interface PassedOver {
  to: Candidate;
  text: string;
}

export function scaleInWords({ unit }: Pricing, scale: number): string {
  return counted(scale, unit.noun) + unit.suffix;
}

function cores(count: number): string {
  return count < 0.01 ? "under 0.01" : formatRough(Number(count.toPrecision(2)));
}

/** The bill before and after a change, and the parts of it that fall. */
export function savingInWords(
  pricing: Pricing,
  from: Candidate,
  to: Candidate,
  scale: number,
): string {
  const [before, after] = [billOf(pricing, from, scale), billOf(pricing, to, scale)];
  const falls = (
    key: "gigabytes" | "cores" | "memoryBytes",
    what: string,
    format: (n: number) => string,
  ) =>
    (after[key] ?? 0) * MIN_FACTOR < (before[key] ?? 0) &&
    `${what} from ${format(before[key] ?? 0)} to ${format(after[key] ?? 0)}`;
  const parts = [
    pricing.prices.egress > 0 && falls("gigabytes", "egress", (gb) => formatBytes(gb * 1e9)),
    falls("cores", "server cores", cores),
    (from.memoryBytes ?? 0) > MIN_MEMORY_BYTES &&
      falls("memoryBytes", "server memory", formatBytes),
  ].filter((part) => part !== false);
  const total = `from ${formatDollars(before.total)} to ${formatDollars(after.total)}`;
  return `The monthly cost falls ${total}${parts.length > 0 ? `: ${listOf(parts)}` : ""}.`;
}

function serverCosts(pricing: Pricing, from: Candidate, to: Candidate): string[] {
  const { scale } = pricing;
  const clients = pricing.loadAt(scale ?? 1).clients;
  const memory = (bytes: number) =>
    `${formatBytes(bytes)} of server memory per connection${scale && clients ? ` (${formatBytes(bytes * clients)} in all)` : ""}`;
  const { socket, stages } = partsOf(to.measured);
  const isNewSocket = socket !== undefined && socket !== partsOf(from.measured).socket;
  const costs: string[] = [];

  const moreMemory = (to.memoryBytes ?? 0) - (from.memoryBytes ?? 0);
  if (moreMemory > MIN_MEMORY_BYTES) costs.push(memory(moreMemory));
  if (
    to.memoryBytes === undefined &&
    isNewSocket &&
    to.measured.socketCompression?.contextTakeover
  ) {
    costs.push(`typically ${memory(TYPICAL_TAKEOVER_BYTES)}`);
  }
  if (!to.cpuNs || !from.cpuNs) {
    if (isNewSocket || stages.length > partsOf(from.measured).stages.length)
      costs.push("more server CPU");
  } else if (to.cpuNs > from.cpuNs * MIN_FACTOR) {
    const coresOf = (candidate: Candidate, at: number) =>
      cores(billOf(pricing, candidate, at).cores ?? 0);
    costs.push(
      scale
        ? `more server CPU (from ${coresOf(from, scale)} to ${coresOf(to, scale)} cores)`
        : `${formatFactor(to.cpuNs / from.cpuNs)} the server CPU`,
    );
  }
  return costs;
}

/** What a change costs in return for its saving. */
export function priceInWords(
  group: CaseGroup,
  pricing: Pricing,
  from: Candidate,
  to: Candidate,
): string {
  const [before, after] = [from.measured, to.measured];
  const agreements = newAgreements(before, after).map((what) => `a ${what}`);
  const isNewCodec = partsOf(after).codec !== partsOf(before).codec;
  const pageBytes = (after.bundleBytes ?? 0) - (before.bundleBytes ?? 0);
  const lacksBrowser = after.bundleBytes === undefined && group.json?.bundleBytes !== undefined;
  const costs = [
    agreements.length > 0
      ? `${listOf(agreements)} to keep in step at both ends`
      : isNewCodec && "new code at both ends",
    after.server?.library !== before.server?.library &&
      !isNewCodec &&
      "a new library on the server",
    isNewCodec && pageBytes > 0 && `${formatBytes(pageBytes)} more in the page`,
    isNewCodec && lacksBrowser && "a codec that does not run in a browser as it was measured",
    after.fidelity?.level === "rounded" &&
      before.fidelity?.level === "exact" &&
      `rounding (${after.fidelity.note})`,
    ...serverCosts(pricing, from, to),
  ].filter((cost) => cost !== false);
  return costs.length > 0 ? `In return: ${listOf(costs)}.` : "It takes nothing in return.";
}

/** Egress alone can favour socket compression where its memory and CPU would undo the saving. */
export function unpricedCompressionNote(
  group: CaseGroup,
  pricing: Pricing,
  { from, to, saving }: Change,
  scale: number,
): string | undefined {
  const compression = to.measured.socketCompression;
  if (!compression || from.measured.socketCompression || to.cpuNs !== undefined) return undefined;
  const { sends, receives } = directionsOf(group);
  const unmeasuredMemory = to.memoryBytes === undefined && compression.contextTakeover;
  const typical = {
    cpuNs: TYPICAL_COMPRESSION_NS * (sends + receives),
    memoryBytes: unmeasuredMemory ? TYPICAL_TAKEOVER_BYTES : 0,
  };
  if (billOf(pricing, typical, scale).total < saving / 2) return undefined;
  return "Measure your server first (wirebench run): compression's memory and CPU are not priced here, and may well cost more than it saves.";
}

function tieWithStandard(
  pricing: Pricing,
  allowed: Candidate[],
  choice: Candidate,
  scale: number,
): PassedOver | undefined {
  const best = largestSaving(pricing, choice, allowed, scale);
  if (!best || best.saving <= 0) return undefined;
  const text = `${best.to.name} would save only ${formatPercent(best.share)} more, too little to leave a standard for.`;
  return { to: best.to, text };
}

/** The best option that was passed over, and the rule that it failed. */
export function nextStep(
  { pricing, allowed }: Choices,
  choice: Candidate,
  scale: number,
): PassedOver | undefined {
  const above = EFFORTS.slice(EFFORTS.indexOf(choice.effort) + 1);
  const higher = allowed.filter(({ effort }) => above.includes(effort));
  const steps = above.flatMap((effort) => {
    const to = cheapestOf(
      pricing,
      higher.filter((other) => other.effort === effort),
      scale,
    );
    return to ? changeOf(pricing, choice, to, scale) : [];
  });
  const step =
    steps.find(({ share }) => share >= MIN_SAVING_SHARE) ??
    largestSaving(pricing, choice, higher, scale);
  if (!step) return tieWithStandard(pricing, allowed, choice, scale);

  const { to, saving, share } = step;
  if (saving <= 0) {
    const gap = saving < 0 ? `${formatDollars(-saving)} more per month` : "the same";
    return { to, text: `No step up saves anything: the best, ${to.name}, would cost ${gap}.` };
  }
  if (share >= MIN_SAVING_SHARE && saving >= minSaving(pricing, to.effort)) {
    const reason = `but it is no standard, and the standard that nearly matches it saves under ${formatPercent(MIN_SAVING_SHARE)}`;
    return {
      to,
      text: `The next step up, ${to.name}, would save ${formatPercent(share)}, ${reason}.`,
    };
  }
  const what = {
    none: "",
    setting: "a new setting",
    library: "new code",
    schema: `keeping a ${newAgreements(choice.measured, to.measured)[0] ?? "schema"} in step`,
  }[to.effort];
  const bar =
    share < MIN_SAVING_SHARE
      ? formatPercent(MIN_SAVING_SHARE)
      : formatDollars(minSaving(pricing, to.effort));
  const gain = `${formatDollars(saving)} ${choice.effort === "none" ? "" : "more "}per month (${formatPercent(Math.floor(share * 100) / 100 || share)})`;
  return {
    to,
    text: `The next step up, ${to.name}, would save ${gain}: under the ${bar} that pays for ${what}.`,
  };
}
