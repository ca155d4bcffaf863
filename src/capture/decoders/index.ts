import type { Payload } from "../../codec/formats/format.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { OVER_LIMIT } from "../json-scanner.ts";
import { cbor } from "./cbor.ts";
import { type Decoded, type Decoder, OverLimit } from "./decoder.ts";
import { decodeJson, json } from "./json.ts";
import { msgpack } from "./msgpack.ts";

/** The formats that a binary payload can be read in with no schema. The first wins a tie. */
const DECODERS: Decoder[] = [json, msgpack, cbor];

export interface PayloadDecoder {
  /** That of the binary payloads, if it is known. Text is JSON. */
  binaryFormat?: string;
  /** Gives no message for a payload that it cannot read, and throws only an OverLimit. */
  decode(payload: Payload): Decoded[];
}

/**
 * Chooses one format for a socket's binary payloads, from some of them. One payload proves little,
 * since short ones are valid in several formats by chance. `declared` reads the user's schema.
 */
export function chooseDecoder(examples: Uint8Array[], declared?: Decoder): PayloadDecoder {
  const scored = DECODERS.concat(declared ?? []).map((decoder) => {
    const read = examples.filter((payload) => attempt(decoder, payload, false).length > 0);
    // Nothing is a JSON object by chance, so JSON needs no majority.
    return {
      decoder,
      count: decoder === json || 2 * read.length > examples.length ? read.length : 0,
    };
  });
  const best = scored.reduce((a, b) => (b.count > a.count ? b : a));
  const binary = best.count > 0 ? best.decoder : declared;
  return {
    binaryFormat: binary?.format,
    decode(payload) {
      if (typeof payload === "string") return decodeJson(payload);
      if (binary && payload.length > MAX_MESSAGE_BYTES) throw new OverLimit(OVER_LIMIT.size);
      return binary && payload.length > 0 ? attempt(binary, payload, true) : [];
    },
  };
}

function attempt(decoder: Decoder, payload: Uint8Array, enforcesLimits: boolean): Decoded[] {
  try {
    return decoder.decode(payload);
  } catch (error) {
    if (enforcesLimits && error instanceof OverLimit) throw error;
    return [];
  }
}
