import type { Scenario } from "./scenario.ts";

/** An HTTP server decodes each POST and saves it in Redis, and a GET brings it back. */
export const store: Scenario = {
  name: "store",
  transport: "http",
  phases: ["post", "get"],
  defaults: {
    connections: 100,
    suite: "store",
    formats: ["json", "protobuf", "protojson", "binary", "msgpackr"],
  },
  refuses: ["url", "rate"],
  portable: false,
  fansOut: false,
  decidingMeasure: "POST",
  latencyNote: "With every connection busy.",
};
