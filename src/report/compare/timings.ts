import { judgeRatio, median, SMALLEST_GAP } from "../../support/statistics.ts";
import { formatChange, formatMargin, formatPercent } from "../../support/units.ts";
import type { Findings } from "./causes.ts";
import type { CaseChange } from "./changes.ts";
import { isRise } from "./welch.ts";

/** The chance that noise alone fails the gate, over all of its timings together. */
const FALSE_ALARM_RATE = 0.05;
/** Intervals within this factor are as narrow as most machines give. */
const NORMAL_NOISE = 1.1;

/** `limit` is the largest allowed ratio of new to old. */
export function judgeTimings(cases: CaseChange[], limit: number): Findings {
  const regressions: string[] = [];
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
