import { z } from "zod";
import { pairedRatio, type SliceTimes } from "../../measure/stats/paired.ts";
import {
  type CaseGroup,
  groupsByWorkload,
  partition,
  uncompressedDirections,
} from "../../result/groups.ts";
import { DESERIALIZE, decidingMeasures, type Measure, SERIALIZE } from "../../result/measures.ts";
import type { Case, Estimate, Interval, Result } from "../../result/result.ts";
import { inverse, meanRatio, quotient } from "../../support/ratios.ts";
import { judgeRatio, sum } from "../../support/statistics.ts";
import { chartLabelOf } from "../columns.ts";

/* Which runtime is faster, as figures. */

/** One workload and server, with a group for each runtime. Their cases took turns. */
export interface Heat {
  name: string;
  /** Named only where the run had several. */
  server?: string;
  groups: CaseGroup[];
}

/** How much faster one runtime was than another: `ratio` is the other's time over its own. */
export interface Lead {
  runtime: string;
  over: string;
  ratio: Interval;
}

/** One format's time for one phase, across the runtimes. */
export interface Race {
  measure: Measure;
  /** The runtimes that have figures, in the order of the plan. */
  runtimes: string[];
  /** The fastest one's lead over each other, the closest first, as a mean over the workloads. */
  leads: Lead[];
  /** Where the workloads disagree: the clearest lead each way. */
  split?: (Lead & { workload: string })[];
}

export interface FormatRaces {
  label: string;
  races: Race[];
  /** The runtimes on which it gave no figures, and for which workloads. */
  gaps: { runtimes: string[]; workloads: string[] }[];
  /** The runtimes that skipped socket compression, in a direction in which another did it. */
  uncompressedOn: string[];
}

interface Entry {
  heat: Heat;
  label: string;
  measured: Case;
}

const rawCase = z.object({
  runs: z.object({ elapsedNs: z.record(z.string(), z.number().array()) }).array(),
});

/** The workloads that were timed on several runtimes. */
export function heatsOf(result: Result): Heat[] {
  if (result.options.command !== "run") return [];
  const scenarios = new Set(result.cases.map(({ scenario }) => scenario));
  return groupsByWorkload(result).flatMap((all) => {
    // A browser's cases name their server even where none was chosen.
    const hasServers = all.every(({ cases }) => cases[0]?.server);
    const byServer = partition(all, ({ server }) => hasServers && server);
    return byServer
      .filter((groups) => groups.length > 1)
      .map((groups) => {
        const { workload, scenario, server } = groups[0];
        const name = scenarios.size > 1 ? `${workload} (${scenario})` : workload;
        return { name, groups, server: byServer.length > 1 ? server : undefined };
      });
  });
}

export function isCodecPhase(measure: Measure): boolean {
  return measure === SERIALIZE || measure === DESERIALIZE;
}

/** The codec's phases, and then what ranks each scenario. */
export function measuresOf(heats: Heat[]): Measure[] {
  const deciding = heats.flatMap(({ groups }) => groups.flatMap(decidingMeasures));
  return [SERIALIZE, DESERIALIZE, ...partition(deciding, ({ name }) => name).map(([one]) => one)];
}

function slicesOf({ raw }: Result, { id }: Case, { phase }: Measure): SliceTimes | undefined {
  const runs = rawCase.safeParse(raw?.[id]).data?.runs.map((run) => run.elapsedNs[phase ?? ""]);
  return runs?.length && runs.every((slices) => slices !== undefined) ? runs : undefined;
}

/** `a`'s time over `b`'s. A paced run has no slices to pair, so it gets the wider interval. */
function timeRatio(result: Result, a: Case, b: Case, measure: Measure): Interval {
  const [own, other] = [a, b].map(measure.of) as [Estimate, Estimate];
  if (b.runtime === "bun" && own.vsBun) return own.vsBun;
  if (a.runtime === "bun" && other.vsBun) return inverse(other.vsBun);
  const [x, y] = [a, b].map((one) => slicesOf(result, one, measure));
  return x && y ? pairedRatio(x, y) : quotient(own, other);
}

