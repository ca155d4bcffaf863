import type { Format } from "../../../src/index.ts";
import { spin } from "./spin.ts";

/** Two slices of a run's 25 hold a pause, so the median slice has none. */
export const PAUSE = { everyMessages: 50_000, ns: 20e6 };

/** JSON that stops now and then while it encodes, as a long collection would. */
export default {
  name: "pausing",
  create() {
    let calls = 0;
    return {
      encode(value) {
        if (++calls % PAUSE.everyMessages === 0) spin(PAUSE.ns);
        return JSON.stringify(value);
      },
      decode: (data) => JSON.parse(data as string),
    };
  },
} satisfies Format;
