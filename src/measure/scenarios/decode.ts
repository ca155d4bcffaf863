import { prepared } from "../../codec/formats/format.ts";
import { scenarioFacts } from "../../result/scenarios.ts";
import { echo } from "./echo.ts";
import type { Scenario } from "./scenario.ts";

/** The server decodes each frame and encodes it again, as a service that reads its messages must. */
export const decode: Scenario = {
  ...echo,
  ...scenarioFacts("decode"),
  phases: ["roundTrip", "latency"],
  route: (codec) => ({ answer: (data) => codec.encode(prepared(codec, codec.decode(data))) }),
};
