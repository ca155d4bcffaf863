import type { Workload } from "../../src/capture/workload.ts";
import { pairedRatio } from "../../src/measure/stats/paired.ts";
import type { Interval } from "../../src/result/result.ts";
import { geometricInterval } from "../../src/support/statistics.ts";
import { formatNs } from "../../src/support/units.ts";
import { printTable } from "../program.ts";
import type { Entry } from "./codec-times.ts";

export interface Matchup {
  workload: Workload;
  own: Entry;
  rival: Entry;
  /** The rival's time over our own. */
  lead: Interval;
  /** With --engine-limit, the stand-in that does only what the engine leaves to any codec. */
  limit?: Entry;
}

export function printMatchups(runtime: string, matchups: readonly Matchup[]): void {
  printTable(matchups, [
    { header: `on ${runtime}`, align: "left", cell: ({ workload }) => workload.name },
    { header: "format", align: "left", cell: ({ own }) => own.format },
    { header: "time", cell: ({ own }) => formatNs(own.ns) },
    { header: "against", align: "left", cell: ({ rival }) => rival.format },
    { header: "time", cell: ({ rival }) => formatNs(rival.ns) },
    { header: "lead", cell: ({ lead }) => `${lead.value.toFixed(2)}×` },
    { header: "95% interval", cell: ({ lead }) => rangeOf(lead) },
  ]);
}

/** Our time over the engine's limit, and the lead that a codec at the limit would have. */
export function printLimits(runtime: string, matchups: readonly Matchup[]): void {
  const rows = matchups.flatMap(({ workload, own, rival, limit }) => {
    if (!limit) return [];
    const distance = pairedRatio(own.times, limit.times);
    return { workload, limit, distance, bestLead: pairedRatio(rival.times, limit.times) };
  });
  printTable(rows, [
    { header: `on ${runtime}`, align: "left", cell: ({ workload }) => workload.name },
    { header: "engine's limit", cell: ({ limit }) => formatNs(limit.ns) },
    { header: "binary takes", cell: ({ distance }) => `${distance.value.toFixed(2)}×` },
    { header: "95% interval", cell: ({ distance }) => rangeOf(distance) },
    { header: "lead at the limit", cell: ({ bestLead }) => `${bestLead.value.toFixed(2)}×` },
    { header: "95% interval", cell: ({ bestLead }) => rangeOf(bestLead) },
  ]);
  const mean = (key: "distance" | "bestLead") =>
    geometricInterval(rows.map((row) => row[key].value)).value.toFixed(2);
  console.log(
    `Geometric means: binary takes ${mean("distance")}× the limit, where the lead would be ${mean("bestLead")}×.\n`,
  );
}

function rangeOf({ low, high }: Interval): string | undefined {
  return high?.toFixed(2).replace(/^/, `${low?.toFixed(2)} to `);
}
