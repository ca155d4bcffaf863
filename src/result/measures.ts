import type { CaseGroup } from "./groups.ts";
import type { Case, Estimate } from "./result.ts";
import { scenarioFacts } from "./scenarios.ts";

/** One of the timings of a case. */
export interface Measure {
  name: string;
  /** The phase whose slices a result keeps for it, in `raw`. */
  phase?: string;
  of(measured: Case): Estimate | undefined;
}

export const SERIALIZE: Measure = { name: "serialize", phase: "encode", of: (c) => c.encodeNs };
export const DESERIALIZE: Measure = { name: "deserialize", phase: "decode", of: (c) => c.decodeNs };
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

const END_TO_END: Measure[] = [
  { name: "round trip", phase: "roundTrip", of: (c) => c.roundTripNs },
  { name: "mean latency", of: (c) => c.paced?.meanLatencyNs },
  { name: "CPU time", of: (c) => c.paced?.totalCpuNs },
  { name: "POST", phase: "post", of: (c) => c.store?.post.requestNs },
  { name: "GET", phase: "get", of: (c) => c.store?.get.requestNs },
];

export const MEASURES: readonly Measure[] = [
  SERIALIZE,
  DESERIALIZE,
  CODEC,
  SERVER_SERIALIZE,
  SERVER_DESERIALIZE,
  SERVER_CODEC,
  ...END_TO_END,
];

/** The end-to-end timings that rank a group, the most important first. None if nothing was timed. */
export function decidingMeasures({ scenario, measured }: CaseGroup): Measure[] {
  const name = scenarioFacts(scenario).decidingMeasure;
  return END_TO_END.filter(({ of }) => measured.some(of)).map((measure) =>
    measure.phase === "roundTrip" ? { ...measure, name } : measure,
  );
}
