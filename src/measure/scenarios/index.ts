import { SCENARIO_NAMES } from "../../result/scenarios.ts";
import { unknownName } from "../../support/errors.ts";
import { broadcast } from "./broadcast.ts";
import { decode } from "./decode.ts";
import { echo } from "./echo.ts";
import type { Scenario } from "./scenario.ts";
import { store } from "./store.ts";

export type { Scenario };

const SCENARIOS: readonly Scenario[] = [echo, decode, broadcast, store];

export function scenarioNamed(name: string): Scenario {
  const scenario = SCENARIOS.find((candidate) => candidate.name === name);
  if (!scenario) throw unknownName("scenario", name, SCENARIO_NAMES);
  return scenario;
}
