import { decodeMulti } from "@msgpack/msgpack";
import { type Decoder, toMessages } from "./decoder.ts";

export const msgpack: Decoder = {
  format: "msgpack",
  decode(payload) {
    // The library allocates an array at the length that the bytes claim.
    const options = { useBigInt64: true, maxArrayLength: payload.length };
    return toMessages([...decodeMulti(payload, options)], payload);
  },
};
