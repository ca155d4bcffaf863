import { scenarioFacts } from "../../result/scenarios.ts";
import type { Scenario } from "./scenario.ts";

/** The server sends each frame back untouched. */
export const echo: Scenario = {
  ...scenarioFacts("echo"),
  phases: ["roundTrip", "floor", "latency"],
  defaults: { connections: 1, suite: "websocket" },
  refuses: [],
  portable: true,
};
