import type { CaseGroup } from "../result/groups.ts";
import { formatDollars, formatPercent, formatRough } from "../support/units.ts";
import { listOf } from "../support/words.ts";
import { type Candidate, EFFORTS } from "./candidates.ts";
import {
  type Choices,
  changeOf,
  climb,
  largestSaving,
  MIN_SAVING_SHARE,
  type Threshold,
  thresholdsOf,
} from "./choose.ts";
import { partsOf } from "./format-parts.ts";
import { capitalized, type MaybeNote } from "./note.ts";
import { billOf } from "./pricing.ts";
import { startNote } from "./start.ts";
import {
  nextStep,
  type PassedOver,
  priceInWords,
  savingInWords,
  scaleInWords,
  unpricedCompressionNote,
} from "./trade-offs.ts";

/** A faster JSON library gives what a new format would when it gives this share of the saving. */
const AS_GOOD_SHARE = 0.8;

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

function actionOf(today: Candidate, to: Candidate): string {
  const [before, after] = [partsOf(today.measured), partsOf(to.measured)];
  if (to === today) return `stay with ${to.name}`;
  if (to.effort === "setting" && !before.socket) return `turn on socket compression (${to.name})`;
  if (to.effort === "setting" && !after.socket)
    return `turn off socket compression (${to.measured.format})`;
  if (to.measured.format !== today.measured.format) return `use ${to.name}`;
  return `keep ${to.measured.format}, but with ${to.measured.server?.library} on the server`;
}

/** For a choice that takes new code: how much of its saving a standard, or less effort, would give. */
function alternatives(choices: Choices, use: Candidate, scale: number): PassedOver[] {
  const { pricing, today, allowed } = choices;
  const among = (keep: (other: Candidate) => unknown) =>
    climb({ ...choices, allowed: allowed.filter(keep) }, scale);
  const saves = (to: Candidate) => formatDollars(changeOf(pricing, today, to, scale).saving);
  const easier = among(({ effort }) => EFFORTS.indexOf(effort) < EFFORTS.indexOf(use.effort));
  const standard = use.measured.traits.standard
    ? easier
    : among(({ measured }) => measured.traits.standard);
  const isFirstStep =
    easier.effort === "setting" && partsOf(easier.measured).socket === partsOf(use.measured).socket;
  const lessWork = isFirstStep ? "Do the setting first:" : "With less work,";
  return [
    ...(easier === today
      ? []
      : [{ to: easier, text: `${lessWork} ${easier.name} saves ${saves(easier)} of that.` }]),
    ...(standard === easier
      ? []
      : [{ to: standard, text: `The best standard, ${standard.name}, saves ${saves(standard)}.` }]),
  ];
}

/** A new library at one end is less work than any new format, so it is named when it does as well. */
function fasterLibraryNote({ pricing, today, allowed }: Choices, scale: number): MaybeNote {
  const unpriced = { ...pricing, prices: { egress: 0, core: 1, memory: 0 } };
  const cpuGain = (keep: (other: Candidate) => boolean) => {
    const others = allowed.filter((other) => other !== today && keep(other));
    return largestSaving(unpriced, today, others, scale);
  };
  const library = cpuGain(({ measured }) => measured.format === today.measured.format);
  if (!library || library.share < MIN_SAVING_SHARE) return undefined;
  const format = cpuGain(({ measured }) => partsOf(measured).base !== partsOf(today.measured).base);
  const gain = `A faster ${today.name.split(" ")[0]} library, ${library.to.measured.server?.library}, saves ${formatPercent(library.share)} of the server's CPU`;
  if (!format || format.saving <= 0) return `${gain}; no new format saves any.`;
  const rival = `${format.to.name} saves ${formatPercent(format.share)}`;
  return library.saving >= format.saving * AS_GOOD_SHARE
    ? `${gain}, which is what a new format would give (${rival}).`
    : { text: `${gain}; ${rival}.`, kind: "detail" };
}

