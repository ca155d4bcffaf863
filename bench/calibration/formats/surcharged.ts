import type { Format } from "../../../src/index.ts";
import { spin } from "./spin.ts";

export const SURCHARGE_NS = 5000;

/** JSON with a known cost added to each encode. */
export default {
  name: "surcharged",
  create: () => ({
    encode(value) {
      spin(SURCHARGE_NS);
      return JSON.stringify(value);
    },
    decode: (data) => JSON.parse(data as string),
  }),
} satisfies Format;
