import { partsOf } from "../codec/formats/format-name.ts";
import type { CaseGroup } from "../result/groups.ts";
import { formatDollars, formatPercent } from "../support/units.ts";
import { listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";
import {
  best,
  bestDelayed,
  type Choices,
  choose,
  rivalWithinNoise,
  savingOf,
  type Threshold,
  thresholdsOf,
} from "./choose.ts";
import { capitalized, type MaybeNote } from "./note.ts";
import { MAX_DELAY_MS } from "./options.ts";
import { billOf } from "./pricing.ts";
import { EFFORTS, isNewCodec } from "./rules.ts";
import { startNotes } from "./start.ts";
import { delayInWords, priceInWords, savingInWords, scaleInWords } from "./trade-offs.ts";

export interface Recommendation {
  headline: string;
  /** Absent without a scale. */
  use?: Candidate;
  /** What is recommended at the given scale, or else at the first that brings a change. */
  pick: Candidate;
  thresholds: Threshold[];
  /** The options that the notes name. */
  named: Candidate[];
  notes: MaybeNote[];
}

/** An option that is not the advice, and a sentence about it. */
interface PassedOver {
  to: Candidate;
  text: string;
}

function actionOf(today: Candidate, to: Candidate): string {
  if (to === today) return `stay with ${to.name}`;
  const { format, server } = to.measured;
  const [before, after] = [partsOf(today.measured.format).socket, partsOf(format).socket];
  const isNewLibrary = server?.library !== today.measured.server?.library;
  const change =
    isNewCodec(today.measured, to.measured) || (before && after && before !== after)
      ? [`use ${format}`]
      : [
          before !== after && `turn ${after ? "on" : "off"} socket compression (${format})`,
          isNewLibrary &&
            `keep ${partsOf(format).codec}, but with ${server?.library} on the server`,
        ];
  const actions = [
    ...change,
    to.minified && "minify your JSON",
    to.tickMs && `send on a ${to.tickMs} ms tick`,
    to.batch && `put ${to.batch} messages in each frame`,
  ];
  return listOf(actions.filter((action) => typeof action === "string"));
}

/** What a delay would bring, against today. */
function delayedOption(choices: Choices, use: Candidate, scale: number): PassedOver | undefined {
  const { pricing, today } = choices;
  const to = bestDelayed(choices, use, scale);
  if (!to) return undefined;
  const saving = savingOf(pricing, today, to, scale);
  const what = to.tickMs ? `a ${to.tickMs} ms tick` : `${to.batch} messages per frame`;
  const opening =
    use === today ? `${capitalized(what)} would save` : `With ${what} too, you would save`;
  const share = formatPercent(saving / billOf(pricing, today, scale).total);
  const where = pricing.scale ? "" : ` at ${scaleInWords(pricing, scale)}`;
  const flag = to.delayMs <= MAX_DELAY_MS ? ` (--delay ${Math.ceil(to.delayMs)})` : "";
  return {
    to,
    text: `${opening} ${formatDollars(saving)} per month (${share})${where}, for ${delayInWords(to)}${flag}.`,
  };
}

/** The best option with a lower bill, which its upkeep keeps from being the advice. */
function nextStep(
  { pricing, allowed }: Choices,
  use: Candidate,
  scale: number,
): PassedOver | undefined {
  const cheaper = allowed.filter((other) => savingOf(pricing, use, other, scale) > 0);
  const to = best(pricing, cheaper, scale);
  if (!to) return undefined;
  const saving = savingOf(pricing, use, to, scale);
  const upkeep = (to.upkeep - use.upkeep) * pricing.worth;
  const rest = saving > upkeep ? ", and the rest is within the noise" : "";
  return {
    to,
    text: `${to.name} would save ${formatDollars(saving)}${use.upkeep ? " more" : ""}, but adds ${formatDollars(upkeep)} of upkeep (--worth)${rest}.`,
  };
}

/** For a choice that takes new code: how much of its saving less effort, or a standard, would give. */
function alternatives(choices: Choices, use: Candidate, scale: number): PassedOver[] {
  const { pricing, today, allowed } = choices;
  const among = (keep: (other: Candidate) => unknown) =>
    choose({ ...choices, allowed: allowed.filter(keep) }, scale);
  const saves = (to: Candidate) => formatDollars(savingOf(pricing, today, to, scale));
  const easier = among(({ effort }) => EFFORTS.indexOf(effort) < EFFORTS.indexOf(use.effort));
  const standard = use.measured.traits.standard
    ? easier
    : among((one) => one.measured.traits.standard);
  const found: PassedOver[] = [];
  if (easier !== today) {
    found.push({ to: easier, text: `With less work, ${easier.name} saves ${saves(easier)}.` });
  }
  if (standard !== easier && savingOf(pricing, today, standard, scale) > 0) {
    found.push({
      to: standard,
      text: `The best standard, ${standard.name}, saves ${saves(standard)}.`,
    });
  }
  return found;
}

function atScale(
  group: CaseGroup,
  choices: Choices,
  scale: number,
  thresholds: Threshold[],
): Recommendation {
  const { pricing, today } = choices;
  const use = choose(choices, scale);
  const delayed = delayedOption(choices, use, scale);
  const next = nextStep(choices, use, scale);
  const others = [...(next ? [next] : []), ...alternatives(choices, use, scale)];
  const later = next && thresholds.find((ahead) => ahead.scale > scale && ahead.to === next.to);
  const outlook = others.map(({ to, text }) =>
    to === later?.to ? `${text} It pays from ${scaleInWords(pricing, later.scale)}.` : text,
  );
  const rival = rivalWithinNoise(choices, use, scale);
  const noise = rival ? ` Noise in the CPU figures could make it ${rival.name}.` : "";

  const before = billOf(pricing, today, scale).total;
  const saving = savingOf(pricing, today, use, scale);
  const named = [use, rival, ...[delayed, ...others].map((one) => one?.to)];
  const common = { use, pick: use, thresholds, named: named.filter((one) => one !== undefined) };
  if (use === today) {
    return {
      ...common,
      headline: `Stay with ${today.name}, at ${formatDollars(before)} per month.${noise}`,
      notes: [
        delayed?.text,
        outlook.join(" ") || `No other ${delayed ? "format" : "option"} costs less.`,
      ],
    };
  }
  return {
    ...common,
    headline: `${capitalized(actionOf(today, use))}, and save ${formatDollars(saving)} per month (${formatPercent(saving / before)}).${noise}`,
    notes: [
      delayed?.text,
      `${savingInWords(pricing, today, use, scale)} ${priceInWords(group, pricing, today, use)}`,
      outlook.join(" "),
      ...startNotes(group, today, use),
    ],
  };
}

function byScale(group: CaseGroup, choices: Choices, thresholds: Threshold[]): Recommendation {
  const { pricing, today } = choices;
  const [first, ...later] = thresholds;
  const pick = first?.to ?? today;
  const delayed = delayedOption(choices, pick, Math.max(first?.scale ?? 0, pricing.exampleScale));
  const named = [...thresholds, ...(delayed ? [delayed] : [])].map(({ to }) => to);
  if (!first) {
    const notes = [delayed?.text ?? "No other option costs less."];
    return { headline: `Stay with ${today.name} at any scale.`, pick, thresholds, named, notes };
  }
  const saved = ({ to, scale }: Threshold) =>
    formatPercent(savingOf(pricing, today, to, scale) / billOf(pricing, today, scale).total);
  const steps = later.map(
    (step) => `${step.to.name} from ${scaleInWords(pricing, step.scale)} (${saved(step)})`,
  );
  const action = actionOf(today, pick);
  return {
    headline:
      first.scale > pricing.minScale
        ? `From ${scaleInWords(pricing, first.scale)}, ${action}. Below that, stay with ${today.name}.`
        : `${capitalized(action)}, even at ${scaleInWords(pricing, first.scale)}.`,
    pick,
    thresholds,
    named,
    notes: [
      delayed?.text,
      `${delayed ? `Alone, ${pick.name}` : "That"} saves ${saved(first)} of the monthly cost. ${priceInWords(group, pricing, today, pick)}`,
      steps.length > 0 && `Then use ${listOf(steps)}.`,
      ...startNotes(group, today, pick),
    ],
  };
}

/** What to do at the deployment's scale, or without one, the scales at which that changes. */
export function recommend(group: CaseGroup, choices: Choices): Recommendation {
  const { scale } = choices.pricing;
  const thresholds = thresholdsOf(choices);
  return scale ? atScale(group, choices, scale, thresholds) : byScale(group, choices, thresholds);
}
