import { scenarioFacts } from "../../result/scenarios.ts";
import type { Scenario } from "./scenario.ts";

/** An HTTP server decodes each POST and saves it in Redis, and a GET brings it back. */
export const store: Scenario = {
  ...scenarioFacts("store"),
  phases: ["post", "get"],
  defaults: {
    connections: 100,
    suite: "store",
    formats: ["json", "protobuf", "protojson", "binary", "msgpackr"],
  },
  refuses: ["url", "rate"],
  portable: false,
};
