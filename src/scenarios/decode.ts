import { prepared } from "../formats/format.ts";
import { echo } from "./echo.ts";
import type { Scenario } from "./scenario.ts";

/** The server decodes each frame and encodes it again, as a service that reads its messages must. */
export const decode: Scenario = {
  ...echo,
  name: "decode",
  phases: ["roundTrip", "latency"],
  costBasis: { decodes: true, encodes: true },
  route: (codec) => ({ answer: (data) => codec.encode(prepared(codec, codec.decode(data))) }),
};
