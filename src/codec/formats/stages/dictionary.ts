// Preset dictionaries, made from a workload's blanked examples.
import { type CodecContext, type Format, prepared, writesText } from "../format.ts";
import { fromUtf8, toUtf8 } from "../utf8.ts";
import type { Compressor } from "./compression.ts";

/** Deflate's whole window. */
export const MAX_DICTIONARY_BYTES = 32 * 1024;
/** A long message gives only its start, so that it cannot crowd out the other kinds. */
export const MAX_EXAMPLE_BYTES = 2 * 1024;
/** Bounds on memory, for a server that is sent ever new batches. */
const MAX_FRAMES_REMEMBERED = 2 ** 20;
const MAX_COMPRESSORS = 1024;

export interface Dictionary {
  bytes: Uint8Array;
  /** Where each example lies, and the encoded message that it was made from. */
  parts: { start: number; end: number; original: Uint8Array }[];
  /** With a batch: a frame's messages, each as it is encoded alone. */
  messagesIn?(frame: Uint8Array): Uint8Array[];
}

interface EncodedExample {
  blanked: Uint8Array;
  original?: Uint8Array;
}

/** The most useful example goes last, where a reference to it is shortest. */
export function joinExamples(examples: EncodedExample[]): Dictionary {
  const bytes = new Uint8Array(MAX_DICTIONARY_BYTES);
  let first = bytes.length;
  const parts = examples.flatMap(({ blanked, original }) => {
    const end = first;
    first = Math.max(0, end - Math.min(blanked.length, MAX_EXAMPLE_BYTES));
    bytes.set(blanked.subarray(0, end - first), first);
    return original ? { start: first, end, original } : [];
  });
  return {
    bytes: bytes.slice(first),
    parts: parts.map((part) => ({ ...part, start: part.start - first, end: part.end - first })),
  };
}

/** The one dictionary that is both measured and shipped for messages in this format. */
export async function dictionaryFor(format: Format, context: CodecContext): Promise<Dictionary> {
  const { shared, single = context } = context;
  if (shared?.deployed) return { bytes: shared.deployed, parts: [] };
  // An instance of its own, so that a codec with state sees only the real messages.
  const codec = await format.create({ schema: single.schema, samples: single.samples, shared });
  const encode = (value: unknown): Uint8Array => {
    const data = codec.encode(prepared(codec, value));
    return typeof data === "string" ? toUtf8(data) : data;
  };
  const examples = (shared?.examples ?? []).flatMap(({ blanked, original }) => {
    try {
      return {
        blanked: encode(blanked),
        original: original === undefined ? undefined : encode(original),
      };
    } catch {
      // A format may refuse a blank, such as an empty string where it expects an id.
      return [];
    }
  });
  if (!context.single) return joinExamples(examples);

  const batches = await format.create(context);
  const isText = writesText(codec, single.samples[0]);
  const messagesIn = (frame: Uint8Array): Uint8Array[] =>
    (batches.decode(isText ? fromUtf8(frame) : frame) as unknown[]).map(encode);
  return { ...joinExamples(examples), messagesIn };
}

/**
 * Compresses as a deployment would, whose dictionary was made before its messages were. A message
 * would shrink to a few bytes by referring to its own example, so that part is hidden while it is
 * compressed. All else stays in place, so the whole dictionary reads every frame.
 */
export function heldOutCompressor(
  { bytes: dictionary, parts, messagesIn }: Dictionary,
  compressorFor: (dictionary: Uint8Array) => Compressor,
): Compressor {
  const whole = compressorFor(dictionary);
  const plain = compressorFor(new Uint8Array(0));
  const byHash = new Map<number, Compressor>();
  const byHidden = new Map<string, Compressor>();
  const hashes = parts.map(({ original }) => hashOf(original));

  function choose(frame: Uint8Array): Compressor {
    const messages = new Set((messagesIn?.(frame) ?? [frame]).map(hashOf));
    const own = parts.filter((_, index) => messages.has(hashes[index] as number));
    if (own.length === 0) return whole;
    // The frame cannot refer to a run of a byte that it lacks.
    const filler = rarestByte(frame);
    const id = `${filler} ${own.map(({ start }) => start)}`;
    let hiding = byHidden.get(id);
    if (!hiding) {
      const hidden = dictionary.slice();
      for (const { start, end } of own) hidden.fill(filler, start, end);
      hiding = compressorFor(hidden);
      if (byHidden.size < MAX_COMPRESSORS) byHidden.set(id, hiding);
    }
    if (!frame.includes(filler)) return hiding;
    return hashOf(whole.decompress(hiding.compress(frame))) === hashOf(frame) ? hiding : plain;
  }

  const lengths = new Set(parts.map(({ original }) => original.length));
  return {
    compress(frame) {
      if (!messagesIn && !lengths.has(frame.length)) return whole.compress(frame);
      const hash = hashOf(frame);
      let chosen = byHash.get(hash);
      if (!chosen) {
        chosen = choose(frame);
        if (byHash.size < MAX_FRAMES_REMEMBERED) byHash.set(hash, chosen);
      }
      return chosen.compress(frame);
    },
    decompress: whole.decompress,
  };
}

function rarestByte(bytes: Uint8Array): number {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = (counts[byte] as number) + 1;
  return counts.lastIndexOf(Math.min(...counts));
}

/** FNV-1a. */
function hashOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) {
    hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  }
  return hash;
}
