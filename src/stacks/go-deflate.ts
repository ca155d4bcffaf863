/**
 * The sizes that Go's compress/flate gives at BestSpeed, the only level that coder/websocket has.
 * No options of zlib come close on small messages: Go extends a match no further back than the
 * previous message, and sends a table of codes with every message, where zlib has a fixed one.
 */

const BLOCK_BYTES = 65_535;
const WINDOW_BYTES = 32_768;
const HASH_BITS = 14;
const [MIN_MATCH, MAX_MATCH] = [4, 258];
/** No match starts this near a block's end. */
const MARGIN_BYTES = 15;
const STORED_HEADER_BITS = 40;
const END_OF_BLOCK = 256;

interface Match {
  at: number;
  length: number;
  distance: number;
}

/**
 * Gives the payload's size for each message of one connection, in order. Without takeover, make
 * one for each message. A message under `thresholdBytes` is sent plain, and the engine never sees it.
 */
export function createGoDeflateSizer(thresholdBytes: number): (message: Uint8Array) => number {
  const findMatches = createMatcher();
  return (message) => {
    if (message.length < thresholdBytes) return message.length;
    let bits = 0;
    for (let at = 0; at < message.length; at += BLOCK_BYTES) {
      const block = Buffer.from(message.subarray(at, at + BLOCK_BYTES));
      bits += blockBits(block, findMatches(block));
    }
    // The flush adds an empty block, of which permessage-deflate keeps the first three bits.
    return Math.ceil((bits + 3) / 8);
  };
}

/** Greedy, with one candidate for each hash of four bytes. */
function createMatcher(): (block: Buffer) => Match[] {
  const latest = new Map<number, { position: number; word: number }>();
  let previous: Buffer = Buffer.alloc(0);
  let start = 0;

  /** Enters this place, and gives the distance to the last one with the same four bytes, or 0. */
  function enter(block: Buffer, at: number): number {
    const word = block.readInt32LE(at);
    const hash = Math.imul(word, 0x1e35a7bd) >>> (32 - HASH_BITS);
    const candidate = latest.get(hash);
    latest.set(hash, { position: start + at, word });
    const distance = candidate?.word === word ? start + at - candidate.position : 0;
    return distance <= WINDOW_BYTES ? distance : 0;
  }

  return (block) => {
    const matches: Match[] = [];
    const byteAt = (at: number) => (at < 0 ? previous[previous.length + at] : block[at]);
    for (let at = 0, effort = 32; at < block.length - MARGIN_BYTES; ) {
      const distance = enter(block, at);
      if (!distance) {
        // The longer it finds nothing, the more bytes it skips.
        at += effort >> 5;
        effort += effort >> 5;
        continue;
      }
      const longest = Math.min(MAX_MATCH, block.length - at);
      let length = MIN_MATCH;
      while (length < longest && block[at + length] === byteAt(at + length - distance)) length++;
      matches.push({ at, length, distance });
      at += length;
      effort = 32;
      if (at < block.length - MARGIN_BYTES) enter(block, at - 1);
    }
    previous = block;
    start += block.length;
    return matches;
  };
}

/** Matches are dropped, and then the codes too, where they save under a sixteenth. */
function blockBits(block: Buffer, found: Match[]): number {
  const saved = found.reduce((sum, { length }) => sum + length - 1, 0);
  const matches = saved < block.length >> 4 ? [] : found;
  const [symbols, distances] = [[END_OF_BLOCK], matches.length > 0 ? [] : [0]];
  let extraBits = 0;
  let at = 0;
  for (const match of matches) {
    while (at < match.at) symbols.push(block[at++] as number);
    at += match.length;
    const length = match.length === MAX_MATCH ? { code: 28, bits: 0 } : split(match.length - 3, 2);
    const distance = split(match.distance - 1, 1);
    symbols.push(END_OF_BLOCK + 1 + length.code);
    distances.push(distance.code);
    extraBits += length.bits + distance.bits;
  }
  while (at < block.length) symbols.push(block[at++] as number);

  const [symbolCode, distanceCode] = [huffman(symbols), huffman(distances)];
  const table = tableBits([...symbolCode.lengths, ...distanceCode.lengths]);
  const bits = table + symbolCode.bits + distanceCode.bits;
  const storedBits = STORED_HEADER_BITS + 8 * block.length;
  return storedBits < bits + (bits >> 4) ? storedBits : bits + extraBits;
}

/** A length or a distance as its code and its count of extra bits (RFC 1951, 3.2.5). */
function split(value: number, precision: number): { code: number; bits: number } {
  const bits = Math.max(0, 31 - Math.clz32(value) - precision);
  return { code: (bits << precision) + (value >> bits), bits };
}

/** The length of each symbol's code, and the bits that all of `symbols` then take. */
function huffman(symbols: number[]): { lengths: number[]; bits: number } {
  const counts = new Map<number, number>();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  const depths = new Map<number, number>();
  const trees = [...counts].map(([symbol, weight]) => ({ leaves: [symbol], weight }));
  trees.sort((a, b) => b.weight - a.weight || Number(b.leaves[0]) - Number(a.leaves[0]));
  let bits = 0;
  do {
    const lightest = trees.splice(-2);
    const leaves = lightest.flatMap((tree) => tree.leaves);
    const weight = lightest.reduce((sum, tree) => sum + tree.weight, 0);
    for (const leaf of leaves) depths.set(leaf, (depths.get(leaf) ?? 0) + 1);
    bits += weight;
    trees.splice(trees.findLastIndex((tree) => tree.weight > weight) + 1, 0, { leaves, weight });
  } while (trees.length > 1);
  const length = Math.max(...counts.keys()) + 1;
  return { lengths: Array.from({ length }, (_, symbol) => depths.get(symbol) ?? 0), bits };
}

const TABLE_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const REPEAT = { symbol: 16, most: 6, bits: 2 };
const FEW_ZEROS = { symbol: 17, most: 10, bits: 3 };
const MANY_ZEROS = { symbol: 18, most: 138, bits: 7 };

/** The header of a block, which holds its codes' lengths in runs (RFC 1951, 3.2.7). */
function tableBits(lengths: number[]): number {
  const symbols: number[] = [];
  let extraBits = 0;
  for (let at = 0; at < lengths.length; ) {
    const length = lengths[at] as number;
    let run = 1;
    while (lengths[at + run] === length) run++;
    if (run < 3 || (length > 0 && lengths[at - 1] !== length)) {
      symbols.push(Math.min(length, 15));
      at++;
      continue;
    }
    const zeros = run > FEW_ZEROS.most ? MANY_ZEROS : FEW_ZEROS;
    const { symbol, most, bits } = length > 0 ? REPEAT : zeros;
    symbols.push(symbol);
    extraBits += bits;
    at += Math.min(run, most);
  }
  const listed = Math.max(4, TABLE_ORDER.findLastIndex((symbol) => symbols.includes(symbol)) + 1);
  return 17 + 3 * listed + huffman(symbols).bits + extraBits;
}
