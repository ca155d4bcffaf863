import { fromUtf8, toUtf8 } from "../../../src/codec/formats/utf8.ts";
import type { Format } from "../../../src/index.ts";

export const repeated: unknown[] = [null];

/** JSON, UTF-8 included, with every tenth message done twice: 10% more work. */
export default {
  name: "heavier",
  create() {
    let calls = 0;
    const oneInTenTwice =
      <In, Out>(work: (input: In) => Out) =>
      (input: In): Out => {
        if (++calls % 10 === 0) repeated[0] = work(input);
        return work(input);
      };
    return {
      encode: oneInTenTwice((value) => toUtf8(JSON.stringify(value))),
      decode: oneInTenTwice((data) => JSON.parse(fromUtf8(data as Uint8Array))),
    };
  },
} satisfies Format;
