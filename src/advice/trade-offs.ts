import { partsOf } from "../codec/formats/format-name.ts";
import type { CaseGroup } from "../result/groups.ts";
import { formatBytes, formatDollars, formatFactor, formatRough } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";
import { billOf, type Pricing } from "./pricing.ts";
import { isNewCodec, newAgreements } from "./rules.ts";

/** Resident memory grows in pages, so less than this per connection is noise. */
const MIN_MEMORY_BYTES = 30_000;
/** A smaller change in any part of the bill is not mentioned. */
const MIN_FACTOR = 1.1;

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
    before.dollars.egress > 0 && falls("gigabytes", "egress", (gb) => formatBytes(gb * 1e9)),
    falls("cores", "server cores", cores),
    (from.memoryBytes ?? 0) > MIN_MEMORY_BYTES &&
      falls("memoryBytes", "server memory", formatBytes),
  ].filter((part) => part !== false);
  const [old, next] = [formatDollars(before.total), formatDollars(after.total)];
  const total = old === next ? `slightly from ${old}` : `from ${old} to ${next}`;
  return `The monthly cost falls ${total}${parts.length > 0 ? `: ${listOf(parts)}` : ""}.`;
}

export function delayInWords({ delayMs }: Candidate): string {
  return Number.isFinite(delayMs) ? `up to ${formatRough(delayMs)} ms of delay` : "a delay";
}

function serverCosts(pricing: Pricing, from: Candidate, to: Candidate): string[] {
  const { scale } = pricing;
  const costs: string[] = [];
  const moreMemory = (to.memoryBytes ?? 0) - (from.memoryBytes ?? 0);
  if (moreMemory > MIN_MEMORY_BYTES)
    costs.push(`${formatBytes(moreMemory)} more memory per connection`);
  if (!to.cpuNs || !from.cpuNs) {
    const [was, is] = [partsOf(from.measured.format), partsOf(to.measured.format)];
    if ((is.socket && !was.socket) || is.stages.length > was.stages.length)
      costs.push("more server CPU");
  } else if (to.cpuNs > from.cpuNs * MIN_FACTOR) {
    const coresOf = (one: Candidate, at: number) => cores(billOf(pricing, one, at).cores ?? 0);
    costs.push(
      scale
        ? `more CPU (from ${coresOf(from, scale)} to ${coresOf(to, scale)} cores)`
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
  const isNew = isNewCodec(before, after);
  const pageBytes = (after.bundleBytes ?? 0) - (before.bundleBytes ?? 0);
  const lacksBrowser = after.bundleBytes === undefined && group.json?.bundleBytes !== undefined;
  const moreBytes = (to.networkBytes ?? 0) / (from.networkBytes || Infinity);
  const costs = [
    to.delayMs > from.delayMs && delayInWords(to),
    agreements.length > 0
      ? `${listOf(agreements)} to keep in step at both ends`
      : isNew && "new code at both ends",
    after.server?.library !== before.server?.library && !isNew && "a new library on the server",
    isNew && pageBytes > 0 && `${formatBytes(pageBytes)} more in the page`,
    isNew && lacksBrowser && "a codec that does not run in a browser as it was measured",
    after.fidelity?.level === "rounded" &&
      before.fidelity?.level === "exact" &&
      `rounding (${after.fidelity.note})`,
    moreBytes > MIN_FACTOR && `${formatFactor(moreBytes)} the bytes for each user`,
    ...serverCosts(pricing, from, to),
  ].filter((cost) => cost !== false);
  return costs.length > 0 ? `In return: ${listOf(costs)}.` : "It takes nothing in return.";
}
