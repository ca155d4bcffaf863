import type { Scenario } from "./scenario.ts";

/** The server sends each frame back untouched. */
export const echo: Scenario = {
  name: "echo",
  transport: "websocket",
  phases: ["roundTrip", "floor", "latency"],
  defaults: { connections: 1, suite: "websocket" },
  refuses: [],
  portable: true,
  fansOut: false,
  decidingMeasure: "round trip",
  latencyNote: "One message at a time.",
  costBasis: { decodes: false, encodes: false },
};
