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
  /** The server reads each message, so its CPU says how many one core can take. */
  decodes?: boolean;
}

const echo: ScenarioFacts = {
  name: "echo",
  transport: "websocket",
  fansOut: false,
  decidingMeasure: "round trip",
  latencyNote: "One message at a time.",
};

const SCENARIOS: readonly ScenarioFacts[] = [
  echo,
  { ...echo, name: "decode", decodes: true },
  {
    ...echo,
    name: "broadcast",
    fansOut: true,
    decidingMeasure: "fan-out",
    latencyNote: "From publishing to delivery.",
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
