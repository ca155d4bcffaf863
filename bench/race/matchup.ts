import type { Workload } from "../../src/capture/workload.ts";
import type { Interval } from "../../src/result/result.ts";
import { formatNs } from "../../src/support/units.ts";
import { printTable } from "../program.ts";
import type { Entry } from "./codec-times.ts";

export interface Matchup {
  workload: Workload;
  own: Entry;
  rival: Entry;
  /** The rival's time over our own. */
  lead: Interval;
}

export function printMatchups(runtime: string, matchups: readonly Matchup[]): void {
  printTable(matchups, [
    { header: `on ${runtime}`, align: "left", cell: ({ workload }) => workload.name },
    { header: "format", align: "left", cell: ({ own }) => own.format },
    { header: "time", cell: ({ own }) => formatNs(own.ns) },
    { header: "against", align: "left", cell: ({ rival }) => rival.format },
    { header: "time", cell: ({ rival }) => formatNs(rival.ns) },
    { header: "lead", cell: ({ lead }) => `${lead.value.toFixed(2)}×` },
    {
      header: "95% interval",
      cell: ({ lead: { low, high } }) => high?.toFixed(2).replace(/^/, `${low?.toFixed(2)} to `),
    },
  ]);
}
