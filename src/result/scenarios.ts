import { unknownName } from "../support/errors.ts";

/** What a case's figures mean under its scenario. */
export interface ScenarioFacts {
  name: string;
  transport: "websocket" | "http";
  /** One answer goes to every connection. */
  fansOut: boolean;
  /** The name of the timing that ranks its cases. */
  decidingMeasure: string;
  /** A sentence on how its latency is taken. */
  latencyNote: string;
  /** The codec calls that the server's measured CPU includes. Absent if it cannot be priced. */
  costBasis?: { decodes: boolean; encodes: boolean };
}

const echo: ScenarioFacts = {
  name: "echo",
  transport: "websocket",
  fansOut: false,
  decidingMeasure: "round trip",
  latencyNote: "One message at a time.",
  costBasis: { decodes: false, encodes: false },
};

const SCENARIOS: readonly ScenarioFacts[] = [
  echo,
  { ...echo, name: "decode", costBasis: { decodes: true, encodes: true } },
  {
    ...echo,
    name: "broadcast",
    fansOut: true,
    decidingMeasure: "fan-out",
    latencyNote: "From publishing to delivery.",
    costBasis: { decodes: false, encodes: true },
  },
  {
    name: "store",
    transport: "http",
    fansOut: false,
    decidingMeasure: "POST",
    latencyNote: "With every connection busy.",
  },
];

export const SCENARIO_NAMES = SCENARIOS.map(({ name }) => name);

export function scenarioFacts(name: string): ScenarioFacts {
  const facts = SCENARIOS.find((candidate) => candidate.name === name);
  if (!facts) throw unknownName("scenario", name, SCENARIO_NAMES);
  return facts;
}
