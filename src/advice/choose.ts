import type { Candidate } from "./candidates.ts";
import { billOf, type Pricing } from "./pricing.ts";

/** The options for one workload, and the terms on which they are weighed. */
export interface Choices {
  pricing: Pricing;
  today: Candidate;
  /** Today, and every other option that is not ruled out and adds no more delay than is allowed. */
  allowed: Candidate[];
  /** Those that only their delay keeps out. */
  delayed: Candidate[];
}

/** Bill plus upkeep, in dollars for a month. */
export function costOf(pricing: Pricing, candidate: Candidate, scale: number): number {
  return billOf(pricing, candidate, scale).total + candidate.upkeep * pricing.worth;
}

export function savingOf(pricing: Pricing, from: Candidate, to: Candidate, scale: number): number {
  return billOf(pricing, from, scale).total - billOf(pricing, to, scale).total;
}

/** The one with the least bill plus upkeep. Of equals, the one that changes least, and then the first. */
export function best(pricing: Pricing, among: Candidate[], scale: number): Candidate | undefined {
  return among
    .map((candidate) => ({ candidate, cost: costOf(pricing, candidate, scale) }))
    .sort((a, b) => a.cost - b.cost || a.candidate.upkeep - b.candidate.upkeep)[0]?.candidate;
}

/** Upkeep is certain and a CPU figure is not, so more upkeep must pay by more than the noise. */
export function choose(choices: Choices, scale: number): Candidate {
  const { pricing, allowed, today } = choices;
  const least = best(pricing, allowed, scale) ?? today;
  const simpler = withinNoise(choices, least, scale).filter(
    ({ upkeep }) => (least.upkeep - upkeep) * pricing.worth > 0,
  );
  return best(pricing, simpler, scale) ?? least;
}

/** The best way to save more than `use` does by holding its messages back for longer. */
export function bestDelayed({ pricing, delayed }: Choices, use: Candidate, scale: number) {
  const alike = delayed.filter(
    (other) =>
      other.measured === use.measured &&
      (other.networkBytes ?? 0) < (use.networkBytes ?? 0) &&
      savingOf(pricing, use, other, scale) > 0,
  );
  // The user asked about --batch, so that comes before a tick.
  return alike.find(({ batch }) => batch) ?? best(pricing, alike, scale);
}

export function rivalWithinNoise(choices: Choices, use: Candidate, scale: number) {
  return best(choices.pricing, withinNoise(choices, use, scale), scale);
}

/** The options that would beat `use` if their CPU were at the low end of its interval, and its own at the high. */
function withinNoise({ pricing, allowed }: Choices, use: Candidate, scale: number): Candidate[] {
  const at = (candidate: Candidate, end: "low" | "high"): Candidate => ({
    ...candidate,
    cpuNs: candidate.cpuInterval?.[end] ?? candidate.cpuNs,
  });
  const worst = costOf(pricing, at(use, "high"), scale);
  // Options that share one measurement rise and fall together.
  return allowed.filter(
    (other) =>
      other.cpuInterval !== use.cpuInterval && costOf(pricing, at(other, "low"), scale) < worst,
  );
}

/** Every scale of two digits, from 1 to 99,000,000. */
const SCALES = [1, 2, 3, 4, 5, 6, 7, 8, 9].concat(
  Array.from({ length: 7 * 90 }, (_, at) => (10 + (at % 90)) * 10 ** Math.floor(at / 90)),
);

/** From this scale up, the advice is another. */
export interface Threshold {
  scale: number;
  from: Candidate;
  to: Candidate;
}

export function thresholdsOf(choices: Choices): Threshold[] {
  const thresholds: Threshold[] = [];
  for (const multiple of SCALES) {
    const scale = multiple * choices.pricing.minScale;
    const [from, to] = [thresholds.at(-1)?.to ?? choices.today, choose(choices, scale)];
    if (to !== from) thresholds.push({ scale, from, to });
  }
  return thresholds;
}
