import type { Format } from "../../../src/index.ts";

const BYTE = new Uint8Array(1);

/** Does nothing, so all of its time is the harness's. */
export default {
  name: "idle",
  create: () => ({ encode: () => BYTE, decode: (data) => data }),
} satisfies Format;
