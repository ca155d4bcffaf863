import type { Format } from "../../../src/index.ts";

/** JSON under another name: the true ratio is 1. */
export default {
  name: "twin",
  create: () => ({
    encode: (value) => JSON.stringify(value),
    decode: (data) => JSON.parse(data as string),
  }),
} satisfies Format;
