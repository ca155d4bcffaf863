import { Decoder as CborDecoder } from "cbor-x";
import { type Decoder, toMessages } from "./decoder.ts";

const decoder = new CborDecoder({ useRecords: false, mapsAsObjects: true });

export const cbor: Decoder = {
  format: "cbor",
  decode: (payload) => toMessages(decoder.decodeMultiple(payload) as unknown[], payload),
};
