import type { Payload } from "../../codec/formats/format.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { OVER_LIMIT } from "../json-scanner.ts";
import { cbor } from "./cbor.ts";
import { type Decoded, type Decoder, OverLimit } from "./decoder.ts";
import { markedPacking, type Packing, UNMARKED_PACKINGS, unpack } from "./inflate.ts";
import { decodeJson, json } from "./json.ts";
import { msgpack } from "./msgpack.ts";
import { plausible } from "./unreadable.ts";

/** The formats that a binary payload can be read in with no schema. The first wins a tie. */
const DECODERS: Decoder[] = [json, msgpack, cbor];
const MAX_EXAMPLE_BYTES = 4_000_000;

export interface Reading {
  /** None for a payload that cannot be read. */
  messages: Decoded[];
  /** As `--format` names it, such as `json+gzip`. */
  format: string;
  /** The payload, inflated if it was compressed. */
  content: Payload;
}

/** Throws only an OverLimit. */
export type PayloadReader = (payload: Payload) => Reading;

/** The decoders of the user's schema and codecs. They load only if some frame needs them. */
export type Declared = () => Promise<Decoder[]>;

interface Choice {
  decoder?: Decoder;
  unmarked?: Packing;
  /** The share of the examples that it reads. */
  share: number;
}

/**
 * Chooses one format for a socket's binary payloads, from some of them. One payload proves little,
 * since short ones are valid in several formats by chance.
 */
export async function chooseReader(
  examples: Uint8Array[],
  declared: Declared,
  protocol?: string,
  packings: Packing[] = [],
): Promise<PayloadReader> {
  let best = choose(examples, DECODERS);
  if (best.share < 1 && examples.length > 0) {
    const own = plausible(await declared(), examples, protocol);
    const choices = [undefined, ...UNMARKED_PACKINGS, ...packings].map((unmarked) =>
      choose(examples, [...DECODERS, ...own], unmarked),
    );
    best = choices.reduce((a, b) => (b.share > a.share ? b : a));
    best.decoder ??= own.find(({ format }) => format === "protobuf");
  }
  const { decoder, unmarked } = best;
  return (payload) => {
    if (typeof payload === "string")
      return { messages: decodeJson(payload), format: "json", content: payload };
    const { content, stage } = open(payload, unmarked);
    if (!decoder || content.length === 0) return { messages: [], format: "", content };
    if (content.length > MAX_MESSAGE_BYTES) throw new OverLimit(OVER_LIMIT.size);
    const messages = attempt(decoder, content, true);
    if (!stage) return { messages, format: decoder.format, content };
    const share = payload.length / messages.length;
    return {
      messages: messages.map(({ value, bytes, isRounded }, index) => {
        const source = payload.subarray(index * share, (index + 1) * share);
        return { value, bytes, isRounded, source };
      }),
      format: `${decoder.format}+${stage}`,
      content,
    };
  };
}

function open(payload: Uint8Array, unmarked?: Packing): { content: Uint8Array; stage?: string } {
  for (const packing of [markedPacking(payload), unmarked]) {
    const content = packing && unpack(packing, payload);
    if (content) return { content, stage: packing.stage };
  }
  return { content: payload };
}

function choose(examples: Uint8Array[], decoders: Decoder[], unmarked?: Packing): Choice {
  const contents: Uint8Array[] = [];
  let bytes = 0;
  for (const example of examples) {
    try {
      contents.push(open(example, unmarked).content);
    } catch {
      // Reading it with this packing will name the limit and the frame.
      return { unmarked, share: 0.5 };
    }
    bytes += contents.at(-1)?.length ?? 0;
    if (bytes > MAX_EXAMPLE_BYTES) break;
  }
  let best: Choice = { share: 0 };
  for (const decoder of decoders) {
    const read = contents.filter((content) => attempt(decoder, content, false).length > 0);
    const share = read.length / contents.length;
    // Nothing is a JSON object by chance, so JSON needs no majority.
    if (share > best.share && (decoder === json || share > 0.5))
      best = { decoder, unmarked, share };
    if (share === 1) break;
  }
  return best;
}

function attempt(decoder: Decoder, payload: Uint8Array, enforcesLimits: boolean): Decoded[] {
  try {
    return decoder.decode(payload);
  } catch (error) {
    if (enforcesLimits && error instanceof OverLimit) throw error;
    return [];
  }
}
