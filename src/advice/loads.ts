import type { Result } from "../result/result.ts";
import { type Candidate, isPlain } from "./candidates.ts";
import { bestDelayed, choose, costOf } from "./choose.ts";
import { type Verdict, verdictsOf } from "./verdict.ts";

/** How far a measured figure may be above the stack's typical one. */
const TYPICAL_MARGIN = 3;
/** A tick that saves less of the egress than this is not worth the time to check. */
const MIN_TICK_SHARE = 0.05;

/**
 * The options that are worth a load, by their cases' ids, and last the tick that the advice names.
 * Once they are loaded, that may be another format's tick. With `all`, none is passed over for its bytes.
 */
export function optionsToLoad(result: Result, all: boolean): { id: string; tickMs?: number }[] {
  return verdictsOf(result)
    .flat()
    .flatMap((verdict) => [
      ...(verdict.costs?.today.measured.load ? [] : contenders(verdict, all)),
      ...tickOf(verdict),
    ])
    .map(({ measured: { id }, tickMs }) => ({ id, tickMs }));
}

/** Today, and each option whose egress and upkeep alone are under every other's whole cost. */
function contenders({ costs, candidates }: Verdict, all: boolean): Candidate[] {
  if (!costs) return [];
  const { pricing, today, allowed, thresholds } = costs;
  const lastScale = (thresholds.at(-1)?.scale ?? pricing.exampleScale) * 10;
  const scales = pricing.scale
    ? [pricing.scale]
    : [lastScale, ...thresholds.map(({ scale }) => scale)];
  const costWith = (one: Candidate, factor: number, scale: number): number =>
    costOf(
      pricing,
      { ...one, cpuNs: (one.cpuNs ?? 0) * factor, memoryBytes: (one.memoryBytes ?? 0) * factor },
      scale,
    );
  const canWin = (one: Candidate): boolean =>
    scales.some((scale) =>
      allowed.every((other) => costWith(one, 0, scale) <= costWith(other, TYPICAL_MARGIN, scale)),
    );
  // With no typical figures, nothing is known that could pass an option over.
  const isOpen = all || today.cpuNs === undefined;
  const cases = new Set(
    allowed.filter((one) => isOpen || canWin(one)).map(({ measured }) => measured),
  );
  return candidates.filter((one) => isPlain(one) && (one === today || cases.has(one.measured)));
}

function tickOf({ costs }: Verdict): Candidate[] {
  if (!costs) return [];
  const { pricing, thresholds, allowed } = costs;
  const scale = pricing.scale ?? thresholds[0]?.scale ?? pricing.exampleScale;
  const use = choose(costs, scale);
  const tick = use.tickMs ? use : bestDelayed(costs, use, scale);
  const plain = allowed.find(({ measured }) => measured === tick?.measured);
  if (!tick?.tickMs || !plain || plain.measured.load?.tick) return [];
  return (tick.networkBytes ?? 0) < (plain.networkBytes ?? 0) * (1 - MIN_TICK_SHARE) ? [tick] : [];
}
