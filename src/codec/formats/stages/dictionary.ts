// Preset dictionaries, made from the encoded samples.
import type { Compressor } from "./compression.ts";

/** Deflate's whole window. */
export const DICTIONARY_BYTES = 32 * 1024;
/** A long message gives only its start, so that it cannot crowd out the other kinds. */
const MAX_BYTES_PER_MESSAGE = 4 * 1024;
/** A bound on memory, for a server that is sent ever new messages. */
const MAX_REMEMBERED = 2 ** 22;

/** The samples' encoded bytes, by index. They are made on demand, since there may be millions. */
export interface EncodedSamples {
  count: number;
  at(index: number): Uint8Array;
}

interface Distinct {
  index: number;
  hash: number;
  byteCount: number;
}

/** FNV-1a. Two messages that collide are taken for one, which keeps both out of a dictionary. */
export function hashOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) {
    hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  }
  return hash;
}

/** The first of each set of equal messages, in their order. */
function distinctMessages(samples: EncodedSamples): Distinct[] {
  const found = new Map<number, Distinct>();
  for (let index = 0; index < samples.count; index++) {
    const bytes = samples.at(index);
    const hash = hashOf(bytes);
    const byteCount = Math.min(bytes.length, MAX_BYTES_PER_MESSAGE);
    if (!found.has(hash)) found.set(hash, { index, hash, byteCount });
  }
  return [...found.values()];
}

/** Joins messages that are drawn evenly from `messages`, until the dictionary is full. */
function drawDictionary(samples: EncodedSamples, messages: Distinct[]): Uint8Array {
  const dictionary = new Uint8Array(DICTIONARY_BYTES);
  let bytesLeft = messages.reduce((sum, { byteCount }) => sum + byteCount, 0);
  let [used, credit] = [0, 0];
  for (const { index, byteCount } of messages) {
    // Each message earns the share of what is left that there is still room for.
    credit += Math.min(1, (DICTIONARY_BYTES - used) / bytesLeft);
    bytesLeft -= byteCount;
    if (credit < 1) continue;
    credit--;
    const piece = samples.at(index).subarray(0, Math.min(byteCount, DICTIONARY_BYTES - used));
    dictionary.set(piece, used);
    used += piece.length;
  }
  return dictionary.subarray(0, used);
}

/** The dictionary to deploy: one for all the samples. */
export function wholeDictionary(samples: EncodedSamples): Uint8Array {
  return drawDictionary(samples, distinctMessages(samples));
}

/**
 * Compresses as a deployment would, whose dictionary was made before its messages were. A message
 * that is in the dictionary would shrink to a few bytes, so each half of the distinct samples is
 * compressed with a dictionary made from the other half.
 */
export function heldOutCompressor(
  samples: EncodedSamples,
  compressorFor: (dictionary: Uint8Array) => Compressor,
  usualLowBit: number,
): Compressor {
  const messages = distinctMessages(samples);
  const middle = Math.ceil(messages.length / 2);
  const halfOf = new Map(messages.map(({ hash }, position) => [hash, position < middle ? 0 : 1]));
  // The first of each half is left out: a replayed batch can run on into it from the other half.
  const compressors = [messages.slice(middle + 1), messages.slice(1, middle)].map((others) =>
    compressorFor(drawDictionary(samples, others)),
  ) as [Compressor, Compressor];

  /** For bytes that are no sample, such as a batch cut elsewhere: the dictionary that helps less. */
  function chooseHalf(bytes: Uint8Array, hash: number): 0 | 1 {
    const [first, second] = compressors;
    const half = first.compress(bytes).length >= second.compress(bytes).length ? 0 : 1;
    if (halfOf.size < MAX_REMEMBERED) halfOf.set(hash, half);
    return half;
  }

  return {
    compress(bytes) {
      const hash = hashOf(bytes);
      const half = (halfOf.get(hash) as 0 | 1 | undefined) ?? chooseHalf(bytes, hash);
      return mark(compressors[half].compress(bytes), half, usualLowBit);
    },
    decompress(marked) {
      const [bytes, half] = unmark(marked, usualLowBit);
      return compressors[half].decompress(bytes);
    },
  };
}

// A deployment has one dictionary, so saying which of the two was used must cost no byte. The
// lowest bit of the first byte is nearly always the same, and is flipped for the second half. Only
// a deflate stream of several blocks, kilobytes long, differs. It gets a prefix whose next two bits
// are set, as they never are in deflate or Zstandard.
const PREFIX = 0b110;

function mark(bytes: Uint8Array, half: number, usualLowBit: number): Uint8Array {
  const first = bytes[0] as number;
  if ((first & 1) === usualLowBit) return bytes.fill(first ^ half, 0, 1);
  const prefixed = new Uint8Array(1 + bytes.length).fill(PREFIX | half, 0, 1);
  prefixed.set(bytes, 1);
  return prefixed;
}

function unmark(marked: Uint8Array, usualLowBit: number): [bytes: Uint8Array, half: 0 | 1] {
  const first = marked[0] as number;
  if ((first & PREFIX) === PREFIX) return [marked.subarray(1), (first & 1) as 0 | 1];
  if ((first & 1) === usualLowBit) return [marked, 0];
  return [new Uint8Array(marked).fill(first ^ 1, 0, 1), 1];
}
