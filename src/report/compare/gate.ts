import { judgeRatio, median, SMALLEST_GAP } from "../../support/statistics.ts";
import { formatChange, formatMargin, formatPercent, formatSize } from "../../support/units.ts";
import type { CaseChange } from "./changes.ts";
import { isRise } from "./welch.ts";

/** The chance that noise alone fails the gate, over all of its timings together. */
const FALSE_ALARM_RATE = 0.05;
/** Intervals within this factor are as narrow as most machines give. */
const NORMAL_NOISE = 1.1;
const FIDELITY_ORDER = ["exact", "rounded", "lossy"];

/** `limit` is the largest allowed ratio of new to old. */
export function gate(
  cases: CaseChange[],
  limit: number,
): Record<"regressions" | "warnings", string[]> {
  const regressions = cases.flatMap((change) => exactRegressions(change, limit));
  const warnings: string[] = [];
  // JSON's own time moves with the machine, so it is shown but never judged.
  const timings = cases.flatMap(({ after, isBaseline, times }) =>
    isBaseline ? [] : times.map((time) => ({ ...time, id: after.id })),
  );
  for (const time of timings) {
    const { id, measure, ratio } = time;
    if (ratio.value <= Math.max(limit, 1 + SMALLEST_GAP)) continue;
    const text = `${id}: ${measure} ${formatChange(ratio.value)} ${formatMargin(ratio)} against JSON`;
    // Bonferroni: among dozens of timings, a few are "significant" by chance at the usual level.
    if (isRise(time, FALSE_ALARM_RATE / timings.length)) regressions.push(`${text}.`);
    else if (judgeRatio(ratio) === "slower") {
      warnings.push(
        `${text}, which could be chance among ${timings.length} timings; more --runs would tell.`,
      );
    }
  }
  const noise = median(
    timings.flatMap(({ ratio }) => (ratio.high ? ratio.high / ratio.value : [])),
  );
  if (noise > Math.max(limit, NORMAL_NOISE)) {
    warnings.push(
      `The timings are noisy (typically ±${formatPercent(noise - 1)}), so a smaller slowdown would pass unseen.`,
    );
  }
  return { regressions, warnings };
}

/** The regressions that need no statistics: status, size and fidelity. */
function exactRegressions({ before, after, sizes }: CaseChange, limit: number): string[] {
  const { id, status, reason, fidelity } = after;
  if (status !== before.status && (before.status === "ok" || status === "failed")) {
    const state = status === "failed" ? "now fails" : "is now unsupported";
    return [`${id} ${state}${reason ? `: ${reason}` : "."}`];
  }
  const found = sizes
    // The allowance keeps a growth of exactly the limit from failing on a rounding error.
    .filter((size) => size.after > size.before * limit * (1 + 1e-12))
    .map(
      (size) =>
        `${id}: ${size.measure} grew from ${formatSize(size.before)} to ${formatSize(size.after)} (${formatChange(size.after / size.before)}).`,
    );
  const was = before.fidelity?.level;
  if (was && fidelity && FIDELITY_ORDER.indexOf(fidelity.level) > FIDELITY_ORDER.indexOf(was)) {
    found.push(
      `${id} was ${was}, and is now ${fidelity.level}${fidelity.path ? ` at ${fidelity.path}` : ""}.`,
    );
  }
  return found;
}