function atScale(
  group: CaseGroup,
  choices: Choices,
  scale: number,
  thresholds: Threshold[],
): Recommendation {
  const { pricing, today } = choices;
  const use = climb(choices, scale);
  const next = nextStep(choices, use, scale);
  const others = alternatives(choices, use, scale);
  const later = thresholds.find(
    (ahead) => ahead.scale > scale && changeOf(pricing, use, ahead.to, ahead.scale).saving > 0,
  );
  const outlook = [
    next?.text ?? (others.length === 0 && "No other option that was measured costs less."),
    later && `From ${scaleInWords(pricing, later.scale)}, ${actionOf(today, later.to)}.`,
    ...others.map(({ text }) => text),
  ]
    .filter(Boolean)
    .join(" ");

  const before = billOf(pricing, today, scale).total;
  const change = changeOf(pricing, today, use, scale);
  const { saving } = change;
  const named = [use, next?.to, later?.to, ...others.map(({ to }) => to)].filter(
    (one) => one !== undefined,
  );
  const common = { use, pick: use, thresholds, named };
  if (use === today) {
    return {
      ...common,
      headline: `Stay with ${today.name}, at ${formatDollars(before)} per month.`,
      notes: [outlook],
    };
  }
  return {
    ...common,
    headline: `${capitalized(actionOf(today, use))}, and save ${formatDollars(saving)} per month (${formatPercent(saving / before)}).`,
    notes: [
      unpricedCompressionNote(group, pricing, change, scale),
      savingInWords(pricing, today, use, scale),
      priceInWords(group, pricing, today, use),
      outlook,
      startNote(group, today.measured, use.measured),
    ],
  };
}

function byScale(group: CaseGroup, choices: Choices, thresholds: Threshold[]): Recommendation {
  const { pricing, today, allowed } = choices;
  const [first] = thresholds;
  if (!first) {
    const others = allowed.filter((other) => other !== today);
    const { to: rival, share = 0 } =
      largestSaving(pricing, today, others, pricing.exampleScale) ?? {};
    const gain = share > 0 ? `would save only ${formatPercent(share)}` : "would save nothing";
    const note = rival
      ? `The best of the rest, ${rival.name}, ${gain}.`
      : "No other option was measured.";
    return {
      headline: `Stay with ${today.name} at any scale.`,
      pick: today,
      thresholds,
      named: rival ? [rival] : [],
      notes: [note],
    };
  }
  const saved = ({ from, to, scale }: Threshold) =>
    formatPercent(changeOf(pricing, from, to, scale).saving / billOf(pricing, from, scale).total);
  const last = thresholds.at(-1) ?? first;
  const between = thresholds
    .slice(1, -1)
    .map(({ to, scale }) => `${to.name} from ${formatRough(scale)}`);
  const later = [
    between.length > 0 && `Then use ${listOf(between)}.`,
    `From ${scaleInWords(pricing, last.scale)}, ${last.to.name} saves ${saved({ ...last, from: first.to })} over ${first.to.name}.`,
    priceInWords(group, pricing, first.to, last.to),
  ];
  const action = actionOf(today, first.to);
  const firstChange = changeOf(pricing, today, first.to, first.scale);
  return {
    headline:
      first.scale > pricing.minScale
        ? `From ${scaleInWords(pricing, first.scale)}, ${action}. Below that, stay with ${today.name}.`
        : `${capitalized(action)}, even at ${scaleInWords(pricing, first.scale)}.`,
    pick: first.to,
    thresholds,
    named: thresholds.map(({ to }) => to),
    notes: [
      unpricedCompressionNote(group, pricing, firstChange, first.scale),
      `That saves ${saved(first)} of the monthly cost. ${priceInWords(group, pricing, today, first.to)}`,
      startNote(group, today.measured, first.to.measured),
      last !== first && later.filter(Boolean).join(" "),
    ],
  };
}

/** What to do at the deployment's scale, or without one, the scales at which that changes. */
export function recommend(group: CaseGroup, choices: Choices): Recommendation {
  const { scale, exampleScale } = choices.pricing;
  const thresholds = thresholdsOf(choices);
  const advice = scale
    ? atScale(group, choices, scale, thresholds)
    : byScale(group, choices, thresholds);
  return { ...advice, notes: [...advice.notes, fasterLibraryNote(choices, exampleScale)] };
}