function isWin({ ratio }: Lead): boolean {
  return judgeRatio(ratio) === "slower";
}

function raceOf(result: Result, entries: Entry[], measure: Measure): Race {
  const timed = entries.filter(
    ({ heat, measured }) =>
      measured.status === "ok" &&
      measure.of(measured)?.value &&
      measuresOf([heat]).some(({ name }) => name === measure.name),
  );
  const runtimes = [...new Set(timed.map(({ measured }) => measured.runtime))];
  // Every runtime's mean must cover the same workloads.
  const full = [...Map.groupBy(timed, ({ heat }) => heat)].filter(
    ([, some]) => some.length === runtimes.length,
  );
  if (runtimes.length < 2 || full.length === 0) return { measure, runtimes, leads: [] };

  const byWorkload = (runtime: string, over: string) =>
    full.map(([{ name: workload }, some]) => {
      const on = (name: string) => some.find((one) => one.measured.runtime === name) as Entry;
      const ratio = timeRatio(result, on(over).measured, on(runtime).measured, measure);
      return { runtime, over, ratio, workload };
    });
  const leadsOf = (runtime: string): Lead[] =>
    runtimes
      .filter((over) => over !== runtime)
      .map((over) => {
        const ratio = meanRatio(byWorkload(runtime, over).map((lead) => lead.ratio));
        return { runtime, over, ratio };
      })
      .sort((a, b) => a.ratio.value - b.ratio.value);
  const score = (leads: Lead[]) => sum(leads.map(({ ratio }) => Math.log(ratio.value)));
  const [leads = []] = runtimes.map(leadsOf).sort((a, b) => score(b) - score(a));

  const clearest = (runtime: string, over: string) =>
    byWorkload(runtime, over).sort((a, b) => (b.ratio.low ?? 0) - (a.ratio.low ?? 0))[0] as Lead & {
      workload: string;
    };
  const split = leads.flatMap((lead) => {
    const [best, worst] = [clearest(lead.runtime, lead.over), clearest(lead.over, lead.runtime)];
    return isWin(worst) && (isWin(best) || isWin(lead)) ? [[best, worst].filter(isWin)] : [];
  })[0];
  return { measure, runtimes, leads, split };
}

/** The fastest runtime, and those that it does not measurably beat. All, if the workloads disagree. */
export function leadersOf({ runtimes, leads, split }: Race): string[] {
  const beaten = split ? [] : leads.filter(isWin).map(({ over }) => over);
  return runtimes.filter((runtime) => !beaten.includes(runtime));
}

export function racesOf(result: Result, heats: Heat[]): FormatRaces[] {
  const entries = heats.flatMap((heat) =>
    heat.groups.flatMap((group) =>
      group.cases.map((measured) => ({ heat, measured, label: chartLabelOf(group, measured) })),
    ),
  );
  const rowOf = ({ heat, measured: { format, server } }: Entry) => [
    heat.server,
    format,
    heat.groups.every(({ cases }) => cases[0]?.server) && server?.library,
  ];
  return partition(entries, rowOf).map((same) => {
    // The longest label has the caveat, if any workload needs one.
    const [{ label, heat }] = same.toSorted((a, b) => b.label.length - a.label.length) as [Entry];
    const failed = same.filter(({ measured }) => measured.status !== "ok");
    const missing = partition(failed, ({ measured }) => measured.runtime).map((some) => ({
      runtime: some[0].measured.runtime,
      workloads: some.map((one) => one.heat.name),
    }));
    const skips = same
      .filter(({ measured }) => measured.status === "ok")
      .map(({ measured }) => [measured.runtime, uncompressedDirections(measured).length] as const);
    const fewest = Math.min(...skips.map(([, count]) => count));
    return {
      uncompressedOn: [...new Set(skips.flatMap(([name, count]) => (count > fewest ? name : [])))],
      label: heat.server ? `${label}, ${heat.server} server` : label,
      races: measuresOf(heats).map((measure) => raceOf(result, same, measure)),
      gaps: partition(missing, ({ workloads }) => workloads).map((some) => ({
        runtimes: some.map(({ runtime }) => runtime),
        workloads: some[0].workloads,
      })),
    };
  });
}
