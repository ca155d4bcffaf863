import { placeOf } from "../report/notes.ts";
import { formatChange, formatMargin, formatPercent, formatSize } from "../report/units.ts";
import { BASELINE, type Case, type Result } from "../result/result.ts";
import { judgeRatio, median, SMALLEST_GAP } from "../stats/interval.ts";
import { type CaseChange, caseChanges, type TimeChange } from "./changes.ts";
import { settingWarnings } from "./differences.ts";

export { renderComparison } from "./render.ts";

/** The chance that noise alone fails the gate, over all of its timings together. */
const FALSE_ALARM_RATE = 0.05;

/** Intervals within this factor are as narrow as most machines give. */
const NOISY_REACH = 1.1;

const FIDELITY_ORDER = ["exact", "rounded", "lossy"];

export interface Comparison {
  changes: CaseChange[];
  /** The ids of cases that only one side has. */
  onlyOld: string[];
  onlyNew: string[];
  failAbovePercent: number | undefined;
  /** What fails the gate, a sentence each. Always empty without `failAbovePercent`. */
  regressions: string[];
  warnings: string[];
}

export function compareResults(old: Result, next: Result, failAbovePercent?: number): Comparison {
  const changes = caseChanges(old, next);
  const gate =
    failAbovePercent === undefined ? undefined : judge(changes, 1 + failAbovePercent / 100);
  return {
    changes,
    onlyOld: idsMissingFrom(next, old.cases),
    onlyNew: idsMissingFrom(old, next.cases),
    failAbovePercent,
    regressions: gate?.regressions ?? [],
    warnings: [...settingWarnings(old, next), ...blindSpots(changes), ...(gate?.doubts ?? [])],
  };
}

function idsMissingFrom(result: Result, cases: Case[]): string[] {
  const known = new Set(result.cases.map(({ id }) => id));
  return cases.map(({ id }) => id).filter((id) => !known.has(id));
}

function blindSpots(changes: CaseChange[]): string[] {
  if (changes.length === 0) return ["The results have no case in common, so nothing was compared."];
  const hasNoInterval = changes.some(({ times }) =>
    times.some(({ ratio }) => ratio.low === undefined),
  );
  return hasNoInterval
    ? [
        "A result of one run has no intervals, so it cannot show a significant slowdown; use --runs 5.",
      ]
    : [];
}

/** A gate that passes because it can see nothing should say so. */
function noiseWarnings(timings: TimeChange[], limit: number): string[] {
  const reaches = timings.flatMap(({ ratio: { value, high } }) => (high ? high / value : []));
  const typical = reaches.length > 0 ? median(reaches) : 1;
  if (typical <= Math.max(limit, NOISY_REACH)) return [];
  const margin = formatPercent(typical - 1);
  return [`The timings are noisy (typically ±${margin}), so a smaller slowdown would pass unseen.`];
}

function judge(changes: CaseChange[], limit: number) {
  // JSON's own time moves with the machine, so it is shown but never judged.
  const timings = changes
    .filter(({ after }) => after.format !== BASELINE)
    .flatMap(({ after, times }) => times.map((time) => ({ ...time, id: after.id })));
  // Bonferroni: among dozens of timings, a few are "significant" by chance at the usual level.
  const isSure = (time: TimeChange) => time.risesAt(FALSE_ALARM_RATE / timings.length);
  const beyond = timings.filter(({ ratio }) => ratio.value > Math.max(limit, 1 + SMALLEST_GAP));
  const describe = ({ id, measure, ratio }: (typeof timings)[number]) =>
    `${id}: ${measure} ${formatChange(ratio.value)} ${formatMargin(ratio)} against JSON`;
  return {
    regressions: [
      ...changes.flatMap((change) => breakages(change, limit)),
      ...beyond.filter(isSure).map((time) => `${describe(time)}.`),
    ],
    doubts: beyond
      .filter((time) => !isSure(time) && judgeRatio(time.ratio) === "slower")
      .map(
        (time) =>
          `${describe(time)}, which could be chance among ${timings.length} timings; more --runs would tell.`,
      )
      .concat(noiseWarnings(timings, limit)),
  };
}

/** The regressions that need no statistics. */
function breakages({ before, after, sizes }: CaseChange, limit: number): string[] {
  const { id, status, reason, fidelity } = after;
  if (status !== before.status && (before.status === "ok" || status === "failed")) {
    const state = status === "failed" ? "now fails" : "is now unsupported";
    return [`${id} ${state}${reason ? `: ${reason}` : "."}`];
  }
  const grown = sizes
    // The allowance keeps a growth of exactly the limit from failing on a rounding error.
    .filter((size) => size.after > size.before * limit * (1 + 1e-12))
    .map(
      (size) =>
        `${id}: ${size.measure} grew from ${formatSize(size.before)} to ${formatSize(size.after)} (${formatChange(size.after / size.before)}).`,
    );
  const was = before.fidelity?.level;
  const isWorse =
    was && fidelity && FIDELITY_ORDER.indexOf(fidelity.level) > FIDELITY_ORDER.indexOf(was);
  return isWorse
    ? [...grown, `${id} was ${was}, and is now ${fidelity.level}${placeOf(after)}.`]
    : grown;
}
