import type { CaseGroup } from "./groups.ts";
import type { Case, Estimate } from "./result.ts";
import { scenarioFacts } from "./scenarios.ts";

/** One of the timings of a case. */
export interface Measure {
  name: string;
  of(measured: Case): Estimate | undefined;
}

export const SERIALIZE: Measure = { name: "serialize", of: (c) => c.encodeNs };
export const DESERIALIZE: Measure = { name: "deserialize", of: (c) => c.decodeNs };
export const CODEC: Measure = { name: "codec time", of: (c) => c.codecNs };
export const SERVER_SERIALIZE: Measure = {
  name: "server serialize",
  of: (c) => c.server?.encodeNs,
};
export const SERVER_DESERIALIZE: Measure = {
  name: "server deserialize",
  of: (c) => c.server?.decodeNs,
};
export const SERVER_CODEC: Measure = { name: "server codec time", of: (c) => c.server?.codecNs };

/** The end-to-end timings that rank a group, the most important first. None if nothing was timed. */
export function decidingMeasures({ scenario, measured }: CaseGroup): Measure[] {
  const measures: Measure[] = [
    { name: scenarioFacts(scenario).decidingMeasure, of: (c) => c.roundTripNs },
    { name: "mean latency", of: (c) => c.paced?.meanLatencyNs },
    { name: "CPU time", of: (c) => c.paced?.totalCpuNs },
    { name: "POST", of: (c) => c.store?.post.requestNs },
    { name: "GET", of: (c) => c.store?.get.requestNs },
  ];
  return measures.filter(({ of }) => measured.some(of));
}

export function fastestFirst(cases: Case[], { of }: Measure): Case[] {
  const rank = (c: Case) => of(c)?.rank ?? Number.MAX_VALUE;
  const time = (c: Case) => of(c)?.value ?? Number.MAX_VALUE;
  return cases.toSorted((a, b) => rank(a) - rank(b) || time(a) - time(b));
}
