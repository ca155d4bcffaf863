import { type Candidate, EFFORTS, type Effort } from "./candidates.ts";
import { billOf, type Pricing } from "./pricing.ts";

/** A change must save this share of the cost of the choice before it. */
export const MIN_SAVING_SHARE = 0.1;
/** A standard wins against a format that is no more than this much cheaper. */
export const STANDARD_MARGIN = 0.05;

/** The options for one workload, and the terms on which they are weighed. */
export interface Choices {
  pricing: Pricing;
  today: Candidate;
  /** Today, and every other option that is not ruled out. */
  allowed: Candidate[];
}

export function minSaving({ worth }: Pricing, effort: Effort): number {
  return effort === "setting" ? worth / 10 : worth;
}

/** What a change saves per month, in dollars and as a share of the cost before it. */
export interface Change {
  from: Candidate;
  to: Candidate;
  saving: number;
  share: number;
}

export function changeOf(pricing: Pricing, from: Candidate, to: Candidate, scale: number): Change {
  const before = billOf(pricing, from, scale).total;
  const saving = before - billOf(pricing, to, scale).total;
  // Compressing costs ten times as much CPU on one runtime as on another. Where both options pay
  // for it, it stays out of the share, or the runtime would decide between two sizes of message.
  const cpuNs = Math.min(from.compressionNs ?? 0, to.compressionNs ?? 0);
  const base = before - billOf(pricing, { cpuNs }, scale).total;
  return { from, to, saving, share: base > 0 ? saving / base : 0 };
}

/** The change to one of the candidates that saves the most. */
export function largestSaving(
  pricing: Pricing,
  from: Candidate,
  candidates: Candidate[],
  scale: number,
): Change | undefined {
  return candidates
    .map((to) => changeOf(pricing, from, to, scale))
    .sort((a, b) => b.saving - a.saving)[0];
}

/** The cheapest, or a standard that is nearly as cheap. */
export function cheapestOf(
  pricing: Pricing,
  candidates: Candidate[],
  scale: number,
): Candidate | undefined {
  const cost = (candidate: Candidate) => billOf(pricing, candidate, scale).total;
  const sorted = candidates.toSorted((a, b) => cost(a) - cost(b));
  const [cheapest] = sorted;
  const standard = sorted.find(({ measured }) => measured.traits.standard);
  if (!cheapest || !standard) return cheapest;
  return changeOf(pricing, standard, cheapest, scale).share <= STANDARD_MARGIN
    ? standard
    : cheapest;
}

/** Climbs from today through the efforts, and takes each step that pays. */
export function climb({ pricing, today, allowed }: Choices, scale: number): Candidate {
  let choice = today;
  for (const effort of EFFORTS.slice(1)) {
    const alike = allowed.filter((candidate) => candidate.effort === effort);
    // A slow socket's CPU can put a dictionary first, which must not hide a step that keeps the socket.
    const keepingSocket = alike.filter(
      ({ compressionNs }) => compressionNs && choice.compressionNs,
    );
    const steps = [alike, keepingSocket].flatMap((some) => cheapestOf(pricing, some, scale) ?? []);
    const paying = steps.find((to) => {
      const { saving, share } = changeOf(pricing, choice, to, scale);
      return share >= MIN_SAVING_SHARE && saving >= minSaving(pricing, effort);
    });
    choice = paying ?? choice;
  }
  return choice;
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

/**
 * The changes that last. Near `--worth`, a harder step can pay just before an easier one does, and
 * no one should be told to go there and back as they grow.
 */
export function thresholdsOf(choices: Choices): Threshold[] {
  const steps = [{ scale: 0, to: choices.today }];
  for (const multiple of SCALES) {
    const scale = multiple * choices.pricing.minScale;
    const to = climb(choices, scale);
    const earlier = steps.findIndex((step) => step.to === to);
    if (earlier < 0) steps.push({ scale, to });
    else steps.length = earlier + 1;
  }
  const effortOf = ({ to }: { to: Candidate }) => EFFORTS.indexOf(to.effort);
  const lasting = steps
    .slice(1)
    .filter((step, at, all) => all.slice(at).every((later) => effortOf(later) >= effortOf(step)));
  return lasting.map((step, at) => ({ ...step, from: lasting[at - 1]?.to ?? choices.today }));
}
